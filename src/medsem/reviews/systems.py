"""Annotations with the codes of the systems that the user has imported or trained."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from medsem.records import BRAND, DRUG, OWN_SYSTEM, Annotation, Code, Mention
from medsem.reviews.coding import FINDINGS, MIN_SCORE
from medsem.thesaurus.concepts import Match, starter_thesaurus
from medsem.thesaurus.linking.linker import Coding, shared_linker
from medsem.thesaurus.linking.phrases import Phrase, drug_phrase, finding_phrase

# Characters on each side of a mention that help to choose between concepts of one name.
_CONTEXT = 80


def with_added_systems(annotations: list[Annotation], coding: Coding) -> list[Annotation]:
    if not (linker := shared_linker(coding)).added_systems:
        return annotations
    pairs = [pair for annotation in annotations for pair in _phrases(annotation)]
    codes = iter(linker.with_added_systems([pair[0] for pair in pairs], [pair[1] for pair in pairs], MIN_SCORE))
    return [
        replace(
            annotation,
            mentions=tuple(replace(m, codes=next(codes)) if _has_codes(m) else m for m in annotation.mentions),
            drugs=tuple(replace(drug, codes=next(codes)) for drug in annotation.drugs),
        )
        for annotation in annotations
    ]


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
    yield from ((drug_phrase(drug.written, _matches(drug.codes)), drug.codes) for drug in annotation.drugs)


def _matches(codes: Sequence[Code]) -> list[Match]:
    concepts, atc = starter_thesaurus().concepts, next((code.code for code in codes if code.system == "atc"), "")
    return [Match(concepts[code.code], code.score, 0, 0, atc) for code in codes if code.system == OWN_SYSTEM]
