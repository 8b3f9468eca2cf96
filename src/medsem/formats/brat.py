"""brat's standoff files: a .txt and an .ann for each text.

Mentions, attributes, codes, notes and relations survive a round trip; only the annotations' ids are numbered anew.
"""

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from medsem.errors import InputError, InputWarning
from medsem.formats.files import open_text, replacing
from medsem.formats.labelled import checked_mention, checked_status, labelled_text
from medsem.records import Code, LabelledText, Mention, Relation

# A note is kept as an attribute whose name starts with this sign.
_NOTE = "#"
_FLAG = "true"
_UNFIT_FOR_NAMES = re.compile(r'[\x00-\x1f\\:*?"<>|]|(?:^|(?<=/))[./]|/$')


def read_brat(path: Path) -> list[LabelledText]:
    """`path` is one .ann file, or a folder with them at any depth. A text's id is its path there."""
    if not path.is_dir():
        return [_read_pair(path, path.stem)]
    files = (file.relative_to(path) for file in sorted(path.rglob("*")))
    files_shown = [file for file in files if not any(part.startswith((".", "__MACOSX")) for part in file.parts)]
    labelled = {file.with_suffix(""): file for file in files_shown if file.suffix.lower() == ".ann"}
    if labelled and (
        lone := [f for f in files_shown if f.suffix.lower() == ".txt" and f.with_suffix("") not in labelled]
    ):
        message = f"{path}: {len(lone)} text files have no .ann file and are left out, such as {lone[0]}."
        warnings.warn(message, InputWarning, stacklevel=2)
    return [_read_pair(path / file, name.as_posix()) for name, file in labelled.items()]


def write_brat(texts: Sequence[LabelledText], folder: Path) -> None:
    names = _file_names(texts)
    annotations = ["".join(f"{line}\n" for line in _lines(text)) for text in texts]
    for name, text, lines in zip(names, texts, annotations, strict=True):
        for ending, content in (("txt", text.text), ("ann", lines)):
            with replacing(folder / f"{name}.{ending}") as draft:
                draft.write_bytes(content.encode())


def _file_names(texts: Sequence[LabelledText]) -> list[str]:
    """The ids, with "_" for what a path inside the folder cannot have, and a number after a repeated one."""
    names: dict[str, str] = {}
    copies: Counter[str] = Counter()
    for text in texts:
        name = plain = _UNFIT_FOR_NAMES.sub("_", text.id[:100]) or "_"
        while name.casefold() in names:
            copies[plain] += 1
            name = f"{plain} ({copies[plain] + 1})"
        names[name.casefold()] = name
    return list(names.values())


def _read_pair(path: Path, text_id: str) -> LabelledText:
    text, annotations = (
        _content(file) for file in (path.with_suffix(".TXT" if path.suffix == ".ANN" else ".txt"), path)
    )
    lines = [(number, line.rstrip("\r")) for number, line in enumerate(annotations.split("\n"), 1) if line.strip()]
    mentions: dict[str, Mention] = {}
    links: list[tuple[str, str, str]] = []
    # Other lines may stand before the mentions that they refer to.
    for number, line in sorted(lines, key=lambda entry: not entry[1].startswith("T")):
        try:
            _read_line(line, text, mentions, links)
        except KeyError as error:
            raise InputError(f"{path}, row {number}: there is no mention {error}. Mend or remove the row.") from None
        except ValueError as error:
            raise InputError(f"{path}, row {number}: {error}. Mend or remove the row.") from None
    numbers = {name: number for number, name in enumerate(mentions)}
    relations = [Relation(label, numbers[source], numbers[target]) for label, source, target in links]
    return labelled_text(text_id, text, list(mentions.values()), relations)


def _content(path: Path) -> str:
    if path.is_file() and not path.stat().st_size:
        return ""
    with open_text(path) as stream:
        return stream.read()


def _read_line(line: str, text: str, mentions: dict[str, Mention], links: list[tuple[str, str, str]]) -> None:
    name, body, quoted = [*line.split("\t", 2), "", ""][:3]
    match name[:1], body.split():
        case "T", [label, *_] if name not in mentions and re.fullmatch(r"\S+ \d+ \d+(; ?\d+ \d+)*", body.strip()):
            ranges = re.findall(r"(\d+) (\d+)", body[len(label) :])
            mentions[name] = checked_mention(text, label, ranges, quoted)
        case "A" | "M" | "#", [_, target, *_] if target.startswith("R"):
            raise ValueError("notes and attributes of relations are not read, and would be lost")
        case "A" | "M", ["status", target, *status]:
            mentions[target] = replace(mentions[target], status=checked_status(" ".join(status)))
        case "A" | "M", [attribute, target, *value] if len(value) < 2:
            mentions[target] = _with_attribute(mentions[target], attribute, value[0] if value else _FLAG)
        case "#", [kind, target]:
            mentions[target] = _with_attribute(mentions[target], _NOTE + kind, quoted)
        case "N", [_, target, reference] if ":" in reference:
            system, code = reference.split(":", 1)
            mentions[target] = replace(mentions[target], codes=(*mentions[target].codes, Code(system, code, quoted)))
        case "R", [label, first, second]:
            source, target = (argument.partition(":")[2] for argument in (first, second))
            if missing := {source, target} - mentions.keys():
                raise KeyError(min(missing))
            links.append((label, source, target))
        case "E" | "*", _:
            raise ValueError("events and equivalences are not read, and would be lost")
        case _:
            raise ValueError(f"{line[:80]!r} is not a brat annotation, or repeats an id")


def _with_attribute(mention: Mention, name: str, value: str) -> Mention:
    if name in mention.attributes:
        raise ValueError(f"the mention already has {name}")
    return replace(mention, attributes={**mention.attributes, name: value})


def _lines(text: LabelledText) -> Iterator[str]:
    others: list[tuple[str, str]] = []
    for number, mention in enumerate(text.mentions, 1):
        ranges = ";".join(f"{start} {end}" for start, end in mention.spans)
        yield f"T{number}\t{_word(mention.label)} {ranges}\t{_one_line(mention.text)}"
        status = {} if mention.status == "affirmed" else {"status": mention.status}
        for name, value in {**status, **mention.attributes}.items():
            if name.startswith(_NOTE):
                others.append((_NOTE, f"{_word(name[1:])} T{number}\t{_one_line(value)}"))
            else:
                others.append(("A", f"{_word(name)} T{number}" + f" {_word(value)}" * (value != _FLAG)))
        others += [
            ("N", f"Reference T{number} {_word(f'{c.system}:{c.code}')}\t{_one_line(c.name)}") for c in mention.codes
        ]
    others += [("R", f"{_word(r.label)} Arg1:T{r.source + 1} Arg2:T{r.target + 1}") for r in text.relations]
    yield from (f"{kind}{number}\t{body}" for number, (kind, body) in enumerate(others, 1))


def _word(name: str) -> str:
    if name.split() != [name]:
        raise InputError(f"brat cannot hold the name {name!r}, which is empty or has a space. Rename it.")
    return name


def _one_line(text: str) -> str:
    return re.sub("[\r\n]", " ", text)
