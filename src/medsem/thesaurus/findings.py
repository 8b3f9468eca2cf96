"""Phrases to reactions and complaints. A term matches when the phrase has all its words, by lemma, in any order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from medsem.grammar.tokens import Token, split_hyphens, tokenize
from medsem.grammar.words import analyze
from medsem.thesaurus.concepts import Concept, Match, Thesaurus
from medsem.thesaurus.spelling import APPROXIMATE, SHORTEST_MISSPELT, sound

_GRAMMAR_WORDS = frozenset(
    "в во на с со к ко по из от до у о об за для при над под и или а но же мой моя мои мое свой своя свои его ее их "
    "a an the of in on at to and or my his her their".split()
)
NEGATIONS = frozenset({"не", "нет", "без", "no", "not", "without"})
_LIST_WORDS = frozenset({",", "и", "или", "and", "or"})
_LONGEST_RUN = 5

Lemmas = frozenset[str]


class _Term(NamedTuple):
    concept: Concept
    words: tuple[Lemmas, ...]


class FindingMatcher:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self._thesaurus = thesaurus
        self._terms: defaultdict[str, list[_Term]] = defaultdict(list)
        self._lemmas: set[str] = set()
        # Thousands of terms share far fewer words, and this runs at every start.
        lemmas_of = cache(lambda word: [_term_lemmas(part.text) for part in _content_words(tokenize(word))])
        for concept in thesaurus.of_kind("finding"):
            for term in concept.terms:
                words = tuple(chain.from_iterable(map(lemmas_of, term.split())))
                self._lemmas.update(*words)
                for lemma in words[0]:
                    self._terms[lemma].append(_Term(concept, words))

    def link(self, tokens: Sequence[Token]) -> list[Match]:
        """The concepts of a phrase: longer and closer-knit terms first, then any that explain further words."""
        words = _content_words(tokens)
        lemmas = [self._phrase_lemmas(word.text) for word in words]
        # In a list, terms may share a word: "болит горло и голова".
        is_list = any(token.text.lower() in _LIST_WORDS for token in tokens)
        chosen: dict[str, Match] = {}
        explained: set[int] = set()
        for concept, used in sorted(self._candidates(lemmas), key=lambda found: _rank(*found)):
            # "не болела голова" is no headache, and "не спать" no drowsiness.
            is_negated = any(at not in used and lemmas[at] & NEGATIONS for at in range(max(used[0] - 1, 0), used[-1]))
            is_new = not explained.issuperset(used) if is_list else explained.isdisjoint(used)
            if is_new and not is_negated:
                explained.update(used)
                is_exact = all(lemmas[at] & _written_lemmas(words[at].text) for at in used)
                # Words that the term leaves unexplained may change the meaning.
                score = (1.0 if is_exact else APPROXIMATE) * (0.7 + 0.3 * len(used) / len(words))
                match = Match(concept, round(score, 2), words[used[0]].start, words[used[-1]].end)
                chosen.setdefault(concept.code, match)
        broader = {above.code for match in chosen.values() for above in self._thesaurus.ancestors(match.concept)}
        return [match for code, match in chosen.items() if code not in broader]

    def find(self, tokens: Sequence[Token]) -> Iterator[Match]:
        """The terms that stand whole in running text, from left to right."""
        position = 0
        while position < len(tokens):
            length, found = 1, None
            if _content_words(tokens[position : position + 1]):
                for size in range(1, _LONGEST_RUN + 1):
                    run = tokens[position : position + size]
                    if len(run) < size or not run[-1].text[0].isalnum():
                        break
                    if whole := [match for match in self.link(run) if match.score == 1 and match.end == run[-1].end]:
                        length, found = size, whole[0]
            if found:
                yield found
            position += length

    def _candidates(self, phrase: Sequence[Lemmas]) -> Iterator[tuple[Concept, list[int]]]:
        for first, lemmas in enumerate(phrase):
            for term in (term for lemma in lemmas for term in self._terms.get(lemma, ())):
                used = [first]
                for wanted in term.words[1:]:
                    if not (places := [at for at, word in enumerate(phrase) if word & wanted and at not in used]):
                        break
                    used.append(min(places, key=lambda at: abs(at - first)))
                else:
                    yield term.concept, sorted(used)

    def _phrase_lemmas(self, token: str) -> Lemmas:
        word, lemmas = analyze(token), _written_lemmas(token)
        if word.known or len(word.form) < SHORTEST_MISSPELT or not lemmas.isdisjoint(self._lemmas):
            return lemmas
        return frozenset(lemma for guess in lemmas for lemma in self._by_sound.get(sound(guess), ()))

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        by_sound = defaultdict(list)
        for lemma in self._lemmas:
            by_sound[sound(lemma)].append(lemma)
        return by_sound


def _rank(concept: Concept, used: list[int]) -> tuple[int, int, int, str]:
    return -len(used), used[-1] - used[0], used[0], concept.code


def _written_lemmas(token: str) -> Lemmas:
    word = analyze(token)
    return frozenset((*word.lemmas, word.form, token))


def _term_lemmas(token: str) -> Lemmas:
    """A short abbreviation matches only in capitals: "АД" is blood pressure, and "ад" is hell."""
    word = analyze(token)
    return frozenset((token,) if token.isupper() and 1 < len(token) <= 3 else (*word.lemmas, word.form))


def _content_words(tokens: Sequence[Token]) -> list[Token]:
    words = (word for word in split_hyphens(tokens) if word.text[0].isalnum())
    return [word for word in words if analyze(word.text).form not in _GRAMMAR_WORDS]
