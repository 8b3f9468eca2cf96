"""The neural tagger: one network or several, and for each label scheme a head of CRF layers and attributes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, cast

import numpy as np

from medsem.grammar.tokens import Token, tokenize
from medsem.records import Mention, Status
from medsem.reviews.decoding import Scores, decode
from medsem.reviews.inputs import Arrays, WordEncoder, windows
from medsem.reviews.tags import OUTSIDE, WordMention, from_tagged_words, runs

STATUS = "status"


class Layer(NamedTuple):
    """The layer's tags are the columns of the network's output from `offset` on."""

    offset: int
    tags: Sequence[str]

    @property
    def columns(self) -> slice:
        return slice(self.offset, self.offset + len(self.tags))


class Attribute(NamedTuple):
    """A choice that the network makes for each mention of `labels`. The value "" leaves the attribute out."""

    name: str
    offset: int
    values: Sequence[str]
    labels: Sequence[str]

    @property
    def columns(self) -> slice:
        return slice(self.offset, self.offset + len(self.values))


class Head(NamedTuple):
    layers: Sequence[Layer]
    attributes: Sequence[Attribute]
    languages: Sequence[str]

    @property
    def labels(self) -> set[str]:
        return {tag.split(":", 2)[2] for layer in self.layers for tag in layer.tags if tag != OUTSIDE}

    @property
    def gives_status(self) -> bool:
        return any(attribute.name == STATUS for attribute in self.attributes)


Heads = Mapping[str, Head]


@dataclass(frozen=True)
class Reader:
    """A network, with the encoder of its inputs."""

    encoder: WordEncoder
    network: Callable[[Arrays], Scores]

    def emissions(self, texts: Sequence[Sequence[Token]], firsts: Sequence[int], columns: int) -> Scores:
        """A row of scores for each word, with the texts laid end to end."""
        encode, size = self.encoder.encode, self.encoder.layout.window
        encoded = [[encode(token.text) for token in tokens] for tokens in texts]
        emissions = np.empty((firsts[-1], columns), dtype=np.float32)
        cuts = [(text, window) for text, words in enumerate(encoded) for window in windows(words, size)]
        sequences = [encoded[text][window.seen.start : window.seen.stop] for text, window in cuts]
        for batch in self.encoder.batches(sequences):
            output = self.network(self.encoder.arrays([sequences[position] for position in batch]))
            for position, scores in zip(batch, output, strict=True):
                text, (seen, kept) = cuts[position]
                rows = slice(firsts[text] + kept.start, firsts[text] + kept.stop)
                emissions[rows] = scores[kept.start - seen.start : kept.stop - seen.start]
        return emissions


@dataclass(frozen=True)
class Tagger:
    """The first of the `heads` is the one that annotates. The scores of several `readers` are averaged."""

    readers: Sequence[Reader]
    transitions: Scores
    heads: Heads

    def tag(
        self, texts: Sequence[str], scheme: str | None = None, tokens: Sequence[Sequence[Token]] | None = None
    ) -> list[list[Mention]]:
        """Each text's mentions in order, under the scheme's own label names."""
        if not texts:
            return []
        tokens = tokens or [tokenize(text) for text in texts]
        head, lengths = self.heads[scheme or next(iter(self.heads))], [len(words) for words in tokens]
        firsts = list(accumulate(lengths, initial=0))
        emissions, *others = (reader.emissions(tokens, firsts, len(self.transitions)) for reader in self.readers)
        for other in others:
            emissions += other
        emissions /= len(self.readers)
        found: list[list[Mention]] = [[] for _ in texts]
        for layer in head.layers:
            best, marginals = decode(
                emissions[:, layer.columns], self.transitions[layer.columns, layer.columns], lengths
            )
            rows = np.flatnonzero(best)
            bounds = np.searchsorted(rows, firsts).tolist()
            probabilities = dict(zip(rows.tolist(), marginals[rows].tolist(), strict=True))
            tagged = list(zip(rows.tolist(), [layer.tags[tag] for tag in best[rows].tolist()], strict=True))
            for number, (text, words, first) in enumerate(zip(texts, tokens, firsts, strict=False)):
                for mention in from_tagged_words(tagged[bounds[number] : bounds[number + 1]]):
                    spans = tuple(
                        (words[run[0] - first].start, words[run[-1] - first].end) for run in runs(mention.words)
                    )
                    chosen = _attributes(head, mention, emissions)
                    found[number].append(
                        Mention(
                            mention.label,
                            spans,
                            " ".join([text[start:end] for start, end in spans]),
                            round(min([probabilities[row] for row in mention.words]), 3),
                            cast(Status, chosen.pop(STATUS, "affirmed")),
                            attributes=chosen,
                        )
                    )
        return [sorted(mentions, key=lambda mention: mention.spans) for mentions in found]


def _attributes(head: Head, mention: WordMention, emissions: Scores) -> dict[str, str]:
    chosen = {}
    for attribute in head.attributes:
        if mention.label in attribute.labels:
            rows = [emissions[row, attribute.columns].tolist() for row in mention.words]
            votes = list(map(sum, zip(*rows, strict=True)))
            if value := attribute.values[votes.index(max(votes))]:
                chosen[attribute.name] = value
    return chosen
