"""What a labelled corpus holds."""

from collections.abc import Sequence
from typing import Any

from medsem.grammar.text import Text, read_text
from medsem.records import LabelledText, Mention
from medsem.reviews.evaluation import labels_of


def corpus_stats(corpus: Sequence[LabelledText]) -> dict[str, Any]:
    """Words leave out signs. Types are lemmas, and saturation is mentions for each word of the corpus."""
    texts = [read_text(review.text) for review in corpus]
    lemmas = [lemma for text in texts for lemma in _lemmas(text, range(len(text.words)))]
    labels = {}
    for label in sorted(labels_of(corpus)):
        found = [[mention for mention in review.mentions if mention.label == label] for review in corpus]
        own = [
            lemma
            for text, mentions in zip(texts, found, strict=True)
            for lemma in _lemmas(text, _words(text, mentions))
        ]
        labels[label] = {
            **_counts(sum(map(bool, found)), sum(map(len, found)), own, len(lemmas)),
            "several_ranges": sum(len(mention.spans) > 1 for mentions in found for mention in mentions),
        }
    mentions = sum(len(review.mentions) for review in corpus)
    relations = sum(len(review.relations) for review in corpus)
    return {**_counts(len(corpus), mentions, lemmas, len(lemmas)), "relations": relations, "labels": labels}


def _counts(reviews: int, mentions: int, lemmas: Sequence[str], all_words: int) -> dict[str, float]:
    return {
        "mentions": mentions,
        "words": len(lemmas),
        "reviews": reviews,
        "type_token_ratio": round(len(set(lemmas)) / max(len(lemmas), 1), 4),
        "saturation": round(mentions / max(all_words, 1), 6),
    }


def _words(text: Text, mentions: Sequence[Mention]) -> list[int]:
    """A word that two mentions share counts once."""
    return sorted({at for mention in mentions for span in mention.spans for at in text.covering(span)})


def _lemmas(text: Text, positions: Sequence[int]) -> list[str]:
    return [text.words[at].lemmas[0] for at in positions if text.words[at].form[0].isalnum()]
