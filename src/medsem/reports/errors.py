"""A model's errors on a corpus as one HTML page."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from medsem.formats.files import replacing
from medsem.records import Mention
from medsem.reports.pages import environment
from medsem.reviews.evaluation import Compared, Comparison, overlaps

_CONTEXT = 70
KINDS = ("missed", "extra", "other range", "other label")


class Error(NamedTuple):
    review: str
    text: str
    gold: Mention | None
    found: Mention | None

    @property
    def kind(self) -> str:
        if self.gold and self.found:
            return "other range" if self.gold.label == self.found.label else "other label"
        return "missed" if self.gold else "extra"

    def pieces(self) -> Iterator[tuple[str, str]]:
        """The text around the error, with the class of each piece: "gold", "found", both or neither."""
        sides = {name: mention for name, mention in (("gold", self.gold), ("found", self.found)) if mention}
        start = max(min(mention.start for mention in sides.values()) - _CONTEXT, 0)
        end = min(max(mention.end for mention in sides.values()) + _CONTEXT, len(self.text))

        def side(at: int) -> str:
            return " ".join(name for name, mention in sides.items() if any(a <= at < b for a, b in mention.spans))

        yield "…" * (start > 0), ""
        for name, run in groupby(range(start, end), side):
            yield "".join(self.text[at] for at in run), name
        yield "…" * (end < len(self.text)), ""


def write_errors(comparison: Comparison, scores: Mapping[str, Any], title: str, path: Path) -> None:
    errors: defaultdict[str, defaultdict[str, list[Error]]] = defaultdict(lambda: defaultdict(list))
    for label, error in (pair for parts in comparison for part in parts for pair in _errors(part)):
        errors[label][error.kind].append(error)
    page = environment().get_template("errors.html").stream(title=title, scores=scores, errors=errors, kinds=KINDS)
    with replacing(path) as draft:
        page.dump(str(draft), "utf-8")


def _errors(part: Compared) -> Iterator[tuple[str, Error]]:
    """Each error under its gold label, or under the model's if there is none."""
    missed, extra = _without(part.gold.mentions, part.found), _without(part.found, part.gold.mentions)
    for gold in missed:
        near = [
            found
            for found in extra
            if found.spans == gold.spans or (found.label == gold.label and overlaps(found, gold))
        ]
        found = min(near, key=lambda found: found.label != gold.label, default=None)
        extra = [other for other in extra if other is not found]
        yield gold.label, Error(part.gold.id, part.gold.text, gold, found)
    yield from ((found.label, Error(part.gold.id, part.gold.text, None, found)) for found in extra)


def _without(mentions: Sequence[Mention], others: Sequence[Mention]) -> list[Mention]:
    matched = {(other.label, other.spans) for other in others}
    return [mention for mention in mentions if (mention.label, mention.spans) not in matched]
