"""OWL ontologies and SKOS vocabularies. A first reading finds the concepts and their codes, a second the rest."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from medsem.formats.files import kind_of
from medsem.thesaurus.facts import Entry, Fact, Parent, Reference, Release, Successor, Term
from medsem.thesaurus.releases.languages import language_code
from medsem.thesaurus.releases.markup import root_name
from medsem.thesaurus.releases.ontologies import merged_codes, release_date, report_bare, without_obsolete
from medsem.thesaurus.releases.sources import head_of, only, stem_of
from medsem.thesaurus.releases.triples import BASE, check_syntax, triples
from medsem.thesaurus.systems import MATCHES, local_name, ontology_system, reference

_RDF, _RDFS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2000/01/rdf-schema#"
_OWL, _SKOS = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2004/02/skos/core#"
_XL, _OBO = "http://www.w3.org/2008/05/skos-xl#", "http://www.geneontology.org/formats/oboInOwl#"
_TERMS = "http://purl.org/dc/terms/"

_TYPE, _FIRST, _REST, _LABEL = f"{_RDF}type", f"{_RDF}first", f"{_RDF}rest", f"{_RDFS}label"
_SUBCLASS, _EQUIVALENT, _INTERSECTION = f"{_RDFS}subClassOf", f"{_OWL}equivalentClass", f"{_OWL}intersectionOf"
_NOTATION, _DEPRECATED, _PREFERRED = f"{_SKOS}notation", f"{_OWL}deprecated", f"{_SKOS}prefLabel"
_BROADER, _NARROWER = f"{_SKOS}broader", f"{_SKOS}narrower"
_XREF, _ALTERNATIVE, _FORM = f"{_OBO}hasDbXref", f"{_OBO}hasAlternativeId", f"{_XL}literalForm"
_REPLACES = f"{_TERMS}replaces"
_REPLACED = (f"{_TERMS}isReplacedBy", "http://purl.obolibrary.org/obo/IAO_0100001")
_VERSIONS = (f"{_OWL}versionInfo", f"{_OWL}versionIRI", f"{_TERMS}modified")
_LABELS = (_PREFERRED, _LABEL, f"{_SKOS}altLabel", f"{_SKOS}hiddenLabel", f"{_OBO}hasExactSynonym")
_XL_LABELS = (f"{_XL}prefLabel", f"{_XL}altLabel", f"{_XL}hiddenLabel")
_MATCHES = {_SKOS + name: closeness for name, closeness in MATCHES.items()}
_KINDS = {
    f"{_SKOS}Concept": "concept",
    f"{_OWL}Class": "class",
    f"{_RDFS}Class": "class",
    f"{_SKOS}ConceptScheme": "scheme",
    f"{_OWL}Ontology": "ontology",
}
_SINGLE = (_NOTATION, _DEPRECATED, _FIRST, _REST, _INTERSECTION, *_VERSIONS)
_SURVEYED = {_TYPE, _BROADER, _NARROWER, _PREFERRED, _SUBCLASS, _EQUIVALENT, _FORM, *_SINGLE, *_XL_LABELS, *_MATCHES}
_STREAMED = {_BROADER, _NARROWER, _SUBCLASS, _XREF, _ALTERNATIVE, _REPLACES, *_REPLACED, *_LABELS}


@dataclass
class _Survey:
    """What must be known beforehand, and all that hangs on blank nodes, whose names last for one reading."""

    kinds: defaultdict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    single: defaultdict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    links: list[tuple[str, str, str]] = field(default_factory=list)
    forms: dict[str, tuple[str, str]] = field(default_factory=dict)
    with_preferred: set[str] = field(default_factory=set)


def claims(path: Path) -> bool:
    if kind_of(path) in (".owl", ".rdf", ".ttl", ".nt"):
        return True
    return root_name(path) == "RDF" or head_of(path).startswith(("@prefix ", "@base "))


def read(files: Sequence[Path]) -> Release:
    path = only(files)
    check_syntax(path)
    survey = _survey(path)
    wholes = [whole for kind in ("ontology", "scheme") for whole in survey.kinds[kind]]
    versions = [version for key in _VERSIONS for whole in wholes if (version := survey.single[key].get(whole))]
    # A scheme is often called just that, which tells no vocabulary from another.
    names = [ontology_system(whole) for whole in wholes if not whole.startswith(("_:", BASE))]
    system = next((name for name in names if name and "scheme" not in name), ontology_system(stem_of(path)))
    return Release(system, release_date(versions[0]) if versions else "", _facts(path, system, survey))


def _survey(path: Path) -> _Survey:
    survey = _Survey()
    for subject, predicate, value, language in triples(path, _SURVEYED):
        if predicate == _TYPE:
            if kind := _KINDS.get(value):
                survey.kinds[kind][subject] = None
        elif predicate in (_BROADER, _NARROWER):
            survey.kinds["concept"][subject] = None
        elif predicate == _PREFERRED:
            survey.with_preferred.add(subject)
        elif predicate in _SINGLE:
            survey.single[predicate].setdefault(subject, value)
        elif predicate == _FORM:
            survey.forms[subject] = value, language or ""
        elif predicate not in (_SUBCLASS, _EQUIVALENT) or value.startswith("_:"):
            survey.links.append((subject, predicate, value))
        if predicate == _SUBCLASS:
            survey.kinds["class"][subject] = None
    return survey


def _codes(survey: _Survey) -> dict[str, str]:
    """Each concept's code by its address. Where two would share a code, the later keeps its address."""
    concepts, classes = survey.kinds["concept"], survey.kinds["class"]
    named = [address for address in classes if not address.startswith(("_:", "http://www.w3.org/"))]
    owners: dict[str, str] = {}
    # In a SKOS vocabulary, the few classes are kinds of concept rather than concepts.
    for address in concepts if len(concepts) >= len(named) else dict.fromkeys([*named, *concepts]):
        if not address.startswith("_:"):
            code = survey.single[_NOTATION].get(address) or local_name(address)
            owners[code if code and code not in owners else address] = address
    return {address: code for code, address in owners.items()}


