"""The tagger's network, in the two published designs.

Method A joins a character CNN, word vectors and features, and reads them with a BiLSTM. Method B is a transformer that
also sees the features, followed by convolutions over words or by a BiLSTM. Both end in the same tag scores.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from medsem.reviews.inputs import LETTERS, PIECES, Layout
from medsem.reviews.tags import may_follow
from medsem.reviews.training.crf import FORBIDDEN
from medsem.reviews.training.encoder import Pretrained
from medsem.reviews.training.parts import BiLSTM, CharacterCNN, Convolutions, FrozenTable, dropped, reduced

_FEATURE_WIDTH = 64
_PIECE_WIDTH = 96
# Of a word's vector: before convolutions, before a BiLSTM that follows a transformer, and before a BiLSTM alone.
_WORD_WIDTH, _RECURRENT_WIDTH, _LONE_WIDTH = 192, 144, 112
_SUBWORD_DROPOUT = 0.06
_FEATURE_DROPOUT = 0.35


class Description(nn.Module):
    """A word's features, and its static vector if there are any. The vector's number is the last feature."""

    def __init__(self, feature_count: int, vectors: Tensor | None) -> None:
        super().__init__()
        features = nn.Embedding(feature_count + 1, _FEATURE_WIDTH, padding_idx=0)
        nn.init.normal_(features.weight[1:], std=0.1)
        self.features: nn.Module = features
        self.vectors = None if vectors is None else FrozenTable(functional.pad(vectors, (0, 0, 1, 0)))
        self.width = _FEATURE_WIDTH + (0 if vectors is None else vectors.shape[1])

    def forward(self, ids: Tensor) -> Tensor:
        features = ids if self.vectors is None else ids[..., :-1]
        described: Tensor = 3 * self.features(dropped(features, _FEATURE_DROPOUT * self.training)).sum(dim=-2)
        if self.vectors is None:
            return described
        return torch.cat([described, self.vectors(dropped(ids[..., -1], 0.1 * self.training))], dim=-1)


class TransformerReader(nn.Module):
    """Each word as the transformer's state at its first subword."""

    def __init__(self, pretrained: Pretrained, described_width: int, width: int) -> None:
        super().__init__()
        self.body = pretrained.body
        self.mask_id = pretrained.special.mask
        self.subwords = FrozenTable(pretrained.embeddings)
        self.to_body = nn.Linear(described_width, pretrained.embeddings.shape[1], bias=False)
        nn.init.zeros_(self.to_body.weight)
        self.dropout = nn.Dropout(0.25)
        self.to_words = nn.Linear(self.body.config.hidden_size + described_width, width)

    def forward(self, subwords: Tensor, mask: Tensor, described: Tensor, starts: Tensor) -> Tensor:
        embedded = self.subwords(dropped(subwords, _SUBWORD_DROPOUT * self.training, self.mask_id))
        padding = (mask[:, None, None, :] == 0).float() * FORBIDDEN
        hidden = self.body(inputs_embeds=embedded + 0.03 * self.to_body(described), attention_mask=padding)[0]
        rows = (starts + torch.arange(starts.shape[0], device=starts.device)[:, None] * subwords.shape[1],)
        firsts = torch.cat([hidden.flatten(0, 1)[rows], described.flatten(0, 1)[rows]], dim=2)
        words: Tensor = self.to_words(self.dropout(firsts))
        return words


class SpellingReader(nn.Module):
    """Each word without its context: its letters, and the static vectors of its subwords."""

    def __init__(self, pretrained: Pretrained, described_width: int, width: int) -> None:
        super().__init__()
        self.pieces = FrozenTable(reduced(pretrained.embeddings, _PIECE_WIDTH))
        self.letters = CharacterCNN()
        self.dropout = nn.Dropout(0.25)
        self.hidden = nn.Linear(described_width + 2 * self.pieces.width + self.letters.width, 2 * width)
        self.to_words = nn.Linear(2 * width, width)

    def forward(self, spelling: Tensor, described: Tensor) -> Tensor:
        pieces = self.pieces(spelling[:, :PIECES])
        parts = [described, pieces[:, 0], (pieces[:, 1] + pieces[:, 2]) / 2, self.letters(spelling[:, PIECES:])]
        words: Tensor = self.to_words(self.hidden(self.dropout(torch.cat(parts, dim=1))).relu())
        return words


class Network(nn.Module):
    forbidden: Tensor

    def __init__(
        self, pretrained: Pretrained, layout: Layout, description: Description, columns: Sequence[str], recurrent: bool
    ) -> None:
        """`columns` names the outputs: the tags of every layer, and the values of every attribute."""
        super().__init__()
        recurrent = recurrent or layout.has_letters
        width = (_RECURRENT_WIDTH if layout.has_transformer else _LONE_WIDTH) if recurrent else _WORD_WIDTH
        self.description = description
        self.transformer = TransformerReader(pretrained, description.width, width) if layout.has_transformer else None
        self.spelling = SpellingReader(pretrained, description.width, width) if layout.has_letters else None
        self.context = BiLSTM(width) if recurrent else Convolutions(width)
        self.dropout = nn.Dropout(0.25)
        self.to_tags = nn.Linear(self.context.width, len(columns))
        self.learned_transitions = nn.Parameter(torch.zeros(len(columns), len(columns)))
        self.register_buffer("forbidden", torch.tensor([[not may_follow(a, b) for b in columns] for a in columns]))

    @property
    def transitions(self) -> Tensor:
        return self.learned_transitions.masked_fill(self.forbidden, FORBIDDEN)

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        """Scores of shape (texts, words, columns), from the arrays of WordEncoder."""
        readings = []
        if self.transformer:
            described = self.description(inputs["features"])
            readings.append(self.transformer(inputs["subwords"], inputs["mask"], described, inputs["starts"]))
        if self.spelling:
            features, spelling = inputs["words"][:, : -PIECES - LETTERS], inputs["words"][:, -PIECES - LETTERS :]
            table = functional.pad(self.spelling(spelling, self.description(features)), (0, 0, 1, 0))
            readings.append(functional.embedding(dropped(inputs["places"], 0.04 * self.training), table))
        words = sum(readings[1:], readings[0])
        scores: Tensor = self.to_tags(self.dropout(self.context(words, is_word(inputs))))
        return scores

    def prepare_for_export(self) -> None:
        if self.transformer:
            self.transformer.body.set_attn_implementation("eager")
        if isinstance(self.context, BiLSTM):
            self.context.pack_weights()
        self.description.features = FrozenTable(self.description.features.get_parameter("weight").detach())


def is_word(inputs: dict[str, Tensor]) -> Tensor:
    return inputs["starts" if "starts" in inputs else "places"] > 0
