import csv
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import medsem
from medsem.formats.corpora import write_corpus
from medsem.formats.labelled import labelled_text
from medsem.records import mention_at


def save_csv(path, rows, header=("id", "text")):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([header, *rows])
    return path


def save_corpus(path, *drawn):
    write_corpus([labelled_text(str(number), *marked(text)) for number, text in enumerate(drawn)], path)
    return path


def annotated(text, model="default"):
    [annotation] = medsem.annotate(text=text, model=model)
    return annotation


def codes(term, system, **options):
    return [code.code for code in medsem.link(term, system=system, **options)[0].codes]


def marked(text):
    """A text and its mentions, from "От [нурофена Drugname] [тошнило ADR]"."""
    plain, found = "", []
    for before, words, label in re.findall(r"([^\[]*)(?:\[([^\]]+) ([\w-]+)\]|$)", text):
        plain += before + words
        if words:
            found.append((label, ((len(plain) - len(words), len(plain)),)))
    return plain, [mention_at(plain, label, spans) for label, spans in found]


def run(*arguments, **options):
    command = [sys.executable, "-m", "medsem", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def query(index, sql):
    with closing(sqlite3.connect(index)) as database, database:
        return database.execute(sql).fetchall()


def dump(index):
    with closing(sqlite3.connect(index)) as database:
        return list(database.iterdump())
