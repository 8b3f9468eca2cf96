"""Relations between mentions. As in RDRS, two mentions are related when they belong to the same drug."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence

from medsem.records import DISEASE, DRUG, INDICATION, SOURCE, Mention, Relation
from medsem.reviews.names import Names
from medsem.reviews.ownership import OWNED, Owners

_PAIRS = [(DISEASE, INDICATION), *((DRUG, label) if label in (DISEASE, SOURCE) else (label, DRUG) for label in OWNED)]
RELATIONS = {pair: "-".join(pair) for pair in _PAIRS}
# On each side. Without a limit, a book would have millions of pairs.
_MOST_PARTNERS = 12


def find_relations(mentions: Sequence[Mention], names: Names, owners: Owners) -> tuple[Relation, ...]:
    drug_names, diseases = defaultdict(list), defaultdict(list)
    for name in names.every:
        drug_names[name.drug.key].append(name.number)
    # What belongs to no named drug may belong to the unnamed one under review.
    keys = {number: [name.drug.key for name in own] or [""] for number, own in owners.items()}
    for number, own in keys.items():
        for key in own if mentions[number].label == DISEASE else ():
            diseases[key].append(number)
    relations = []
    for number, own in keys.items():
        label = mentions[number].label
        if (label, DRUG) in RELATIONS:
            relations += [Relation(RELATIONS[label, DRUG], number, drug) for drug in _near(number, own, drug_names)]
        else:
            relations += [Relation(RELATIONS[DRUG, label], drug, number) for drug in _near(number, own, drug_names)]
        if label == INDICATION:
            partners = sorted(set(_near(number, own, diseases)))
            relations += [Relation(RELATIONS[DISEASE, INDICATION], disease, number) for disease in partners]
    return tuple(relations)


def _near(number: int, keys: Sequence[str], partners: defaultdict[str, list[int]]) -> Iterator[int]:
    for key in keys:
        split = bisect_left(partners[key], number)
        yield from partners[key][max(split - _MOST_PARTNERS, 0) : split + _MOST_PARTNERS]
