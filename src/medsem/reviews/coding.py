"""Tagged mentions with their codes and values, and the known drug names that the tagger passed over."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from medsem.grammar.text import Text
from medsem.grammar.tokens import tokenize
from medsem.grammar.words import analyze
from medsem.records import (
    BRAND,
    DISEASE,
    DOSAGE,
    DRUG,
    DURATION,
    EFFECTS,
    FREQUENCY,
    INDICATION,
    NOTE,
    REACTION,
    Code,
    Mention,
    mention_at,
)
from medsem.reviews.quantities import quantity
from medsem.thesaurus.concepts import Match
from medsem.thesaurus.drugs import LONGEST_NAME
from medsem.thesaurus.linker import codes_of, starter_linker

# The last two are RuDReC's.
FINDINGS = frozenset({REACTION, DISEASE, INDICATION, "DI", "Finding"})
_MISTAKEN_FOR_DRUGS = ("Drugform", "Drugclass")
# These hold whole clauses, which may well name a drug.
_CLAUSES = frozenset({NOTE, BRAND, *EFFECTS})
# A dictionary word this long that spells a drug is one ("аспирин"); a shorter one may not be ("лирика").
_SURELY_A_NAME = 7


def coded(source: str, text: Text, tagged: Sequence[Mention]) -> list[Mention]:
    """In the text's order. A brand is always a drug's name too, and takes that name's range."""
    mentions = [one for mention in tagged if mention.label != BRAND for one in _linked(source, text, mention)]
    mentions += _missed_drugs(source, text, mentions)
    brands = {at: brand for brand in tagged if brand.label == BRAND for at in text.covering(brand.spans[0])}
    for name in [mention for mention in mentions if mention.label == DRUG] if brands else ():
        if brand := brands.get(text.covering(name.spans[0]).start):
            mentions.append(Mention(BRAND, name.spans, name.text, brand.score, codes=name.codes))
    return sorted(mentions, key=lambda mention: mention.spans)


def coded_in_place(text: Text, mentions: Sequence[Mention]) -> list[Mention]:
    """A corpus's mentions, with codes on the drug names and nothing else changed."""
    return [replace(m, codes=codes_of(_drugs_in(text, m)[:1])) if m.label == DRUG else m for m in mentions]


def vocabulary_terms(source: str, text: Text) -> list[Mention]:
    """Without a tagger a reaction cannot be told from a complaint, so neither is claimed."""
    found = starter_linker().findings.find(text.tokens)
    notes = [replace(_mention(source, NOTE, match), status="uncertain") for match in found]
    return coded(source, text, notes)


def _linked(source: str, text: Text, mention: Mention) -> list[Mention]:
    if mention.label in FINDINGS:
        return [replace(mention, codes=finding_codes(mention.text))]
    if mention.label in (DOSAGE, FREQUENCY, DURATION):
        return [replace(mention, value=quantity(mention.label, mention.text))]
    if mention.label == DRUG or (
        mention.label in _MISTAKEN_FOR_DRUGS and _drug_at(text, text.covering(mention.spans[0]).start)
    ):
        matches = _drugs_in(text, mention)
        if len({match.concept.code for match in matches}) > 1:
            return [replace(_mention(source, DRUG, match), score=mention.score) for match in matches]
        # The attribute tells Russian products from imported ones, which says nothing in another market.
        attributes = {k: v for k, v in mention.attributes.items() if k != "MedFrom" or text.language == "ru"}
        return [replace(mention, label=DRUG, codes=codes_of(matches), attributes=attributes)]
    return [mention]


@lru_cache(maxsize=20_000)
def finding_codes(phrase: str) -> tuple[Code, ...]:
    return codes_of(starter_linker().findings.link(tokenize(phrase)))


def _drugs_in(text: Text, mention: Mention) -> list[Match]:
    # The next word is read too, since it may make the name another product's.
    place = text.covering((mention.start, mention.end))
    found = starter_linker().drugs.find(text.tokens[place.start : place.stop + 2], before=mention.end)
    return list(found)


def _missed_drugs(source: str, text: Text, mentions: Sequence[Mention]) -> Iterator[Mention]:
    if not (openings := [at for at, token in enumerate(text.tokens) if _may_open_name(token.text)]):
        return
    covered = {at for m in mentions if m.label not in _CLAUSES for span in m.spans for at in text.covering(span)}
    for at in openings:
        match = at not in covered and _drug_at(text, at)
        if match and covered.isdisjoint(place := text.covering((match.start, match.end))):
            covered.update(place)
            yield _mention(source, DRUG, match)


@lru_cache(maxsize=50_000)
def _may_open_name(token: str) -> bool:
    word = analyze(token)
    if not word.form[0].isalpha() or (word.known and len(word.lemmas[0]) < _SURELY_A_NAME):
        return False
    return starter_linker().drugs.may_open_name(word.form)


def _drug_at(text: Text, at: int) -> Match | None:
    if not _may_open_name(text.tokens[at].text):
        return None
    return starter_linker().drugs.name_at(text.tokens[at : at + LONGEST_NAME])


def _mention(source: str, label: str, match: Match) -> Mention:
    mention = mention_at(source, label, ((match.start, match.end),), match.score)
    return replace(mention, codes=codes_of([match]))
