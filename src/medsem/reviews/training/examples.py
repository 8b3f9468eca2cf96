"""Labelled texts as tagged words, and an epoch's batches of them."""

import logging
import random
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from medsem.grammar.text import Text, read_text
from medsem.records import DRUG, LabelledText, Mention
from medsem.reviews.inputs import EncodedWord, WordEncoder, padded_length, windows
from medsem.reviews.tagger import STATUS, Attribute, Head, Heads, Layer
from medsem.reviews.tags import OUTSIDE, WordMention, from_tags, plan_layers, to_tags
from medsem.reviews.training.crf import UNKNOWN
from medsem.reviews.training.swapping import other_name

log = logging.getLogger(__name__)
_BATCH_SUBWORDS = 640
# The tagger meets single sentences and whole reviews, so it trains on both and on what lies between.
_SENTENCES_TOGETHER = (1, 2, 3, 5, 100, 100)
# An attribute with more values than this is a code or a comment, not a choice.
_MOST_VALUES = 12

_Gold = list[tuple[WordMention, Mention]]


class Example(NamedTuple):
    """`tags` has a row for each layer of every head, and `values` for each attribute; both have a column a word."""

    words: Sequence[EncodedWord]
    tags: NDArray[np.int64]
    values: NDArray[np.int64]
    # The words that start sentences, and the drug names of one word.
    cuts: Sequence[int] = ()
    names: Sequence[tuple[int, str]] = ()

    def part(self, start: int, end: int) -> "Example":
        return Example(self.words[start:end], self.tags[:, start:end], self.values[:, start:end])


def make_examples(
    corpora: Mapping[str, Sequence[LabelledText]], encoder: WordEncoder, output_per_label: bool = False
) -> tuple[Heads, list[Example]]:
    """Lays out a head for each scheme, with just the tags that it uses. A text in several schemes is one example."""
    heads, offset = {}, 0
    read = {one.text: read_text(one.text) for corpus in corpora.values() for one in corpus}
    # By text and its copy's number within the scheme, then by the output's offset.
    rows: defaultdict[tuple[str, int], dict[int, list[int]]] = defaultdict(dict)
    names: defaultdict[str, set[int]] = defaultdict(set)
    for scheme, corpus in corpora.items():
        texts = [read[one.text] for one in corpus]
        gold = [_word_mentions(one, text) for one, text in zip(corpus, texts, strict=True)]
        layers = _layers(scheme, texts, gold, offset, output_per_label)
        attributes = _attributes(texts, gold, max(layer.columns.stop for layer, _ in layers))
        outputs: list[tuple[Layer | Attribute, list[list[int]]]] = [*layers, *attributes]
        offset = outputs[-1][0].columns.stop
        languages = Counter(text.language for text in texts)
        heads[scheme] = Head(
            [layer for layer, _ in layers],
            [attribute for attribute, _ in attributes],
            sorted(language for language, count in languages.items() if 10 * count >= len(texts)),
        )
        copies: Counter[str] = Counter()
        for number, one in enumerate(corpus):
            copies[one.text] += 1
            rows[one.text, copies[one.text]] |= {output.offset: own[number] for output, own in outputs}
            names[one.text] |= {m.words[0] for m, _ in gold[number] if m.label == DRUG and len(m.words) == 1}
    sentences = {one.text: one.sentences for corpus in corpora.values() for one in corpus if one.sentences}
    return heads, [
        _example(read[text], heads, own, encoder, [start for start, _ in sentences.get(text, ())], names[text])
        for (text, _), own in rows.items()
        if read[text].tokens
    ]


def epoch_batches(
    examples: Sequence[Example], encoder: WordEncoder, swap_names: float, chance: random.Random
) -> list[list[Example]]:
    """Each batch has texts of much the same length."""
    examples = [_swapped(one, encoder, chance) if chance.random() < swap_names else one for one in examples]
    parts = [part for example in examples for part in _random_parts(example, encoder.layout.window, chance)]
    sized = sorted((padded_length(part.words), chance.random(), number) for number, part in enumerate(parts))
    batches: list[list[Example]] = []
    most = _BATCH_SUBWORDS * (1 if encoder.layout.has_transformer else 2)
    for length, _, number in sized:
        if batches and (len(batches[-1]) + 1) * length <= most:
            batches[-1].append(parts[number])
        else:
            batches.append([parts[number]])
    chance.shuffle(batches)
    return batches


