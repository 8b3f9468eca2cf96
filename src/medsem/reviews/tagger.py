"""The neural tagger: one encoder, and for each label scheme a head of one or more CRF layers."""

import io
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from medsem.grammar.tokens import Token, tokenize
from medsem.models.folder import ModelFolder
from medsem.models.session import open_session
from medsem.records import Mention, mention_at
from medsem.reviews.decoding import Scores, decode
from medsem.reviews.inputs import SpecialIds, WordEncoder, batches_by_length, windows
from medsem.reviews.tags import OUTSIDE, from_tags, runs

TASK = "reviews"
NETWORK, SUBWORDS, FEATURES, TRANSITIONS = "network.onnx", "subwords.json", "features.json", "transitions.npy"


class Layer(NamedTuple):
    """The layer's tags are the columns of the network's output from `offset` on."""

    offset: int
    tags: Sequence[str]

    @property
    def columns(self) -> slice:
        return slice(self.offset, self.offset + len(self.tags))


Heads = Mapping[str, Sequence[Layer]]


@dataclass(frozen=True)
class Tagger:
    """The first of the `heads` is the one that annotates."""

    encoder: WordEncoder
    network: Callable[[dict[str, NDArray[np.int64]]], Scores]
    transitions: Scores
    heads: Heads

    def labels(self, scheme: str) -> set[str]:
        return {tag.split(":", 2)[2] for layer in self.heads[scheme] for tag in layer.tags if tag != OUTSIDE}

    def tag(
        self, texts: Sequence[str], scheme: str | None = None, tokens: Sequence[Sequence[Token]] | None = None
    ) -> list[list[Mention]]:
        """Each text's mentions in order, under the scheme's own label names."""
        if not texts:
            return []
        tokens = tokens or [tokenize(text) for text in texts]
        emissions = self._emissions(tokens)
        found: list[list[Mention]] = [[] for _ in texts]
        for layer in self.heads[scheme or next(iter(self.heads))]:
            columns = layer.columns
            paths = decode([scores[:, columns] for scores in emissions], self.transitions[columns, columns])
            for mentions, text, words, (best, probabilities) in zip(found, texts, tokens, paths, strict=True):
                for label, positions in from_tags([layer.tags[tag] for tag in best.tolist()]):
                    spans = tuple((words[run[0]].start, words[run[-1]].end) for run in runs(positions))
                    score = round(float(probabilities[list(positions)].min()), 3)
                    mentions.append(mention_at(text, label, spans, score))
        return [sorted(mentions, key=lambda mention: mention.spans) for mentions in found]

    def _emissions(self, texts: Sequence[Sequence[Token]]) -> list[Scores]:
        encoded = [[self.encoder.encode(token.text) for token in tokens] for tokens in texts]
        emissions = [np.empty((len(words), len(self.transitions)), dtype=np.float32) for words in encoded]
        cuts = [(text, window) for text, words in enumerate(encoded) for window in windows(words)]
        sequences = [encoded[text][window.seen.start : window.seen.stop] for text, window in cuts]
        for batch in batches_by_length(sequences):
            output = self.network(self.encoder.arrays([sequences[position] for position in batch]))
            for position, scores in zip(batch, output, strict=True):
                text, (seen, kept) = cuts[position]
                emissions[text][kept.start : kept.stop] = scores[kept.start - seen.start : kept.stop - seen.start]
        return emissions


def load_tagger(folder: ModelFolder) -> Tagger:
    session: Any = open_session(folder.read(NETWORK))
    return Tagger(
        WordEncoder(
            Tokenizer.from_buffer(folder.read(SUBWORDS)),
            SpecialIds(**folder.settings["special_ids"]),
            json.loads(folder.read(FEATURES)),
        ),
        lambda arrays: session.run(None, arrays)[0],
        np.load(io.BytesIO(folder.read(TRANSITIONS)), allow_pickle=False),
        {scheme: [Layer(**layer) for layer in layers] for scheme, layers in folder.settings["heads"].items()},
    )