def _facts(path: Path, system: str, survey: _Survey) -> Iterator[Fact]:
    codes = _codes(survey)
    is_retired = {code: survey.single[_DEPRECATED].get(address) in ("true", "1") for address, code in codes.items()}
    yield from (Entry(code, "", flag) for code, flag in is_retired.items())
    bare: list[str] = []
    linked = list(_linked(survey, codes, system, bare))
    yield from linked
    matched = {fact[:3] for fact in linked if isinstance(fact, Reference)}
    unnamed = {address for address in survey.kinds["class"] if address in codes}
    unnamed -= {subject for subject, predicate, _ in survey.links if predicate in _XL_LABELS}
    merged = []
    for subject, predicate, value, language in triples(path, _STREAMED):
        if not (code := codes.get(subject)) or not value or (language is None and value.startswith("_:")):
            continue
        if predicate in _LABELS:
            is_preferred = predicate == (_PREFERRED if subject in survey.with_preferred else _LABEL)
            if is_preferred:
                unnamed.discard(subject)
            text = without_obsolete(value) if is_retired[code] else value
            yield Term(code, text, language_code(language or ""), is_preferred)
        elif predicate == _ALTERNATIVE:
            merged.append((value, code))
        elif predicate != _XREF:
            yield from _relation(code, predicate, value, codes)
        elif not (found := reference(code, value)):
            bare.append(value)
        elif found[:3] not in matched:
            yield found
    yield from (Term(codes[address], name, "", True) for address in sorted(unnamed) if (name := _spelt_name(address)))
    yield from merged_codes(merged, is_retired)
    report_bare(path, bare)


def _relation(code: str, predicate: str, value: str, codes: dict[str, str]) -> Iterator[Fact]:
    other = codes.get(value) or (local_name(value) if "/" in value else value)
    if other == code or value == f"{_OWL}Thing":
        return
    if predicate in (_BROADER, _SUBCLASS):
        yield Parent(code, other)
    elif predicate == _NARROWER:
        yield Parent(other, code)
    else:
        yield Successor(other, code) if predicate == _REPLACES else Successor(code, other)


def _linked(survey: _Survey, codes: dict[str, str], system: str, bare: list[str]) -> Iterator[Fact]:
    for subject, predicate, value in survey.links:
        if not (code := codes.get(subject)):
            continue
        if predicate in _XL_LABELS:
            if form := survey.forms.get(value):
                yield Term(code, form[0], language_code(form[1]), predicate == _XL_LABELS[0])
        elif predicate not in _MATCHES:
            for member in _named_members(survey, value):
                yield from _relation(code, _SUBCLASS, member, codes)
        elif value in codes:
            yield Reference(code, system, codes[value], _MATCHES[predicate])
        elif found := reference(code, value, _MATCHES[predicate]):
            yield found
        else:
            bare.append(value)


def _named_members(survey: _Survey, definition: str) -> Iterator[str]:
    """A class defined as "a pattern that has dots" is a kind of pattern."""
    node, seen = survey.single[_INTERSECTION].get(definition, ""), set()
    while node in survey.single[_FIRST] and node not in seen:
        seen.add(node)
        if not (member := survey.single[_FIRST][node]).startswith("_:"):
            yield member
        node = survey.single[_REST].get(node, "")


def _spelt_name(address: str) -> str:
    """A class with no label often has its name in its address, as in #Blue_Veil or #BlueVeil."""
    name = local_name(address)
    return "" if re.search(r":|\d{3}", name) else re.sub(r"_+|(?<=[a-z])(?=[A-Z])", " ", name).strip()