def _layers(
    scheme: str, texts: Sequence[Text], gold: Sequence[_Gold], offset: int, output_per_label: bool
) -> list[tuple[Layer, list[list[int]]]]:
    mentions = [[mention for mention, _ in own] for own in gold]
    plan = plan_layers(mentions)
    layers, kept = [], 0
    for labels in [[label] for layer in plan for label in layer] if output_per_label else plan:
        tagged = [
            to_tags([mention for mention in own if mention.label in labels], len(text.tokens))
            for own, text in zip(mentions, texts, strict=True)
        ]
        layer = Layer(offset, [OUTSIDE, *sorted({tag for tags in tagged for tag in tags} - {OUTSIDE})])
        numbers = {tag: number for number, tag in enumerate(layer.tags)}
        layers.append((layer, [[numbers[tag] for tag in tags] for tags in tagged]))
        offset = layer.columns.stop
        kept += sum(len(set(from_tags(tags)) & set(own)) for tags, own in zip(tagged, mentions, strict=True))
    if lost := sum(map(len, mentions)) - kept:
        log.warning("%d mentions of %s are repeated or nested in a way that tags cannot express", lost, scheme)
    return layers


def _attributes(texts: Sequence[Text], gold: Sequence[_Gold], offset: int) -> list[tuple[Attribute, list[list[int]]]]:
    seen = {(name, value, m.label) for own in gold for _, m in own for name, value in _choices(m).items()}
    attributes = []
    for name in sorted({name for name, _, _ in seen}):
        values, labels = (sorted({entry[field] for entry in seen if entry[0] == name}) for field in (1, 2))
        if len(values) > _MOST_VALUES:
            log.warning("The attribute %s has more than %d values, and is not learnt", name, _MOST_VALUES)
            continue
        attribute = Attribute(name, offset, ["", *values], labels)
        targets = [[UNKNOWN] * len(text.tokens) for text in texts]
        for row, own in zip(targets, gold, strict=True):
            for (label, words), mention in own:
                for word in words if label in labels else ():
                    row[word] = attribute.values.index(_choices(mention).get(name, ""))
        attributes.append((attribute, targets))
        offset = attribute.columns.stop
    return attributes


def _choices(mention: Mention) -> Mapping[str, str]:
    return mention.attributes if mention.status == "affirmed" else {**mention.attributes, STATUS: mention.status}


def _example(
    text: Text, heads: Heads, rows: Mapping[int, list[int]], encoder: WordEncoder, starts: list[int], names: set[int]
) -> Example:
    def table(outputs: Sequence[Layer | Attribute]) -> NDArray[np.int64]:
        unknown = [UNKNOWN] * len(text.tokens)
        return np.array([rows.get(output.offset, unknown) for output in outputs], np.int64).reshape(-1, len(unknown))

    tags = table([layer for head in heads.values() for layer in head.layers])
    cuts = [bisect_left(text.tokens, start, key=lambda token: token.start) for start in starts]
    return Example(
        [encoder.encode(token.text) for token in text.tokens],
        tags,
        table([attribute for head in heads.values() for attribute in head.attributes]),
        [cut for cut in cuts or [part.start for part in text.sentences] if cut == 0 or tags[:, cut - 1].max() <= 0],
        [(at, text.tokens[at].text) for at in sorted(names)],
    )


def _swapped(example: Example, encoder: WordEncoder, chance: random.Random) -> Example:
    """Other drugs in the same sentences, so that a name is known by its place too."""
    words, values = list(example.words), example.values.copy()
    for at, name in example.names:
        words[at], values[:, at] = encoder.encode(other_name(name, chance)), UNKNOWN
    return example._replace(words=words, values=values)


def _random_parts(example: Example, size: int, chance: random.Random) -> Iterator[Example]:
    cuts, is_tagged = example.cuts[:: chance.choice(_SENTENCES_TOGETHER)], example.tags.max(axis=0) > 0
    for start, end in zip(cuts, [*cuts[1:], len(example.words)], strict=False):
        for window in windows(example.words[start:end], size):
            first = start + window.kept.start
            # A window may open inside a mention, and no tag sequence starts that way.
            while start < first < start + window.seen.stop and is_tagged[first]:
                first += 1
            if first < start + window.seen.stop:
                yield example.part(first, start + window.seen.stop)


def _word_mentions(labelled: LabelledText, text: Text) -> _Gold:
    placed = [(m, sorted({word for span in m.spans for word in text.covering(span)})) for m in labelled.mentions]
    return [(WordMention(mention.label, tuple(words)), mention) for mention, words in placed if words]
