"""Methods A and B beside a plain CRF, all trained on RuMedNER's own labels alone, and scored on whole reviews.

python -m benchmarks.methods DATA WORK
"""

import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import pycrfsuite

import medsem
from medsem.formats.corpora import read_corpus, write_corpus
from medsem.grammar.text import Text, read_text
from medsem.learning.overlap import without_copies
from medsem.records import LabelledText, Mention, mention_at
from medsem.reviews.evaluation import Compared, scores
from medsem.reviews.features import word_features
from medsem.reviews.tags import WordMention, from_tags, may_follow, to_tags

_A, _B = {"method": "a", "epochs": 20}, {"method": "b", "epochs": 10}
METHODS = {
    "A": _A,
    "A, contextual vectors": _A | {"contextual": True},
    "A, balanced by ADR": _A | {"balance_adr": True},
    "B, no features, one output per label": _B | {"features": "", "output_per_label": True},
    "B": _B,
    "B, recurrent": _B | {"recurrent": True},
    "B, balanced by ADR": _B | {"balance_adr": True},
}


def crf_features(text: Text) -> list[list[str]]:
    """A word's form, lemma, affixes, part of speech and shape, and the lemmas of two neighbours on each side."""
    return [
        [
            *("bias", word.form, f"start={word.form[:3]}", f"start={word.form[:5]}"),
            *word_features(token.text, word, ("lemma", "pos", "shape"), {}),
            *(f"{n}:{text.words[at + n].lemmas[0]}" for n in (-2, -1, 1, 2) if 0 <= at + n < len(text.words)),
        ]
        for at, (token, word) in enumerate(zip(text.tokens, text.words, strict=True))
    ]


def train_crf(corpus: Sequence[LabelledText], path: Path) -> Any:
    trainer = pycrfsuite.Trainer(params={"c1": 0.1, "c2": 0.02, "max_iterations": 100}, verbose=False)
    for review in corpus:
        text = read_text(review.text)
        gold = [WordMention(m.label, tuple(text.covering((m.start, m.end)))) for m in review.mentions]
        trainer.append(crf_features(text), to_tags(gold, len(text.tokens)))
    trainer.train(str(path))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return tagger


def crf_mentions(tagger: Any, source: str) -> list[Mention]:
    text = read_text(source)
    tags = ["O", *tagger.tag(crf_features(text))]
    # Nothing forbids this CRF to open a mention with an inside tag.
    tags = [tag if may_follow(before, tag) else f"B{tag[1:]}" for before, tag in pairwise(tags)]
    return [mention_at(source, label, ((text.starts[at[0]], text.ends[at[-1]]),)) for label, at in from_tags(tags)]


def show(name: str, dev: dict[str, Any], test: dict[str, Any]) -> None:
    low, high = test["f1_interval"]
    reactions = test["labels"]["ADR"]["f1"]
    print(f"| {name} | {dev['f1']:.1f} | {test['f1']:.1f} ({low} to {high}) | {reactions:.1f} |", flush=True)


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:])
    work.mkdir(parents=True, exist_ok=True)
    scored = [data / f"rumedner/{part}_v1.jsonl" for part in ("dev", "test")]
    held_out = [text for path in (*scored, data / "rdrs/reviews.json") for text in read_corpus(path)]
    train = without_copies(read_corpus(data / "rumedner/train_v1.jsonl"), held_out)
    write_corpus(train, corpus := work / "train.jsonl")
    crf = train_crf(train, work / "crfsuite")
    show("CRF", *(scores([[Compared(t, crf_mentions(crf, t.text))] for t in read_corpus(path)]) for path in scored))
    for name, settings in METHODS.items():
        if not (model := work / name).exists():
            medsem.reviews.train(corpus, output=model, checkpoints=work / "checkpoints", **settings)
        show(name, *(medsem.reviews.evaluate(path, model=model) for path in scored))
