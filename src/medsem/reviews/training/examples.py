"""Labelled texts as tagged words, and an epoch's batches of them."""

import logging
import random
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from medsem.grammar.tokens import Token, split_sentences, tokenize
from medsem.records import LabelledText
from medsem.reviews.inputs import EncodedWord, WordEncoder, padded_length, windows
from medsem.reviews.tagger import Heads, Layer
from medsem.reviews.tags import OUTSIDE, WordMention, from_tags, plan_layers, to_tags

log = logging.getLogger(__name__)
_BATCH_SUBWORDS = 512
# The tagger meets single sentences and whole reviews, so it trains on both and on what lies between.
_SENTENCES_TOGETHER = (1, 1, 2, 3, 5, 8, 100)


class Example(NamedTuple):
    """`tags` has a list of tag numbers for each layer of the scheme; `cuts` are the words that start sentences."""

    scheme: str
    words: Sequence[EncodedWord]
    tags: Sequence[Sequence[int]]
    cuts: Sequence[int] = ()

    def part(self, start: int, end: int) -> "Example":
        return Example(self.scheme, self.words[start:end], [tags[start:end] for tags in self.tags])


def make_examples(corpora: Mapping[str, Sequence[LabelledText]], encoder: WordEncoder) -> tuple[Heads, list[Example]]:
    """Lays out a head for each scheme, with just the tags that its texts use."""
    heads: dict[str, list[Layer]] = {}
    examples, offset = [], 0
    for scheme, texts in corpora.items():
        tokens = [tokenize(text.text) for text in texts]
        gold = [_word_mentions(text, words) for text, words in zip(texts, tokens, strict=True)]
        heads[scheme], numbered, kept = [], [], 0
        for labels in plan_layers(gold):
            tagged = [
                to_tags([mention for mention in mentions if mention.label in labels], len(words))
                for mentions, words in zip(gold, tokens, strict=True)
            ]
            names = [OUTSIDE, *sorted({tag for tags in tagged for tag in tags} - {OUTSIDE})]
            heads[scheme].append(Layer(offset, names))
            offset += len(names)
            numbered.append([[names.index(tag) for tag in tags] for tags in tagged])
            kept += sum(len(set(from_tags(tags)) & set(mentions)) for tags, mentions in zip(tagged, gold, strict=True))
        if lost := sum(len(text.mentions) for text in texts) - kept:
            log.warning("%d mentions of %s are repeated or nested in a way that tags cannot express", lost, scheme)
        for text, words, *tags in zip(texts, tokens, *numbered, strict=True):
            encoded = [encoder.encode(token.text) for token in words]
            examples.append(Example(scheme, encoded, tags, _cuts(text, words, tags)))
    return heads, examples


def epoch_batches(examples: Sequence[Example], chance: random.Random) -> list[list[Example]]:
    """Each batch has one scheme, and texts of much the same length."""
    parts = [part for example in examples for part in _random_parts(example, chance)]
    parts.sort(key=lambda part: (part.scheme, padded_length(part.words), chance.random()))
    batches: list[list[Example]] = []
    for part in parts:
        if batches and batches[-1][0].scheme == part.scheme and _has_room(batches[-1], part):
            batches[-1].append(part)
        else:
            batches.append([part])
    chance.shuffle(batches)
    return batches


def _has_room(batch: list[Example], part: Example) -> bool:
    return (len(batch) + 1) * padded_length(part.words) <= _BATCH_SUBWORDS


def _random_parts(example: Example, chance: random.Random) -> Iterator[Example]:
    cuts = example.cuts[:: chance.choice(_SENTENCES_TOGETHER)]
    for start, end in zip(cuts, [*cuts[1:], len(example.words)], strict=False):
        for window in windows(example.words[start:end]):
            first = start + window.kept.start
            # A window may open inside a mention, and no tag sequence starts that way.
            while first < start + window.seen.stop and first > start and any(tags[first] for tags in example.tags):
                first += 1
            if first < start + window.seen.stop:
                yield example.part(first, start + window.seen.stop)


def _word_mentions(text: LabelledText, tokens: Sequence[Token]) -> list[WordMention]:
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]
    mentions = []
    for mention in text.mentions:
        words = {w for start, end in mention.spans for w in range(bisect_right(ends, start), bisect_left(starts, end))}
        if words:
            mentions.append(WordMention(mention.label, tuple(sorted(words))))
    return mentions


def _cuts(text: LabelledText, tokens: Sequence[Token], layers: Sequence[Sequence[int]]) -> list[int]:
    starts = [token.start for token in tokens]
    cuts = [bisect_left(starts, start) for start, _ in text.sentences]
    cuts = cuts or [sentence.start for sentence in split_sentences(text.text, tokens)]
    return [cut for cut in cuts if cut == 0 or not any(tags[cut - 1] for tags in layers)]
