"""Tagged mentions with their codes and values, and the known drug names that the tagger passed over."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from medsem.grammar.text import Text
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
from medsem.thesaurus.drugs import LONGEST_NAME, is_ordinary
from medsem.thesaurus.keys import is_abbreviation
from medsem.thesaurus.linking.linker import bundled_linker
from medsem.thesaurus.linking.phrases import finding_phrase
from medsem.thesaurus.matchers import codes_of, starter_matchers

# The last two are RuDReC's.
FINDINGS = frozenset({REACTION, DISEASE, INDICATION, "DI", "Finding"})
_MISTAKEN_FOR_DRUGS = ("Drugform", "Drugclass")
# These hold whole clauses, which may well name a drug.
_CLAUSES = frozenset({NOTE, BRAND, *EFFECTS})
# These codes are counted, so they must be surer than those that `link` offers.
MIN_SCORE = 0.5

_phrase = lru_cache(maxsize=20_000)(finding_phrase)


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
    found = starter_matchers().findings.find(text.tokens)
    notes = [replace(_mention(source, NOTE, match), status="uncertain") for match in found]
    return coded(source, text, notes)


def _linked(source: str, text: Text, mention: Mention) -> list[Mention]:
    if mention.label in FINDINGS:
        return [replace(mention, codes=_narrowed_codes(text, mention) or finding_codes(mention.text))]
    if mention.label in (DOSAGE, FREQUENCY, DURATION):
        return [replace(mention, value=quantity(mention.label, mention.text))]
    if mention.label == "Drugclass" and (reaction := _reaction_around(text, mention)):
        return [_mention(source, REACTION, reaction)]
    if mention.label == DRUG or (mention.label in _MISTAKEN_FOR_DRUGS and _is_name(text, mention)):
        matches = _drugs_in(text, mention)
        if len({match.concept.code for match in matches}) > 1:
            return [replace(_mention(source, DRUG, match), score=mention.score) for match in matches]
        # The attribute tells Russian products from imported ones, which says nothing in another market.
        attributes = {k: v for k, v in mention.attributes.items() if k != "MedFrom" or text.language == "ru"}
        return [replace(mention, label=DRUG, codes=codes_of(matches), attributes=attributes)]
    return [mention]


@lru_cache(maxsize=20_000)
def finding_codes(phrase: str) -> tuple[Code, ...]:
    return bundled_linker().own_codes([_phrase(phrase)], MIN_SCORE)[0]


def _narrowed_codes(text: Text, mention: Mention) -> tuple[Code, ...]:
    """Only for a reaction: what a drug "lowers" is not the complaint."""
    if mention.label != REACTION or len(mention.spans) > 1 or " " in mention.text:
        return ()
    narrower = _narrowed(text, mention)
    return narrower.codes if narrower else ()


def _reaction_around(text: Text, mention: Mention) -> Match | None:
    """To the tagger "АД" is an antidepressant. As the subject of "поднялось" or "упало" it is blood pressure."""
    if not is_abbreviation(mention.text):
        return None
    match = _narrowed(text, mention)
    words = [text.words[at].form for at in text.covering((match.start, match.end))] if match else []
    return match if any(word.endswith(("ло", "лось")) for word in words) else None


def _narrowed(text: Text, mention: Mention) -> Match | None:
    clause = text.clause_at(text.covering(mention.spans[0]).start)
    around = text.tokens[clause.start : clause.stop]
    return starter_matchers().findings.narrowed(_phrase(mention.text).matches, around, mention.spans[0])


def _is_name(text: Text, mention: Mention) -> bool:
    """ "Настойка" begins the name "настойка пиона", and is a form all the same."""
    match = _drug_at(text, text.covering(mention.spans[0]).start)
    return match is not None and match.end <= mention.end


def _drugs_in(text: Text, mention: Mention) -> list[Match]:
    # The next word is read too, since it may make the name another product's.
    place = text.covering((mention.start, mention.end))
    found = starter_matchers().drugs.find(text.tokens[place.start : place.stop + 2], before=mention.end)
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
    drugs, form = starter_matchers().drugs, analyze(token).form
    return form[0].isalpha() and not is_ordinary(token, drugs.look_alikes) and drugs.may_open_name(form)


def _drug_at(text: Text, at: int) -> Match | None:
    if not _may_open_name(text.tokens[at].text):
        return None
    return starter_matchers().drugs.name_at(text.tokens[at : at + LONGEST_NAME])


def _mention(source: str, label: str, match: Match) -> Mention:
    mention = mention_at(source, label, ((match.start, match.end),), match.score)
    return replace(mention, codes=codes_of([match]))
