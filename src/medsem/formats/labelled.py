"""Building, joining and cutting labelled texts, whatever file they came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from medsem.records import STATUSES, LabelledText, Mention, Relation, Span, Status, mention_at


def checked_mention(text: str, label: str, ranges: Iterable[Span], quoted: str = "") -> Mention:
    """`quoted` is the file's own copy of the words, by which shifted offsets are noticed."""
    spans = tuple(sorted((_offset(start), _offset(end)) for start, end in ranges))
    if not spans or not all(0 <= start < end <= len(text) for start, end in spans):
        raise ValueError(f"the ranges {list(spans)} of {label} are not inside the text of {len(text)} characters")
    if not isinstance(label, str) or not label:
        raise ValueError(f"the label {label!r} is not a name")
    if not (mention := mention_at(text, label, spans)).text.strip():
        raise ValueError(f"the ranges {list(spans)} of {label} hold no word")
    if quoted and sorted(quoted.split()) != sorted(mention.text.split()):
        raise ValueError(f"it quotes {quoted!r}, but the text there is {mention.text!r}")
    return mention


def _offset(given: object) -> int:
    if not re.fullmatch(r"\d+(\.0)?", str(given)):
        raise ValueError(f"the offset {given!r} is not a whole number")
    return int(str(given).removesuffix(".0"))


def checked_status(status: object) -> Status:
    if (known := str(status).strip().lower()) not in STATUSES:
        raise ValueError(f"the status {status!r} is not one of {', '.join(STATUSES)}")
    return known


def labelled_text(name: str, text: str, mentions: Sequence[Mention], links: Iterable[Relation] = ()) -> LabelledText:
    """Puts the mentions in the text's order. `links` count them as given."""
    order = sorted(range(len(mentions)), key=lambda number: mentions[number].spans)
    return with_mentions(LabelledText(name, text, tuple(mentions), relations=tuple(links)), order)


def with_mentions(text: LabelledText, kept: Sequence[int]) -> LabelledText:
    """Only the mentions of these numbers, in this order, and the relations between them."""
    new = {old: number for number, old in enumerate(kept)}
    links = (r for r in text.relations if r.source in new and r.target in new)
    return replace(
        text,
        mentions=tuple(text.mentions[number] for number in kept),
        relations=tuple(Relation(link.label, new[link.source], new[link.target]) for link in links),
    )


def from_bio(name: str, tokens: Sequence[str], tags: Sequence[str]) -> LabelledText:
    """The tokens are joined by spaces. BIO, BIOES and BILOU tags are all read."""
    if len(tokens) != len(tags):
        raise ValueError(f"there are {len(tokens)} tokens but {len(tags)} tags")
    found: list[tuple[str, int, int]] = []
    starts = accumulate((len(token) + 1 for token in tokens), initial=0)
    for token, start, tag, before in zip(tokens, starts, tags, ["O", *tags], strict=False):
        check_tag(tag)
        if tag != "O":
            continues = tag[0] in "IEL" and before[0] in "BI" and before[2:] == tag[2:]
            found.append((tag[2:], found.pop()[1] if continues else start, start + len(token)))
    text = " ".join(tokens)
    return labelled_text(name, text, [checked_mention(text, label, [(start, end)]) for label, start, end in found])


def check_tag(tag: str) -> None:
    if tag != "O" and (tag[:2] not in ("B-", "I-", "E-", "S-", "L-", "U-") or not tag[2:]):
        raise ValueError(f"the tag {tag!r} is not O, B-label or I-label")


def joined(parts: Sequence[LabelledText]) -> LabelledText:
    """Sentences as one review, with a space between them."""
    if len(parts) == 1:
        return parts[0]
    placed = list(zip(parts, accumulate((len(part.text) + 1 for part in parts), initial=0), strict=False))
    return LabelledText(
        parts[0].id,
        " ".join(part.text for part in parts),
        tuple(_shifted(mention, start) for part, start in placed for mention in part.mentions),
        tuple((start, start + len(part.text)) for part, start in placed),
    )


def sentences_of(review: LabelledText) -> list[LabelledText]:
    """The corpus's own sentences as separate texts, or the whole review where it marks none."""
    return [
        LabelledText(
            review.id,
            review.text[start:end],
            tuple(_shifted(mention, -start) for mention in review.mentions if start <= mention.start < end),
        )
        for start, end in review.sentences
    ] or [review]


def _shifted(mention: Mention, by: int) -> Mention:
    return replace(mention, spans=tuple((start + by, end + by) for start, end in mention.spans))
