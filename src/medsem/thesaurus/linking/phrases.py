"""What the starter vocabulary makes of a phrase, worked out once for all the systems that it is linked to."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from medsem.grammar.tokens import tokenize
from medsem.thesaurus.cells import matches_in_cell
from medsem.thesaurus.concepts import Match
from medsem.thesaurus.drugs import is_ordinary
from medsem.thesaurus.keys import words_of
from medsem.thesaurus.matchers import starter_matchers

_DENIAL = re.compile(
    r"^(никак\w+|нет|не было|без|отсутствие|no more|no|without|denies|(did|do|does) ?n[o ]t (have|get)|never had) "
    r"| (нет|не было|отсутству\w+|free)$"
)
_NORMAL = re.compile(r"(?<!не )\b(в норме|нормальн\w+)$|^(нормальн\w+|normal) | (is|was) (normal|fine)$")


class Phrase(NamedTuple):
    """`is_whole` says that the `matches` leave nothing to guess. `denied` are concepts that it names only to deny."""

    text: str
    words: Sequence[str]
    context: str = ""
    matches: Sequence[Match] = ()
    is_whole: bool = False
    denied: Collection[str] = ()
    is_drug: bool = False


def read_phrase(text: str, context: str = "") -> Phrase:
    finding, drugs = finding_phrase(text, context), starter_matchers().drugs
    words = finding.words
    if (not finding.is_whole or finding.denied) and _is_denial(" ".join(words)):
        return Phrase(text, words, context, denied=starter_matchers().thesaurus.concepts)
    if len(words) > 2 and (finding.is_whole or not any(map(drugs.may_open_name, words))):
        return finding
    if not (matches := matches_in_cell(drugs, text)):
        return finding
    first = matches[0]
    # "Кандид" is a drug only as written; "аллергия на пенициллин" is a finding, and "Нурофен от боли" a drug.
    if finding.is_whole:
        is_drug = first.score > finding.matches[0].score or list(words) in map(words_of, first.concept.terms)
    else:
        is_plain_word = first.start > 0 and is_ordinary(text[first.start : first.end], drugs.look_alikes)
        is_drug = not is_plain_word and not any(match.start < first.start for match in finding.matches)
    return Phrase(text, words, context, matches, is_whole=True, is_drug=True) if is_drug else finding


def _is_denial(words: str) -> bool:
    """In a review, the status rules decide this from the whole sentence."""
    rest = _DENIAL.sub("", words)
    return bool(_NORMAL.search(words)) or (rest != words and starter_matchers().findings.read(tokenize(rest)).is_whole)


def drug_phrase(text: str, matches: Sequence[Match]) -> Phrase:
    return Phrase(text, words_of(text), "", matches, bool(matches), is_drug=True)


def finding_phrase(text: str, context: str = "") -> Phrase:
    findings = starter_matchers().findings
    found = findings.read(tokenize(text))
    if context and (start := context.lower().find(text.lower())) >= 0:
        narrower = findings.narrowed(found.matches, tokenize(context), (start, start + len(text)))
        found = found._replace(matches=[narrower], is_whole=True) if narrower else found
    return Phrase(text, words_of(text), context, found.matches, found.is_whole, found.denied)
