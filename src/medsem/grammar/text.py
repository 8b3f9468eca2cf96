"""A text with its tokens, words, sentences and clauses, worked out once for all who read it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from medsem.grammar.language import detect_language
from medsem.grammar.tokens import Token, split_sentences, tokenize
from medsem.grammar.words import Word, analyze
from medsem.records import Span

_CLAUSE_SIGNS = ",;:()"
_CLAUSE_WORDS = frozenset({"но", "а", "зато", "однако", "хотя", "поэтому"})


@dataclass(frozen=True)
class Text:
    """Positions and ranges count tokens."""

    tokens: Sequence[Token]
    words: Sequence[Word]
    sentences: Sequence[range]

    @cached_property
    def language(self) -> str:
        return detect_language(self.words)

    def covering(self, span: Span) -> range:
        """The tokens that the characters of `span` touch."""
        return range(
            bisect_right(self.tokens, span[0], key=lambda token: token.end),
            bisect_left(self.tokens, span[1], key=lambda token: token.start),
        )

    def tokens_in(self, spans: Iterable[Span]) -> list[Token]:
        return [self.tokens[position] for span in spans for position in self.covering(span)]

    def sentence_at(self, position: int) -> range:
        return _containing(self.sentences, position)

    def clause_at(self, position: int) -> range:
        return _containing(self._clauses, position)

    def has_lemma(self, positions: Iterable[int], lemmas: frozenset[str]) -> bool:
        words = (self.words[position] for position in positions)
        return any(word.form in lemmas or not lemmas.isdisjoint(word.lemmas) for word in words)

    @cached_property
    def _clauses(self) -> list[range]:
        starts = {sentence.start for sentence in self.sentences} | {
            at for at, word in enumerate(self.words) if word.form[0] in _CLAUSE_SIGNS or word.form in _CLAUSE_WORDS
        }
        return [range(start, end) for start, end in pairwise([*sorted(starts), len(self.words)])]


def read_text(text: str) -> Text:
    tokens = tokenize(text)
    return Text(tokens, [analyze(token.text) for token in tokens], split_sentences(text, tokens))


def _containing(ranges: Sequence[range], position: int) -> range:
    return ranges[bisect_right(ranges, position, key=lambda part: part.start) - 1]
