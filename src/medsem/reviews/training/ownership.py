"""Fitting the scorer that gives mentions to drugs, from a corpus's relations."""

from collections.abc import Iterator, Sequence

import torch
from torch.nn import functional

from medsem.grammar.text import read_text
from medsem.records import DRUG, LabelledText
from medsem.reviews.coding import coded_in_place
from medsem.reviews.names import find_names
from medsem.reviews.ownership import CLUE_VALUES, Scorer, candidate_pairs

# With fewer pairs, the rules do better than what can be learnt.
_FEWEST_PAIRS = 500
_HIDDEN, _STEPS, _BATCH = 32, 1500, 256


def fit_scorer(corpus: Sequence[LabelledText], seed: int) -> Scorer | None:
    examples = list(_examples(corpus))
    if len(examples) < _FEWEST_PAIRS:
        return None
    torch.manual_seed(seed)
    clues, linked = (torch.tensor(column) for column in zip(*examples, strict=True))
    table = (0.05 * torch.randn(clues.shape[1], CLUE_VALUES, _HIDDEN)).requires_grad_()
    output = (0.1 * torch.randn(_HIDDEN + 1)).requires_grad_()
    optimizer = torch.optim.AdamW([table, output], lr=5e-3, weight_decay=0.5)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, _STEPS)
    for batch in torch.randint(len(clues), (_STEPS, _BATCH)):
        hidden = functional.one_hot(clues[batch], CLUE_VALUES).flatten(1).float() @ table.flatten(0, 1)
        odds = functional.dropout(hidden.relu(), 0.2) @ output[:-1] + output[-1]
        optimizer.zero_grad()
        torch.autograd.backward(functional.binary_cross_entropy_with_logits(odds, linked[batch].float()))
        optimizer.step()
        schedule.step()
    return Scorer(table.detach().numpy(), output.detach().numpy())


def _examples(corpus: Sequence[LabelledText]) -> Iterator[tuple[tuple[int, ...], bool]]:
    """Only labels that the corpus ever ties to a drug: for the others, no link means no annotation."""
    links = [
        [ends for link in review.relations for ends in ((link.source, link.target), (link.target, link.source))]
        for review in corpus
    ]
    tied = {
        review.mentions[number].label
        for review, own in zip(corpus, links, strict=True)
        for number, other in own
        if review.mentions[other].label == DRUG
    }
    for review, own in zip(corpus, links, strict=True):
        if own:
            text = read_text(review.text)
            mentions = coded_in_place(text, review.mentions)
            names = find_names(text, mentions)
            keys = {name.number: name.drug.key for name in names.every}
            linked = {(number, keys[other]) for number, other in own if other in keys}
            for pair in candidate_pairs(text, mentions, names):
                if mentions[pair.number].label in tied:
                    yield pair.clues, (pair.number, pair.name.drug.key) in linked
