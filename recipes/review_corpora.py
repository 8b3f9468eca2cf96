"""The corpus files that the bundled review models are trained and scored on. They hold the corpora's texts."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from medsem.formats.corpora import read_corpus, write_corpus
from medsem.formats.labelled import labelled_text
from medsem.models.folder import open_model
from medsem.records import LabelledText
from medsem.reviews.storage import TASK, load_tagger
from medsem.reviews.streams import batches_of
from recipes import review_texts as texts
from recipes.invented_reviews import invented_reviews
from recipes.model_labels import model_labelled, model_written
from recipes.silver_labels import reconciled

_TEMPLATE_TEXTS = 1200


def write_corpora(data: Path, teacher: Path, work: Path) -> list[Path]:
    """Returns the training files, with those of the scheme that annotates first."""
    rumedner = texts.rumedner(data, "train")
    psytar, webmd = texts.psytar(data), model_labelled("webmd", texts.webmd(data))
    russian = {
        "ru_review_sentences": model_labelled("ru_review_sentences", texts.review_sentences(data)),
        "ruadrect": model_labelled("ruadrect", texts.reaction_tweets(data)),
        "written-ru": model_written("ru"),
    }
    templates = list(invented_reviews(_TEMPLATE_TEXTS))
    training = {
        "rumedner.model-labels": model_labelled("rumedner", rumedner),
        **{f"{name}.model-labels": corpus for name, corpus in russian.items()},
        "psytar.model-labels": model_labelled("psytar", psytar),
        "webmd.model-labels": [text for text in webmd if not is_dev(text)],
        "written-en.model-labels": model_written("en"),
        "templates": templates,
        "rumedner.corpus-labels": rumedner,
        **{
            f"{name}.silver-labels": _silver(corpus, teacher, work / f"{name}.taught.jsonl")
            for name, corpus in russian.items()
        },
        "templates.silver-labels": [reconciled(text, ()) for text in templates],
        "psytar.corpus-labels": psytar,
    }
    scored = {
        "dev-ru.model-labels": model_labelled("rumedner", texts.rumedner(data, "dev")),
        "dev-en.model-labels": list(filter(is_dev, webmd)),
        "psytar-dev": texts.psytar(data, ("dev",)),
        "psytar-test": texts.psytar(data, ("test",)),
        "rdrs-15": read_corpus(data / "rdrs/reviews.json")[10:],
    }
    for name, corpus in (training | scored).items():
        write_corpus(corpus, work / f"{name}.jsonl")
    return [work / f"{name}.jsonl" for name in training]


def is_dev(text: LabelledText) -> bool:
    return zlib.crc32(text.id.encode()) % 7 == 0


def _silver(corpus: Sequence[LabelledText], teacher: Path, kept: Path) -> list[LabelledText]:
    if not kept.exists():
        tagger = load_tagger(open_model(teacher, TASK))
        found = (mentions for batch in batches_of(corpus) for mentions in tagger.tag([text.text for text in batch]))
        write_corpus([labelled_text(text.id, text.text, own) for text, own in zip(corpus, found, strict=True)], kept)
    return [reconciled(text, taught.mentions) for text, taught in zip(corpus, read_corpus(kept), strict=True)]
