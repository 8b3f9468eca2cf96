"""Finding a phrase, or one of medsem's concepts, among the very terms of an imported release."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from medsem.thesaurus.cells import without_packaging
from medsem.thesaurus.concepts import Concept
from medsem.thesaurus.encoder import Encoder, similarities
from medsem.thesaurus.keys import lemma_keys, phrase_key, words_of, written_key
from medsem.thesaurus.linking.phrases import Phrase
from medsem.thesaurus.store.systems import System

# Log odds in favour of one of several concepts that share a term.
_AS_WRITTEN, _PREFERRED, _HINTED, _BY_CONTEXT = 3.0, 2.0, 4.0, 20.0
_MOST_DESCRIBED = 30


def written_keys(text: str) -> list[int]:
    return list(dict.fromkeys((phrase_key(text), written_key(words_of(text)))))


def product_keys(name: str) -> list[int]:
    """Of a drug's name in any case and with any dose or form. "Миг" is МИГ, since it is known to be a drug."""
    words = words_of(name := without_packaging(name))
    return [*written_keys(name.upper()), *lemma_keys(words)] if words else []


def codes_under(system: System, keys: Iterable[int], text: str) -> dict[str, float]:
    """The current codes of the terms under the first key that has any, each with log odds in its favour."""
    terms = next(filter(None, map(system.terms_under, keys)), [])
    nodes = [(node, term) for term in terms if (node := system.current(term.code))]
    nodes = [pair for pair in nodes if not pair[0].is_retired] or nodes
    odds = [(_AS_WRITTEN * (term.text == text) + _PREFERRED * term.is_preferred, node.code) for node, term in nodes]
    found = {code: own for own, code in sorted(odds)}
    # A classification often repeats a name in a subcategory, which is the one to code with.
    above = {parent for code in found for parent in system.parents(code)} if len(found) > 1 else set()
    return {code: own for code, own in found.items() if code not in above} or found


def shares(
    system: System, odds: dict[str, float], phrase: Phrase, hints: Collection[str], encoder: Encoder
) -> dict[str, float]:
    """How likely each of several concepts of one name is, by the words around the phrase."""
    if len(odds) == 1:
        return dict.fromkeys(odds, 1.0)
    around = [word for word in words_of(phrase.context) if word not in phrase.words]
    scores = np.array([own + _HINTED * (code in hints) for code, own in odds.items()])
    if around:
        described = encoder.encode(
            [[word for word in _description(system, code) if word not in phrase.words] for code in odds]
        )
        scores += _BY_CONTEXT * similarities(encoder.encode([around]), described)[0]
    weights = np.exp(scores - scores.max())
    return dict(zip(odds, (weights / weights.sum()).tolist(), strict=True))


def code_of_concept(name: str, system: System | None, concept: Concept, atc: str) -> str | None:
    """By medsem's own exact mapping, or by the concept's names in the release, or else by a broader code."""
    reference = concept.reference(name)
    mapped = atc if name == "atc" and atc else reference and reference.target
    if not system:
        return mapped
    node = system.current(mapped) if mapped else None
    mapped = node.code if node else None
    if mapped and (name == "atc" or (reference and reference.closeness == "exact")):
        return mapped
    for own in (concept.name, concept.name_ru):
        codes = codes_under(system, (*written_keys(own), *lemma_keys(words_of(own))), own)
        if len(best := _best(codes)) == 1 and (concept.kind != "drug" or _is_ingredient(system, best[0], concept)):
            return best[0]
    if mapped or concept.kind == "drug":
        return mapped
    # A term of one word is mostly a formal synonym ("arthralgia"), where a longer one may be narrower ("knee pain").
    found = {code for own in concept.terms if " " not in own for code in codes_under(system, written_keys(own), own)}
    return found.pop() if len(found) == 1 else None


def _is_ingredient(system: System, code: str, drug: Concept) -> bool:
    """A brand list may give an ingredient as a brand's synonym, which must not draw its other brands."""
    generic = [words_of(term) for term in drug.generic_names]
    terms = system.terms(code)
    return any(words_of(term.text) in generic for term in terms if term.is_preferred or term is terms[0])


def _best(odds: dict[str, float]) -> Sequence[str]:
    return [code for code, own in odds.items() if own == max(odds.values())]


def _description(system: System, code: str) -> list[str]:
    own = (code, *system.parents(code))
    return [word for one in own for term in system.terms(one)[:_MOST_DESCRIBED] for word in words_of(term.text)]
