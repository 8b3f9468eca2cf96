"""A text with its tokens, words, sentences and clauses, worked out once for all who read it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from medsem.grammar.language import detect_language
from medsem.grammar.tokens import Token, split_sentences, tokenize
from medsem.grammar.words import Word, analyze
from medsem.records import Span

_CLAUSE_OPENERS = frozenset([*",;:()", *"но а зато однако хотя поэтому but however although though whereas".split()])


@dataclass(frozen=True)
class Text:
    """Positions and ranges count tokens. `starts` and `ends` are the tokens' offsets."""

    tokens: Sequence[Token]
    words: Sequence[Word]
    sentences: Sequence[range]
    starts: Sequence[int]
    ends: Sequence[int]

    @cached_property
    def language(self) -> str:
        return detect_language(self.words)

    def covering(self, span: Span) -> range:
        """The tokens that the characters of `span` touch."""
        return range(bisect_right(self.ends, span[0]), bisect_left(self.starts, span[1]))

    def sentence_number(self, position: int) -> int:
        return bisect_right(self._sentence_starts, position) - 1

    def sentence_at(self, position: int) -> range:
        return self.sentences[self.sentence_number(position)]

    def clause_at(self, position: int) -> range:
        after = bisect_right(self._clause_edges, position)
        return range(self._clause_edges[after - 1], self._clause_edges[after])

    def has_lemma(self, positions: Iterable[int], lemmas: frozenset[str]) -> bool:
        words = [self.words[position] for position in positions]
        return not lemmas.isdisjoint([lemma for word in words for lemma in (word.form, *word.lemmas)])

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [sentence.start for sentence in self.sentences]

    @cached_property
    def _clause_edges(self) -> list[int]:
        openers = [at for at, word in enumerate(self.words) if word.form in _CLAUSE_OPENERS or word.form[0] in ",()"]
        return sorted({*self._sentence_starts, *openers, len(self.words)})


def read_text(text: str) -> Text:
    tokens = tokenize(text)
    spellings, starts, ends = zip(*tokens, strict=True) if tokens else ((), (), ())
    return Text(tokens, list(map(analyze, spellings)), split_sentences(text, tokens), starts, ends)
