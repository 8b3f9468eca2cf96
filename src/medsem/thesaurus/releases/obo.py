"""Ontologies in the OBO flat file format."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from medsem.formats.files import kind_of
from medsem.thesaurus.facts import Entry, Fact, Parent, Reference, Release, Successor, Term
from medsem.thesaurus.releases.lines import lines
from medsem.thesaurus.releases.ontologies import merged_codes, release_date, report_bare, without_obsolete
from medsem.thesaurus.releases.problems import damaged, shown
from medsem.thesaurus.releases.sources import head_of, only, stem_of
from medsem.thesaurus.systems import MATCHES, local_name, ontology_system, reference

# Each tag's values, with the lines that they stand on.
_Stanza = defaultdict[str, list[tuple[int, str]]]

_CLAUSE = re.compile(r"([\w-]+):\s*(.*)")
_KIND = re.compile(r"\[(\w+)\]\s*(!.*)?")
_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*)"([^\[{!]*)')
# A comment, or modifiers at the end. Names such as "2-{[x]amino}acid" often leave their braces unescaped.
_TRAILER = re.compile(r"(?:^|\s)(?:!|\{[\w:/.#-]+\s*=).*")
_ESCAPES = {"n": " ", "t": " ", "W": " "}


def claims(path: Path) -> bool:
    return kind_of(path) == ".obo" or head_of(path).startswith("format-version:")


def read(files: Sequence[Path]) -> Release:
    path = only(files)
    _, _, header = next(_stanzas(path))
    name, version, date = ([*_values(header, tag), ""][0] for tag in ("ontology", "data-version", "date"))
    version = release_date(version) or re.sub(r"(\d\d):(\d\d):(\d{4}).*", r"\3-\2-\1", date)
    return Release(ontology_system(name or stem_of(path)), version, _facts(path))


def _stanzas(path: Path) -> Iterator[tuple[str, int, _Stanza]]:
    """The header, then each stanza, with its kind and its first line."""
    kind, start, stanza = "", 1, _Stanza(list)
    for number, line in lines(path):
        if clause := _CLAUSE.match(line := line.strip()):
            stanza[clause[1]].append((number, clause[2]))
        elif opening := _KIND.fullmatch(line):
            yield kind, start, stanza
            kind, start, stanza = opening[1], number, _Stanza(list)
        elif not line.startswith("!"):
            raise damaged(path, number, f'{shown(line)} is neither "tag: value" nor the name of a stanza')
    yield kind, start, stanza


def _facts(path: Path) -> Iterator[Fact]:
    is_retired: dict[str, bool] = {}
    merged: list[tuple[str, str]] = []
    bare: list[str] = []
    for kind, start, stanza in _stanzas(path):
        if kind != "Term":
            continue
        if len(codes := _values(stanza, "id")) != 1:
            raise damaged(path, start, f"the term has {len(codes)} ids, not one")
        code = codes[0]
        # Several stanzas may describe one term.
        is_retired[code] = is_retired.get(code, False) or "true" in _values(stanza, "is_obsolete")
        yield Entry(code, "", is_retired[code])
        for name in _values(stanza, "name"):
            yield Term(code, without_obsolete(name) if is_retired[code] else name, "", True)
        yield from (Term(code, text) for text in _synonyms(path, stanza) if text)
        yield from (Parent(code, parent) for parent in _values(stanza, "is_a"))
        yield from (Successor(code, successor) for successor in _values(stanza, "replaced_by"))
        yield from _references(code, stanza, bare)
        merged += ((old, code) for old in _values(stanza, "alt_id"))
    yield from merged_codes(merged, is_retired)
    report_bare(path, bare)


def _synonyms(path: Path, stanza: _Stanza) -> Iterator[str]:
    for tag, scope in (("synonym", ""), ("exact_synonym", "EXACT")):
        for number, value in stanza.get(tag, ()):
            if not (found := _SYNONYM.match(value)):
                raise damaged(path, number, f"the synonym {shown(value)} is not closed in quotation marks")
            marks = {scope, *found[2].split()}
            if marks & {"EXACT", "layperson"} and "obsolete_synonym" not in marks:
                yield _unescaped(found[1])


def _references(code: str, stanza: _Stanza, bare: list[str]) -> Iterator[Reference]:
    """An xref counts as exact, unless a SKOS property says how close the same target is."""
    targets = [(value.partition(' "')[0], MATCHES["exactMatch"]) for value in _values(stanza, "xref")]
    for value in _values(stanza, "property_value"):
        name, target, *_ = *value.split(), ""
        if closeness := MATCHES.get(local_name(name)):
            targets.append((target.strip('"'), closeness))
    found = {}
    for target, closeness in targets:
        if one := reference(code, target, closeness):
            found[one.system, one.target] = one
        else:
            bare.append(target)
    return iter(found.values())


def _values(stanza: _Stanza, tag: str) -> list[str]:
    return [text for _, value in stanza.get(tag, ()) if (text := _unescaped(_TRAILER.sub("", value)))]


def _unescaped(text: str) -> str:
    return (re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text) if "\\" in text else text).strip()
