"""Linking phrases to one system. Nothing here looks at another, so a result does not depend on what else is loaded."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, partial

from medsem.records import OWN_SYSTEM, Code
from medsem.thesaurus.cells import matches_in_cell, without_packaging
from medsem.thesaurus.concepts import starter_thesaurus
from medsem.thesaurus.encoder import Vectors
from medsem.thesaurus.keys import lemma_keys, sound_keys, words_of
from medsem.thesaurus.linking import release_terms
from medsem.thesaurus.linking.evidence import Evidence
from medsem.thesaurus.linking.meanings import Meanings
from medsem.thesaurus.linking.model import LinkerModel
from medsem.thesaurus.linking.phrases import Phrase
from medsem.thesaurus.matchers import starter_matchers
from medsem.thesaurus.spelling import SOUNDS_ALIKE
from medsem.thesaurus.store.systems import System

_BY_LEMMA, _SURE = 0.97, 0.8
# A public corpus's coding overrules the vocabulary only for a phrase that it coded this often.
_ENOUGH_VOTES = 3

Scores = dict[str, float]


class Target:
    """`release` is the imported one, if there is any. `fallback` has the codes that a user's mappings do not reach."""

    def __init__(self, name: str, model: LinkerModel, release: System | None, fallback: "Target | None" = None) -> None:
        self._fallback = fallback
        self._name, self._model, self._release = name, model, release
        self.meanings = Meanings(name, model, release)
        self._code_of = cache(partial(release_terms.code_of_concept, name, release))

    def link(self, phrases: Sequence[Phrase], min_score: float) -> list[tuple[Code, ...]]:
        linked = self._link(phrases)
        if self._fallback:
            for at, (phrase, other) in enumerate(zip(phrases, self._fallback.link(phrases, 0), strict=True)):
                own = linked[at][0].score if linked[at] else 0
                if other and own < min(_SURE, other[0].score) and not self.meanings.votes(phrase):
                    linked[at] = other
        return [tuple(code for code in codes if code.score >= min_score) for codes in linked]

    def _link(self, phrases: Sequence[Phrase]) -> list[tuple[Code, ...]]:
        calibration = (self.meanings.learnt or self._model).calibration
        linked = []
        for phrase, found in zip(phrases, self.weigh(phrases), strict=True):
            scores = {found.code: found.probability(calibration)} if isinstance(found, Evidence) else found
            ranked = sorted(scores.items(), key=lambda pair: -pair[1])
            linked.append(tuple(self._code(code, score, phrase) for code, score in ranked))
        return linked

    def weigh(self, phrases: Sequence[Phrase]) -> list[Scores | Evidence]:
        """Scores where a phrase is matched by its words, and the encoder's evidence for the others."""
        hints = list(map(self._hints, phrases))
        found: list[Scores | Evidence] = list(map(self._by_words, phrases, hints))
        if rest := [at for at, phrase in enumerate(phrases) if not found[at] and self.meanings.can_read(phrase)]:
            left = [phrases[at] for at in rest]
            queries = self._model.encoder.encode([phrase.words for phrase in left])
            hinted = [own or hints[at] for at, own in zip(rest, self._hints_by_meaning(left, queries), strict=True)]
            for at, evidence in zip(rest, self.meanings.evidence(left, queries, hinted), strict=True):
                found[at] = evidence or {}
        return found

    def is_same(self, code: str, gold: str) -> bool:
        """A MedDRA wording is as right as its preferred term, and a retired code as its successor."""
        return bool(gold) and self._preferred(code) == self._preferred(gold)

    def _preferred(self, code: str) -> str:
        if not self._release or not (node := self._release.current(code)):
            return code
        return next(iter(self._release.parents(node.code) * (node.level == "llt")), node.code)

    def _by_words(self, phrase: Phrase, hints: Scores) -> Scores:
        votes, is_users = self.meanings.votes(phrase), self._model.is_users
        if votes and is_users:
            return {}
        if found := self._in_release(release_terms.written_keys(phrase.text), 1.0, phrase, hints):
            return found
        if found := self._in_release(lemma_keys(phrase.words), _BY_LEMMA, phrase, hints):
            return found
        if found := self._product(phrase, hints):
            return found
        is_outvoted = (
            any(count >= _ENOUGH_VOTES for count in votes.values()) and max(votes, key=votes.__getitem__) not in hints
        )
        if phrase.is_whole:
            return hints if phrase.is_drug or not (is_outvoted or is_users) else {}
        # The encoder gives one code, which would lose the others.
        if self._name == OWN_SYSTEM and len(hints) > 1:
            return hints
        if not self._release or starter_thesaurus().look_alikes.intersection(phrase.words):
            return {}
        return self._in_release(sound_keys(phrase.words), SOUNDS_ALIKE, phrase, hints)

    def _product(self, phrase: Phrase, hints: Scores) -> Scores:
        """A drug as it is named comes before its ingredient."""
        if not self._release or (phrase.matches and not phrase.is_drug):
            return {}
        if not phrase.is_drug:
            words = words_of(without_packaging(phrase.text))
            return self._in_release(lemma_keys(words), _BY_LEMMA, phrase, hints) if words != phrase.words else {}
        if found := self._in_release(release_terms.product_keys(phrase.text), _BY_LEMMA, phrase, hints):
            return found
        for match in matches_in_cell(starter_matchers().drugs, phrase.text):
            keys = release_terms.product_keys(phrase.text[match.start : match.end])
            found |= self._in_release(keys, min(_BY_LEMMA, match.score), phrase, hints)
        return found

    def _in_release(self, keys: Iterable[int], score: float, phrase: Phrase, hints: Scores) -> Scores:
        if not self._release or not (odds := release_terms.codes_under(self._release, keys, phrase.text)):
            return {}
        shares = release_terms.shares(self._release, odds, phrase, hints, self._model.encoder)
        return {code: round(score * share, 2) for code, share in shares.items()}

    def _hints(self, phrase: Phrase) -> Scores:
        if self._name == OWN_SYSTEM:
            return _concepts(phrase)
        codes = ((self._code_of(match.concept, match.atc), match) for match in phrase.matches)
        return {code: match.score for code, match in codes if code}

    def _hints_by_meaning(self, phrases: Sequence[Phrase], queries: Vectors) -> list[Scores]:
        """The encoder knows lay words best by medsem's concepts, whose names and codes lead into other systems."""
        hints: list[Scores] = [{} for _ in phrases]
        if self._name != OWN_SYSTEM and (learnt := self._own.learnt):
            found = self._own.evidence(phrases, queries, list(map(_concepts, phrases)))
            for own, phrase, evidence in zip(hints, phrases, found, strict=True):
                concept = evidence and not phrase.is_whole and starter_thesaurus().concepts[evidence.code]
                if evidence and concept and (code := self._code_of(concept, "")):
                    own[code] = evidence.probability(learnt.calibration)
        return hints

    @cached_property
    def _own(self) -> Meanings:
        return Meanings(OWN_SYSTEM, self._model, None)

    def _code(self, code: str, score: float, phrase: Phrase) -> Code:
        if node := self._release and self._release.node(code):
            return Code(self._name, code, node.name, score, node.is_retired)
        drugs = (own.concept.name for own in phrase.matches if phrase.is_drug and code in (own.atc, own.concept.mapped))
        return Code(self._name, code, next(drugs, "") or self.meanings.name_of(code), score)


def _concepts(phrase: Phrase) -> Scores:
    return {match.concept.code: match.score for match in phrase.matches}
