"""The workbook's quotations, ordered so that those behind any one count stand together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from medsem.records import Span
from medsem.reports.content import Content, Review
from medsem.reports.topics import Topic

_CONTEXT = 110


class Quotation(NamedTuple):
    """One review's evidence for one topic and drug. For a drug that only its column names, there are no spans."""

    topic: Topic
    drug: str
    review: Review
    spans: Sequence[Span]

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """The words around the spans as (text, is highlighted), with an ellipsis where text is left out."""
        text = self.review.text
        styles = bytearray(len(text))
        for start, end in self.spans or [(0, _CONTEXT)]:
            first, last = max(start - _CONTEXT, 0), min(end + _CONTEXT, len(text))
            first, last = max(text.rfind(" ", 0, first) + 1, first - 30), min(f"{text} ".find(" ", last), last + 30)
            styles[first:last] = b"\1" * (last - first)
        for start, end in self.spans:
            styles[start:end] = b"\2" * (end - start)
        start = 0
        for style, run in groupby(styles):
            end = start + len(bytes(run))
            yield text[start:end] if style else " … ", style == 2
            start = end


def quotations(content: Content) -> list[Quotation]:
    found = []
    for review in content.reviews:
        spans: defaultdict[tuple[Topic, str], list[Span]] = defaultdict(list)
        spans.update({(Topic("drug", drug), drug): [] for drug in review.drugs})
        for mark in review.marks:
            if mark.topic.kind != "drug" or mark.drug in review.drugs:
                spans[mark.topic, mark.drug] += mark.spans
        # A drug's first mention is enough to show what the review is about.
        found += [Quotation(*key, review, at[:1] if key[0].kind == "drug" else at) for key, at in spans.items()]
    return sorted(found, key=lambda one: (one.topic.kind != "reaction", one.topic, one.drug))
