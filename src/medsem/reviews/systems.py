"""Annotations with the codes of the systems that the user has imported or trained."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from medsem.records import BRAND, DRUG, OWN_SYSTEM, Annotation, Code, Mention
from medsem.reviews.coding import FINDINGS, MIN_SCORE
from medsem.thesaurus.concepts import Match, starter_thesaurus
from medsem.thesaurus.drugs import name_key
from medsem.thesaurus.linking.linker import Coding, shared_linker
from medsem.thesaurus.linking.phrases import Phrase, drug_phrase, finding_phrase

# Characters on each side of a mention that help to choose between concepts of one name.
_CONTEXT = 80


def with_added_systems(annotations: list[Annotation], coding: Coding) -> list[Annotation]:
    if not (linker := shared_linker(coding)).added_systems:
        return annotations
    pairs = [pair for annotation in annotations for pair in _phrases(annotation)]
    codes = iter(linker.with_added_systems([pair[0] for pair in pairs], [pair[1] for pair in pairs], MIN_SCORE))
    return [_with_codes(annotation, codes) for annotation in annotations]


def _with_codes(annotation: Annotation, codes: Iterator[tuple[Code, ...]]) -> Annotation:
    mentions = tuple(replace(m, codes=next(codes)) if _has_codes(m) else m for m in annotation.mentions)
    drugs = []
    for drug in annotation.drugs:
        own = {(code.system, code.code): code for _ in drug.written for code in next(codes)}
        # Findings are tied to ingredients, so which of two brands of one they belong to is not known.
        brands = (m for m in mentions if m.label == DRUG and drug.key in m.concepts and _is_brand(m.text, drug.key))
        rivalled = {code.system for m in brands for code in m.codes if (code.system, code.code) not in own} - {"atc"}
        drugs.append(replace(drug, codes=tuple(code for code in own.values() if code.system not in rivalled)))
    return replace(annotation, mentions=mentions, drugs=tuple(drugs))


def _is_brand(name: str, drug: str) -> bool:
    concept = starter_thesaurus().concepts[drug]
    return name_key(name) not in map(name_key, concept.generic_names)


def _has_codes(mention: Mention) -> bool:
    return mention.label in (DRUG, BRAND, *FINDINGS) or bool(mention.codes)


def _phrases(annotation: Annotation) -> Iterator[tuple[Phrase, tuple[Code, ...]]]:
    for mention in filter(_has_codes, annotation.mentions):
        if mention.label in (DRUG, BRAND):
            yield drug_phrase(mention.text, _matches(mention.codes)), mention.codes
        else:
            phrase = finding_phrase(mention.text)
            context = annotation.text[max(mention.start - _CONTEXT, 0) : mention.end + _CONTEXT]
            yield phrase._replace(context=context, matches=_matches(mention.codes)), mention.codes
    for drug in annotation.drugs:
        yield from ((drug_phrase(name, _matches(drug.codes)), drug.codes) for name in drug.written)


def _matches(codes: Sequence[Code]) -> list[Match]:
    concepts, atc = starter_thesaurus().concepts, next((code.code for code in codes if code.system == "atc"), "")
    return [Match(concepts[code.code], code.score, 0, 0, atc) for code in codes if code.system == OWN_SYSTEM]
