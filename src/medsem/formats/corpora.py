"""Labelled corpora: brat, CoNLL, RuMedNER, RuDReC, RDRS, and the JSON Lines that `medsem annotate` writes."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from medsem.errors import InputError
from medsem.formats.brat import read_brat, write_brat
from medsem.formats.conll import read_conll
from medsem.formats.files import kind_of, replacing
from medsem.formats.labelled import checked_mention, checked_status, from_bio, joined, labelled_text
from medsem.formats.tables import json_items
from medsem.records import SOURCE, Annotation, Code, LabelledText, Mention, Quantity, Relation

_LAYOUTS = "Each item needs `tokens` and `ner_tags`, or `text` and `mentions` (with `label` and `spans`)."
_CONLL = (".conll", ".txt", ".tsv", ".bio", ".iob")


def read_corpus(path: Path) -> list[LabelledText]:
    """One text a review: the sentences of a corpus that lists them apart are joined by spaces."""
    if path.is_dir() or kind_of(path) == ".ann":
        texts, remedy = read_brat(path), "A folder is read as brat: a .txt and an .ann file for each text."
    elif kind_of(path) in _CONLL:
        texts, remedy = read_conll(path), "Write a token and its tag on each line."
    else:
        texts, remedy = _read_json(path), _LAYOUTS
    if not texts:
        raise InputError(f"{path} holds no texts. {remedy}")
    return texts


def write_corpus(texts: Sequence[LabelledText], path: Path) -> None:
    """JSON Lines if the name ends in .jsonl, or else a brat folder."""
    if path.suffix.lower() != ".jsonl":
        write_brat(texts, path)
        return
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as stream:
        for text in texts:
            item = Annotation(text.id, text.text, "", text.mentions, text.relations).to_json()
            del item["language"], item["drugs"]
            print(
                json.dumps(item | ({"sentences": text.sentences} if text.sentences else {}), ensure_ascii=False),
                file=stream,
            )


def _read_json(path: Path) -> list[LabelledText]:
    reviews: defaultdict[str, list[LabelledText]] = defaultdict(list)
    for number, item in json_items(path):
        if not item:
            continue
        try:
            if isinstance(item, str):
                raise TypeError(item)
            if not isinstance(item.get("text", ""), str):
                raise TypeError(f"the text {item['text']!r} is not a string")
            review, part = _read_item(item, str(number))
            # JSON can spell half an emoji, which is no text.
            part.text.encode()
        except KeyError as error:
            raise InputError(f"{path}, row {number}: {error} is missing. {_LAYOUTS}") from None
        except (TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{path}, row {number}: {error}. {_LAYOUTS}") from None
        reviews[review].append(part)
    return [joined(parts) for parts in reviews.values()]


def _read_item(item: dict[str, Any], number: str) -> tuple[str, LabelledText]:
    """Returns the key that the sentences of one review share, and the item."""
    if "tokens" in item:
        review = str(item.get("idx", number)).rpartition("_")[0] or number
        return review, from_bio(
            review if "idx" in item else str(item.get("id", review)), item["tokens"], item["ner_tags"]
        )
    if "file_name" in item:
        found = [checked_mention(item["text"], e["entity_type"], [(e["start"], e["end"])]) for e in item["entities"]]
        return str(item["file_name"]), labelled_text(str(item["file_name"]), item["text"], found)
    return number, _read_rdrs(item) if "text_id" in item else _read_own(item, number)


def _read_rdrs(item: dict[str, Any]) -> LabelledText:
    def mention(entity: dict[str, Any]) -> Mention:
        label = entity.get("MedType") or entity.get("DisType") or entity["MedEntityType"]
        spans = [(span["begin"], span["end"]) for span in entity["spans"]]
        found = checked_mention(item["text"], SOURCE if label == "SourceInfodrug" else label, spans)
        return replace(found, attributes={"MedFrom": entity["MedFrom"]} if entity.get("MedFrom") else {})

    entities = item["entities"]
    mentions = [mention(entity) for entity in (entities.values() if isinstance(entities, dict) else entities)]
    links = []
    for pair in item.get("relations", ()):
        if int(pair["relation_class"]):
            first, second = mention(pair["first_entity"]), mention(pair["second_entity"])
            links.append(Relation(f"{first.label}-{second.label}", mentions.index(first), mentions.index(second)))
    return labelled_text(str(item["text_id"]), item["text"], mentions, links)


def _read_own(item: dict[str, Any], number: str) -> LabelledText:
    text = item["text"]
    mentions = [_own_mention(text, fields) for fields in item["mentions"]]
    numbers = {fields.get("id", position): position for position, fields in enumerate(item["mentions"])}
    links = []
    for link in item.get("relations", ()):
        if link["from"] not in numbers or link["to"] not in numbers:
            raise ValueError(f"the relation from {link['from']} to {link['to']} names a mention that is not there")
        links.append(Relation(str(link["label"]), numbers[link["from"]], numbers[link["to"]]))
    sentences = tuple(checked_mention(text, "a sentence", [span]).spans[0] for span in item.get("sentences", ()))
    return replace(labelled_text(str(item.get("id", number)), text, mentions, links), sentences=sentences)


def _own_mention(text: str, fields: dict[str, Any]) -> Mention:
    codes = (Code(c["system"], c["code"], c.get("name", ""), c.get("score", 1.0)) for c in fields.get("codes", ()))
    attributes = {name: str(value) for name, value in fields.get("attributes", {}).items()}
    return replace(
        checked_mention(text, fields["label"], fields["spans"], fields.get("text", "")),
        score=float(fields.get("score", 1.0)),
        status=checked_status(attributes.pop("status", fields.get("status", "affirmed"))),
        codes=tuple(codes),
        cue=checked_mention(text, "a cue", [fields["cue"]["span"]]).spans[0] if "cue" in fields else None,
        attributes=attributes,
        value=Quantity(**fields["value"]) if "value" in fields else None,
    )
