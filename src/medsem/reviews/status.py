"""Whether a review affirms a finding, denies it, wonders about it or only passes it on.

A rule decides where it knows the construction. Elsewhere the tagger's choice stands, if the sentence has a cue for it.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

from medsem.grammar.text import Text
from medsem.records import REACTION, Mention, Span, Status
from medsem.reviews.coding import FINDINGS, finding_codes
from medsem.reviews.cues import Cues, english, russian
from medsem.thesaurus.findings import NEGATIONS

_LANGUAGES = {"ru": russian.CUES, "en": english.CUES}
_REACH = 40
_pattern = cache(re.compile)

# A status, and the characters of the spelt sentence among which its cue stands.
_Verdict = tuple[Status, int, int]


def with_status(text: Text, mentions: Sequence[Mention], is_tagged: bool = False) -> list[Mention]:
    """`is_tagged` says that the mentions come with a tagger's choice of status."""
    if not (cues := _LANGUAGES.get(text.language)):
        return list(mentions)
    places = {n: text.covering((m.start, m.end)) for n, m in enumerate(mentions) if m.label in FINDINGS}
    # A finding's own words are no cue: "не могу уснуть".
    marks = {at: "" for place in places.values() for at in place} | {place.start: "¤ " for place in places.values()}
    decided = list(mentions)
    for number, place in places.items():
        mention = mentions[number]
        # The rules were made for reactions. "No more headaches" does not deny that they were the complaint.
        use_rules = not is_tagged or mention.label == REACTION
        if use_rules or mention.status != "affirmed":
            status, cue = _decide(text, place, marks, cues, mention.status, use_rules)
            if not cue and (cue := _negation_inside(text, mention, place, use_rules)):
                status = "denied"
            if cue or status != mention.status:
                decided[number] = replace(mention, status=status, cue=cue)
    return decided


def _decide(
    text: Text, place: range, marks: Mapping[int, str], cues: Cues, tagged: Status, use_rules: bool
) -> tuple[Status, Span | None]:
    # What was read or heard is often told in the next sentence.
    opening = text.sentences[max(text.sentence_number(place.start) - (tagged == "hearsay"), 0)].start
    start = max(opening, place.start - _REACH)
    stop = min(text.sentence_at(place[-1]).stop, place.stop + _REACH)
    spelt = {at: marks[at] if at in marks else _spelling(text, at) for at in range(start, stop)} | {place.start: "§ "}
    asides = _pattern(cues.aside).finditer("".join(spelt.values()))
    spelt |= {at: "" for aside in asides for at in _tokens_at(spelt, *aside.span())}
    sentence = "".join(spelt.values())
    verdict = _by_rule(sentence, cues, _reaches_over_comma(text, place)) if use_rules else None
    if not verdict and tagged != "affirmed" and not _is_cancelled(sentence, cues, tagged):
        verdict = tagged, 0, len(sentence)
    if verdict and (cue := _nearest_cue(sentence, cues, *verdict)):
        tokens = _tokens_at(spelt, *cue)
        return verdict[0], (text.starts[min(tokens)], text.ends[max(tokens)])
    return "affirmed", None


def _negation_inside(text: Text, mention: Mention, place: range, use_rules: bool) -> Span | None:
    """ "Голова не кружилась" is dizziness only without its "не", while "не могу уснуть" is insomnia with it."""
    negations = [at for at in place if text.words[at].form in NEGATIONS or text.words[at].form.endswith("n't")]
    if len(negations) != 1 or (mention.codes and mention.status != "denied"):
        return None
    rest = " ".join(text.tokens[at].text for at in place if at not in negations)
    is_denied = mention.status == "denied" or (use_rules and any(code.score == 1 for code in finding_codes(rest)))
    return (text.starts[negations[0]], text.ends[negations[0]]) if is_denied else None


def _spelling(text: Text, at: int) -> str:
    form = text.words[at].form.strip("§¤")
    return form and form + " "


def _reaches_over_comma(text: Text, place: range) -> bool:
    """A denial reaches back over a comma only to a genitive: "сыпи, зуда не было", but "сыпь, зуда не было"."""
    return text.language != "ru" or text.words[place.start].inflection in ("gent", "gen2")


def _by_rule(sentence: str, cues: Cues, reaches_over_comma: bool) -> _Verdict | None:
    for status, rule in cues.rules.items():
        scope = sentence if reaches_over_comma or status != "denied" else re.sub("§ , .*", "§ ", sentence)
        if not (found := _pattern(rule).search(scope)) or _is_cancelled(sentence, cues, status):
            continue
        if status == "hearsay" and _pattern(cues.own_experience).search(sentence, found.start()):
            continue
        return status, found.start(), sentence.find(" ", found.end() - 1) + 1
    return None


def _is_cancelled(sentence: str, cues: Cues, status: Status) -> bool:
    return bool(_pattern(cues.still_there if status == "denied" else cues.came_true).search(sentence))


def _nearest_cue(sentence: str, cues: Cues, status: Status, start: int, end: int) -> Span | None:
    finding = sentence.index("§")
    found = (cue.span() for cue in _pattern(rf"(?<!\S)(?:{cues.words[status]})(?= )").finditer(sentence, start, end))
    return min(found, key=lambda cue: max(cue[0] - finding, finding - cue[1]), default=None)


def _tokens_at(spelt: Mapping[int, str], start: int, end: int) -> Collection[int]:
    """The tokens whose spelling begins among these characters of the sentence."""
    tokens, offset = [], 0
    for at, spelling in spelt.items():
        if spelling and start <= offset < end:
            tokens.append(at)
        offset += len(spelling)
    return tokens
