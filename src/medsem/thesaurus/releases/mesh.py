"""MeSH descriptors and supplementary concepts, in XML or ASCII."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from medsem.thesaurus.facts import Entry, Fact, Parent, Release, Term
from medsem.thesaurus.releases.languages import language_code
from medsem.thesaurus.releases.lines import lines
from medsem.thesaurus.releases.markup import records, root_name
from medsem.thesaurus.releases.problems import damaged, shown, warn
from medsem.thesaurus.releases.sources import head_of, only, version_in_name

_ROOTS = {"DescriptorRecordSet": "descriptor", "SupplementalRecordSet": "supplementary"}
_RECORD_TYPES = {"RECTYPE = D": "descriptor", "RECTYPE = C": "supplementary"}
_NEW_RECORD = "*NEWRECORD"


class _Record(NamedTuple):
    """`headings` are the descriptors that a supplementary concept is filed under: codes in XML, names in ASCII."""

    line: int
    code: str
    name: str
    language: str
    synonyms: list[str]
    tree_numbers: list[str]
    headings: list[str]


def claims(path: Path) -> bool:
    return bool(_level(path))


def read(files: Sequence[Path]) -> Release:
    # Both forms say the same, so one is enough.
    files = [file for file in files if root_name(file)] or files
    groups = [[file for file in files if (_level(file) or "descriptor") == level] for level in _ROOTS.values()]
    chosen = {level: only(group) for level, group in zip(_ROOTS.values(), groups, strict=True) if group}
    return Release("mesh", version_in_name(files[0]), _facts(chosen))


def _level(path: Path) -> str:
    first = head_of(path).splitlines()[:2]
    return _RECORD_TYPES.get(first[-1].strip(), "") if first[:1] == [_NEW_RECORD] else _ROOTS.get(root_name(path), "")


def _facts(files: dict[str, Path]) -> Iterator[Fact]:
    at_number: dict[str, str] = {}
    descriptors: dict[str, str] = {}
    unplaced = 0
    for level, path in files.items():
        is_xml = bool(root_name(path))
        for record in _xml_records(path) if is_xml else _ascii_records(path):
            code, name = record.code, record.name
            if not (code and name):
                raise damaged(path, record.line, f"the record {shown(code or name)} lacks its id or its name")
            yield Entry(code, level)
            yield Term(code, name, record.language, True)
            yield from (Term(code, text, record.language) for text in record.synonyms if text and text != name)
            at_number.update(dict.fromkeys(record.tree_numbers, code))
            if level == "descriptor":
                descriptors[name] = code
            parents = [heading if is_xml else descriptors.get(heading) for heading in record.headings]
            unplaced += parents.count(None)
            yield from (Parent(code, parent) for parent in parents if parent)
    for number, code in at_number.items():
        if (above := number.rpartition(".")[0]) in at_number:
            yield Parent(code, at_number[above])
        else:
            unplaced += bool(above)
    if unplaced:
        warn(f"{path}: {unplaced:,} parents are not among the descriptors. Check that their file is there, and whole.")


def _xml_records(path: Path) -> Iterator[_Record]:
    elements = records(path)
    language = language_code(next(elements)[1].get("LanguageCode", "eng"))
    for line, record in elements:
        prefix = "Descriptor" if record.tag == "DescriptorRecord" else "SupplementalRecord"
        headings = _texts(record.iterfind("HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI"))
        yield _Record(
            line,
            record.findtext(f"{prefix}UI", "").strip(),
            record.findtext(f"{prefix}Name/String", "").strip(),
            language,
            [term.findtext("String", "").strip() for term in record.iter("Term")],
            _texts(record.iterfind("TreeNumberList/TreeNumber")),
            [heading.lstrip("*") for heading in headings],
        )


def _texts(elements: Iterable[Element]) -> list[str]:
    return [element.text.strip() for element in elements if element.text]


def _ascii_records(path: Path) -> Iterator[_Record]:
    start, fields = 0, defaultdict[str, list[str]](list)
    for number, line in chain(lines(path), [(0, _NEW_RECORD)]):
        if line != _NEW_RECORD:
            key, equals, value = line.partition(" =")
            if not (equals and start):
                raise damaged(path, number, f'{shown(line)} is not "KEY = value" under {_NEW_RECORD}')
            fields[key].append(value.strip())
            continue
        if start:
            synonyms = [entry.partition("|")[0] for key in ("PRINT ENTRY", "ENTRY", "SY") for entry in fields[key]]
            headings = [heading.lstrip("*").partition("/")[0] for heading in fields["HM"]]
            name = [*fields["MH"], *fields["NM"], ""][0]
            yield _Record(start, [*fields["UI"], ""][0], name, "en", synonyms, fields["MN"], headings)
        start, fields = number, defaultdict(list)
