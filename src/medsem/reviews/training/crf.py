"""The loss of the CRF layers and of the attributes."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from medsem.reviews.tagger import Attribute, Layer

FORBIDDEN = -1e4
UNKNOWN = -1
# Each word's scores are also trained to stand alone, so that the decoder can pass over those that are surely outside.
_ALONE = 0.15


def crf_loss(scores: Tensor, transitions: Tensor, layers: Sequence[Layer], tags: Tensor) -> Tensor:
    """The summed negative log-likelihood. `tags` is (texts, layers, words), UNKNOWN where a text has no such layer.

    All layers advance together, each padded to the most tags with a last column that is forbidden.
    """
    ranges = [torch.arange(layer.offset, layer.columns.stop, device=scores.device) for layer in layers]
    texts, which = (tags[:, :, 0] != UNKNOWN).nonzero(as_tuple=True)
    columns = pad_sequence(ranges, batch_first=True, padding_value=len(transitions))[which]
    scores = functional.pad(scores, (0, 1), value=FORBIDDEN)[texts]
    scores = scores.gather(2, columns[:, None, :].expand(-1, scores.shape[1], -1))
    moves = functional.pad(transitions, (0, 1, 0, 1), value=FORBIDDEN)[columns[:, :, None], columns[:, None, :]]
    is_word, gold = tags[texts, which] != UNKNOWN, tags[texts, which].clamp(min=0)
    scores = scores - scores.detach().amax(dim=2, keepdim=True)
    before = functional.pad(gold[:, :-1], (1, 0))
    own = scores.gather(2, gold[:, :, None])[:, :, 0]
    path = own + moves.flatten(1).gather(1, before * moves.shape[1] + gold)
    moves, totals = moves.exp(), []
    state = functional.one_hot(torch.zeros_like(gold[:, :1]), moves.shape[1]).float()
    for weights in (scores.exp() + 1e-20)[:, :, None].unbind(1):
        state = torch.bmm(state, moves) * weights
        totals.append(state.sum(dim=2, keepdim=True))
        state = state / totals[-1]
    return ((torch.cat(totals, dim=1)[:, :, 0].log() - path + _ALONE * (scores.logsumexp(dim=2) - own)) * is_word).sum()


def attribute_loss(scores: Tensor, attribute: Attribute, values: Tensor) -> Tensor:
    return functional.cross_entropy(scores[:, :, attribute.columns].mT, values, ignore_index=UNKNOWN, reduction="sum")
