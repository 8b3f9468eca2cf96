"""Phrases to reactions and complaints. A term matches when the phrase has all its words, by lemma, in any order."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from medsem.grammar.tokens import Token, split_hyphens, tokenize
from medsem.grammar.words import analyze
from medsem.records import Span
from medsem.thesaurus.concepts import Concept, Match, Thesaurus
from medsem.thesaurus.spelling import SHORTEST_MISSPELT, SOUNDS_ALIKE, sound

_GRAMMAR_WORDS = frozenset(
    "в во на с со к ко по из от до у о об за для при над под и или а но же мой моя мои мое свой своя свои его ее их "
    "a an the of in on at to and or my his her their".split()
)
NEGATIONS = frozenset({"не", "нет", "без", "no", "not", "without"})
_LIST_WORDS = frozenset({",", "и", "или", "and", "or"})
_LONGEST_RUN, _AROUND = 5, 3
_BY_CONTEXT = 0.85
# After these a lone letter is a name, though it is spelt like a preposition.
_LETTERED = ("гепатит", "витамин", "hepatitis", "vitamin")

Lemmas = frozenset[str]


class _Term(NamedTuple):
    concept: Concept
    words: tuple[Lemmas, ...]


class Found(NamedTuple):
    """`is_whole` says that no word is left over, or that it lists several concepts.

    `denied` are the concepts that a negation kept from matching.
    """

    matches: Sequence[Match]
    is_whole: bool
    denied: Collection[str]


class FindingMatcher:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self._thesaurus = thesaurus
        self._terms: defaultdict[str, list[_Term]] = defaultdict(list)
        self._lemmas: set[str] = set()
        self._parents = {parent for concept in thesaurus.concepts.values() for parent in concept.parents}
        # Thousands of terms share far fewer words, and this runs at every start.
        lemmas_of = cache(lambda word: [_term_lemmas(part.text) for part in _content_words(tokenize(word))])
        for concept in thesaurus.of_kind("finding"):
            for term in concept.terms:
                parts = [term] if term[-2] == " " else term.split()
                words = tuple(chain.from_iterable(map(lemmas_of, parts)))
                self._lemmas.update(*words)
                for lemma in words[0]:
                    self._terms[lemma].append(_Term(concept, words))

    def link(self, tokens: Sequence[Token]) -> Sequence[Match]:
        return self.read(tokens).matches

    def read(self, tokens: Sequence[Token]) -> Found:
        """The concepts of a phrase: longer and closer-knit terms first, then any that explain further words."""
        words = _content_words(tokens)
        lemmas = [self._phrase_lemmas(word.text) for word in words]
        # In a list, terms may share a word: "болит горло и голова".
        is_list = any(token.text.lower() in _LIST_WORDS for token in tokens)
        chosen: dict[str, Match] = {}
        explained: set[int] = set()
        denied = set()
        for concept, used in sorted(self._candidates(lemmas), key=lambda found: _rank(*found)):
            # "не болела голова" is no headache, and "не спать" no drowsiness.
            is_negated = any(at not in used and lemmas[at] & NEGATIONS for at in range(max(used[0] - 1, 0), used[-1]))
            is_new = not explained.issuperset(used) if is_list else explained.isdisjoint(used)
            if is_negated:
                denied.add(concept.code)
            elif is_new:
                explained.update(used)
                is_exact = all(lemmas[at] & _written_lemmas(words[at].text) for at in used)
                # Words that the term leaves unexplained may change the meaning.
                score = (1.0 if is_exact else SOUNDS_ALIKE) * (0.7 + 0.3 * len(used) / len(words))
                match = Match(concept, round(score, 2), words[used[0]].start, words[used[-1]].end)
                chosen.setdefault(concept.code, match)
        broader = {above.code for match in chosen.values() for above in self._thesaurus.ancestors(match.concept)}
        matches = [match for code, match in chosen.items() if code not in broader]
        return Found(
            matches, bool(matches) and (len(explained) == len(words) or (is_list and len(matches) > 1)), denied
        )

    def narrowed(self, matches: Sequence[Match], around: Sequence[Token], place: Span) -> Match | None:
        """The concept that a vague phrase makes with the words around it: "давление" after "упало" is a low one."""
        inside = [at for at, token in enumerate(around) if place[0] < token.end and token.start < place[1]]
        if not inside or len(matches) > 1 or not self.is_vague(matches):
            return None
        for match in self.link(around[max(inside[0] - _AROUND, 0) : inside[-1] + 1 + _AROUND]):
            is_wider = (
                match.start < place[1] and place[0] < match.end and (match.start < place[0] or place[1] < match.end)
            )
            if is_wider and (not matches or matches[0].concept in self._thesaurus.ancestors(match.concept)):
                return match._replace(score=_BY_CONTEXT)
        return None

    def is_vague(self, matches: Sequence[Match]) -> bool:
        return all(match.concept.code in self._parents for match in matches)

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
    words = [word for word in split_hyphens(tokens) if word.text[0].isalnum()]
    content = [word for word in words if analyze(word.text).form not in _GRAMMAR_WORDS]
    if (
        content
        and content[-1] != words[-1]
        and len(words[-1].text) == 1
        and words[-2].text.lower().startswith(_LETTERED)
    ):
        content.append(words[-1])
    return content
