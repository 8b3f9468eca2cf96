"""The drugs that a review is about, each with the findings that count for it."""

from collections.abc import Sequence
from dataclasses import replace

from medsem.grammar.text import Text
from medsem.records import BRAND, DISEASE, INDICATION, REACTION, Drug, Mention
from medsem.reviews.names import Name, Names
from medsem.reviews.ownership import Owners


def attribute(
    text: Text, mentions: Sequence[Mention], names: Names, owners: Owners, stated: Sequence[Drug]
) -> tuple[Drug, ...]:
    """`stated` are the drugs of the drug column. Without them, a review is about those it says were taken."""
    if stated:
        return _with_stated_findings(text, mentions, names, owners, stated)
    serious = {name.drug.key for name in names.serious}
    taken = [name for name in names.serious if name.is_taken or name.drug.key == names.main]
    owning = [name for own in owners.values() for name in own if name.drug.key in serious]
    brands = {mention.spans for mention in mentions if mention.label == BRAND}
    about = {name.drug.key: name.drug for name in (*taken, *owning)}
    # A drug goes by its brand, where the review has one.
    about |= {
        name.drug.key: name.drug
        for name in names.serious
        if name.drug.key in about and mentions[name.number].spans in brands
    }
    keys = {number: {name.drug.key for name in own} for number, own in owners.items()}
    return tuple(replace(drug, findings=tuple(n for n in keys if key in keys[n])) for key, drug in about.items())


def _with_stated_findings(
    text: Text, mentions: Sequence[Mention], names: Names, owners: Owners, stated: Sequence[Drug]
) -> tuple[Drug, ...]:
    """The cell's drugs share every finding, but for one that the text ties to some of them, or to a rival."""
    keys = {drug.key for drug in stated}
    # The text overrules the cell only where it sets a known drug against the cell's own.
    is_comparison = bool(names.this_drug) or any(name.drug.key in keys for name in names.serious)
    only = {}
    for number, own in owners.items():
        tied = [name.drug for name in own if _is_tied(text, mentions[number], name)]
        if any(drug.key in keys or (is_comparison and drug.concept) for drug in tied):
            only[number] = {name.drug.key for name in own}
    return tuple(replace(drug, findings=tuple(n for n in owners if drug.key in only.get(n, keys))) for drug in stated)


def _is_tied(text: Text, mention: Mention, name: Name) -> bool:
    """A complaint is every drug's, and a reaction is one drug's only if the sentence blames that drug."""
    if mention.label in (DISEASE, INDICATION) or (mention.label == REACTION and not name.is_blamed):
        return False
    return name.sentence == text.sentence_number(text.covering(mention.spans[0]).start)
