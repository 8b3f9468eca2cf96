"""The tagger's network: a transformer and word features, then convolutions over words, then CRF layers."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from medsem.reviews.tagger import Layer
from medsem.reviews.tags import may_follow
from medsem.reviews.training.encoder import Pretrained

_FEATURE_WIDTH = 64
_WORD_WIDTH = 192
_SUBWORD_DROPOUT = 0.06
_FEATURE_DROPOUT = 0.35
_FORBIDDEN = -1e4


class Network(nn.Module):
    codes: Tensor
    scales: Tensor
    forbidden: Tensor

    def __init__(self, pretrained: Pretrained, feature_count: int, tags: Sequence[str]) -> None:
        super().__init__()
        self.body = pretrained.body
        self.mask_id = pretrained.special.mask
        width = pretrained.embeddings.shape[1]
        # Subword vectors stay frozen, so training can use the very int8 values that ship.
        scales = pretrained.embeddings.abs().amax(dim=1, keepdim=True).clamp(min=1e-8) / 127
        self.register_buffer("codes", (pretrained.embeddings / scales).round().to(torch.int8), persistent=False)
        self.register_buffer("scales", scales, persistent=False)
        self.features = nn.Embedding(feature_count + 1, _FEATURE_WIDTH, padding_idx=0)
        nn.init.normal_(self.features.weight[1:], std=0.1)
        self.features_to_body = nn.Linear(_FEATURE_WIDTH, width, bias=False)
        nn.init.zeros_(self.features_to_body.weight)
        self.to_words = nn.Linear(self.body.config.hidden_size + _FEATURE_WIDTH, _WORD_WIDTH)
        self.convolutions = nn.ModuleList(nn.Linear(3 * _WORD_WIDTH, _WORD_WIDTH) for _ in range(2))
        self.dropout = nn.Dropout(0.25)
        self.to_tags = nn.Linear(_WORD_WIDTH, len(tags))
        self.learned_transitions = nn.Parameter(torch.zeros(len(tags), len(tags)))
        self.register_buffer("forbidden", torch.tensor([[not may_follow(a, b) for b in tags] for a in tags]))

    @property
    def transitions(self) -> Tensor:
        return self.learned_transitions.masked_fill(self.forbidden, _FORBIDDEN)

    def forward(self, subwords: Tensor, mask: Tensor, features: Tensor, starts: Tensor) -> Tensor:
        """Scores of shape (texts, words, tags)."""
        if self.training:
            subwords = subwords.masked_fill(torch.rand_like(subwords.float()) < _SUBWORD_DROPOUT, self.mask_id)
            features = features.masked_fill(torch.rand_like(features.float()) < _FEATURE_DROPOUT, 0)
        described = self.features(features).sum(dim=2)
        embedded = self.codes[subwords].float() * self.scales[subwords] + 0.1 * self.features_to_body(described)
        padding = (mask[:, None, None, :] == 0).float() * _FORBIDDEN
        hidden = self.body(inputs_embeds=embedded, attention_mask=padding)[0]
        hidden = torch.cat([hidden, 3 * described], dim=2)
        words = self.to_words(self.dropout(hidden.gather(1, starts[:, :, None].expand(-1, -1, hidden.shape[2]))))
        is_word = (starts > 0)[:, :, None]
        for convolution in self.convolutions:
            # Written as a product of matrices, which int8 speeds up as it does the rest.
            padded = functional.pad(self.dropout(words) * is_word, (0, 0, 1, 1))
            words = words + convolution(torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], dim=2)).relu()
        scores: Tensor = self.to_tags(self.dropout(words))
        return scores

    def crf_loss(self, scores: Tensor, layer: Layer, tags: Tensor, is_word: Tensor) -> Tensor:
        """The negative log-likelihood of one layer's tags, summed over the texts."""
        scores, transitions = scores[:, :, layer.columns], self.transitions[layer.columns, layer.columns]
        before = functional.pad(tags[:, :-1], (1, 0))
        gold = ((scores.gather(2, tags[:, :, None])[:, :, 0] + transitions[before, tags]) * is_word).sum()
        first, *rest = scores.unbind(1)
        totals = first + transitions[0]
        for step, word_scores in enumerate(rest, 1):
            advanced = (totals[:, :, None] + transitions).logsumexp(dim=1) + word_scores
            totals = torch.where(is_word[:, step, None], advanced, totals)
        return totals.logsumexp(dim=1).sum() - gold
