"""The model labels in `labels/`, put back on their texts.

A line has a text's `corpus`, `id` and `text_hash` or, for a model-written review, its `text`. Each of its `mentions` is
[label, ranges, numbers of the drugs it belongs to] and perhaps its status and attributes. docs/labels.md is the guide.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from medsem.records import DISEASE, INDICATION, REACTION, LabelledText, Relation, mention_at, text_hash
from medsem.reviews.relations import RELATIONS

LABELS = Path(__file__).with_name("labels")


def model_labelled(corpus: str, texts: Sequence[LabelledText]) -> list[LabelledText]:
    by_hash = {item["text_hash"]: item for item in _items(corpus)}
    if changed := [text.id for text in texts if text_hash(text.text) not in by_hash]:
        raise SystemExit(f"These texts of {corpus} differ from those that were labelled: {', '.join(changed[:5])}")
    return [_labelled(text, by_hash[text_hash(text.text)]["mentions"]) for text in texts]


def model_written(language: str) -> list[LabelledText]:
    items = enumerate(_items(f"written-{language}"), 1)
    return [_labelled(LabelledText(f"{language}-{number}", item["text"]), item["mentions"]) for number, item in items]


def _items(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (LABELS / f"{name}.jsonl").read_text("utf-8").splitlines()]


def _labelled(text: LabelledText, entries: list[list[Any]]) -> LabelledText:
    # Other labels have several ranges too seldom to learn, and each kind of tag slows decoding.
    entries = [
        [label, part, *rest]
        for label, spans, *rest in entries
        for part in ([spans] if label in (REACTION, DISEASE, INDICATION) else [[span] for span in spans])
    ]
    entries.sort(key=lambda entry: entry[1])
    mentions = []
    for label, spans, _, *more in entries:
        attributes = dict(*more)
        mention = mention_at(text.text, label, tuple(map(tuple, spans)))
        mentions.append(replace(mention, status=attributes.pop("status", "affirmed"), attributes=attributes))
    relations = (
        Relation(RELATIONS[one[0], other[0]], source, target)
        for (source, one), (target, other) in product(enumerate(entries), repeat=2)
        if (one[0], other[0]) in RELATIONS and set(one[2]) & set(other[2])
    )
    return replace(text, mentions=tuple(mentions), relations=tuple(relations))
