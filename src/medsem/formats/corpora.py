"""Labelled corpora: RuMedNER, RuDReC, RDRS, and the JSON Lines that `medsem annotate` writes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from medsem.errors import InputError
from medsem.formats.tables import json_items
from medsem.records import LabelledText, Mention, Span, mention_at

_LAYOUTS = "Each item needs `tokens` and `ner_tags`, or `text` and `mentions` (with `label` and `spans`)."


def read_corpus(path: Path) -> list[LabelledText]:
    """One text a review: the sentences of a corpus that lists them apart are joined by spaces."""
    reviews: defaultdict[str, list[LabelledText]] = defaultdict(list)
    for number, item in json_items(path):
        if not item:
            continue
        try:
            if isinstance(item, str):
                raise TypeError(item)
            review, part = _read_item(item, str(number))
        except KeyError as error:
            raise InputError(f"{path}, row {number}: {error} is missing. {_LAYOUTS}") from None
        except (TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{path}, row {number}: {error}. {_LAYOUTS}") from None
        reviews[review].append(part)
    if not reviews:
        raise InputError(f"{path} holds no texts. {_LAYOUTS}")
    return [parts[0] if len(parts) == 1 else _join(parts) for parts in reviews.values()]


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


def _read_item(item: dict[str, Any], number: str) -> tuple[str, LabelledText]:
    """Returns the key that the sentences of one review share, and the item."""
    if "tokens" in item:
        review = str(item.get("idx", number)).rpartition("_")[0] or number
        return review, _labelled(review, " ".join(item["tokens"]), _bio_mentions(item["tokens"], item["ner_tags"]))
    if "file_name" in item:
        found = [(entity["entity_type"], [(entity["start"], entity["end"])]) for entity in item["entities"]]
        return item["file_name"], _labelled(item["file_name"], item["text"], found)
    if "text_id" in item:
        found = [
            (
                entity.get("MedType") or entity.get("DisType") or entity["MedEntityType"],
                [(span["begin"], span["end"]) for span in entity["spans"]],
            )
            for entity in item["entities"].values()
        ]
        return number, _labelled(item["text_id"], item["text"], found)
    found = [(mention["label"], mention["spans"]) for mention in item["mentions"]]
    return number, _labelled(str(item.get("id", number)), item["text"], found)


def _labelled(name: str, text: str, found: Iterable[tuple[str, Iterable[Span]]]) -> LabelledText:
    mentions = []
    for label, ranges in found:
        spans = tuple(sorted((start, end) for start, end in ranges))
        if not spans or not all(0 <= start < end <= len(text) for start, end in spans):
            raise ValueError(f"the ranges {list(spans)} of {label} are not inside the text of {len(text)} characters")
        mentions.append(mention_at(text, label, spans))
    return LabelledText(name, text, tuple(sorted(mentions, key=lambda mention: mention.spans)))


def _bio_mentions(tokens: list[str], tags: list[str]) -> list[tuple[str, list[Span]]]:
    if len(tokens) != len(tags):
        raise ValueError(f"there are {len(tokens)} tokens but {len(tags)} tags")
    found: list[tuple[str, list[Span]]] = []
    starts = accumulate((len(token) + 1 for token in tokens), initial=0)
    for token, start, tag, before in zip(tokens, starts, tags, ["O", *tags], strict=False):
        if tag == "O":
            continue
        if tag[:2] not in ("B-", "I-"):
            raise ValueError(f"the tag {tag!r} is not O, B-label or I-label")
        continues = tag[0] == "I" and before[2:] == tag[2:]
        found.append((tag[2:], [(found.pop()[1][0][0] if continues else start, start + len(token))]))
    return found


def _join(parts: list[LabelledText]) -> LabelledText:
    placed = list(zip(parts, accumulate((len(part.text) + 1 for part in parts), initial=0), strict=False))
    return LabelledText(
        parts[0].id,
        " ".join(part.text for part in parts),
        tuple(_shifted(mention, start) for part, start in placed for mention in part.mentions),
        tuple((start, start + len(part.text)) for part, start in placed),
    )


def _shifted(mention: Mention, by: int) -> Mention:
    return replace(mention, spans=tuple((start + by, end + by) for start, end in mention.spans))
