"""Linking by meaning: a phrase's nearest codes and terms in one system, where it is safe to believe them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial

from medsem.records import OWN_SYSTEM
from medsem.thesaurus.concepts import icd10_name, starter_thesaurus
from medsem.thesaurus.encoder import Vectors
from medsem.thesaurus.keys import phrase_key, words_of
from medsem.thesaurus.linking.evidence import Evidence, weigh
from medsem.thesaurus.linking.guards import are_opposite, is_drug_name, may_mean
from medsem.thesaurus.linking.model import NOTHING, LinkerModel
from medsem.thesaurus.linking.phrases import Phrase
from medsem.thesaurus.store.systems import System
from medsem.thesaurus.store.vectors import Cells

_SHORTEST_WORD, _MOST_WORDS = 4, 40


class Meanings:
    def __init__(self, name: str, model: LinkerModel, release: System | None) -> None:
        self._name, self._model, self._release = name, model, release
        self.learnt = model.learnt.get(name)
        self._cells = release and Cells(release, model.encoder)
        self._is_name = lru_cache(20_000)(partial(is_drug_name, model.name_weights))

    def votes(self, phrase: Phrase) -> dict[str, int]:
        """The codes that training gave this very phrase, with their counts."""
        return self.learnt.votes(phrase_key(phrase.text)) if self.learnt else {}

    def can_read(self, phrase: Phrase) -> bool:
        """Not a denial of a finding, nor a whole text, nor mere particles and numbers."""
        if not (self.learnt or self._cells) or len(phrase.words) > _MOST_WORDS:
            return False
        has_content = not phrase.denied and any(word.isalpha() for word in _long_words(phrase))
        return bool(phrase.matches or has_content or self.votes(phrase))

    def evidence(
        self, phrases: Sequence[Phrase], queries: Vectors, hints: Sequence[Mapping[str, float]]
    ) -> Iterator[Evidence | None]:
        searches = [source.nearest(queries) for source in (self.learnt and self.learnt.block, self._cells) if source]
        for phrase, hinted, *results in zip(phrases, hints, *searches, strict=True):
            evidence = weigh([one for own in results for one in own], hinted, self.votes(phrase), self._model.is_users)
            code = evidence and self._is_safe(phrase, evidence) and self._current(evidence.code)
            yield evidence._replace(code=code) if evidence and code else None

    def name_of(self, code: str) -> str:
        """Without the release, a code goes by the name of the concept that means the same."""
        if node := self._release and self._release.node(code):
            return node.name
        return icd10_name(code) if self._name == "icd10" else self._own_names.get(code, "")

    @cached_property
    def _own_names(self) -> dict[str, str]:
        concepts = starter_thesaurus().concepts.values()
        if self._name == OWN_SYSTEM:
            return {concept.code: concept.name for concept in concepts}
        references = ((concept.reference(self._name), concept.name) for concept in concepts)
        return {own.target: name for own, name in references if own and own.closeness == "exact"}

    def _is_safe(self, phrase: Phrase, evidence: Evidence) -> bool:
        if evidence.is_seen:
            return True
        is_stored = self._release and evidence.term
        term = words_of(
            self._release.term_text(evidence.term) if self._release and is_stored else self.name_of(evidence.code)
        )
        if are_opposite(phrase.words, term):
            return False
        if is_stored:
            is_other_drug = phrase.is_drug and phrase.is_whole and not set(term) <= set(phrase.words)
            return not is_other_drug and may_mean(phrase.words, term, self._is_name)
        if phrase.is_drug or evidence.code in phrase.denied:
            return False
        # A learnt vector has no term to compare a name with. A user's codes may be of drugs; the bundled ones are not.
        names_a_drug = (any if self._model.is_users else all)(map(self._is_name, _long_words(phrase)))
        return bool(evidence.hint and phrase.matches) or not names_a_drug

    def _current(self, code: str) -> str | None:
        if code == NOTHING:
            return None
        if self._name == OWN_SYSTEM:
            return code if code in starter_thesaurus().concepts else None
        if node := self._release and self._release.current(code):
            return node.code
        return code if self._model.is_users or not self._release else None


def _long_words(phrase: Phrase) -> list[str]:
    return [word for word in phrase.words if len(word) >= _SHORTEST_WORD]
