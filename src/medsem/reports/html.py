"""The report as one HTML file, which asks for nothing from the network."""

import base64
import datetime
import gzip
import hashlib
import json
import math
from pathlib import Path

from markupsafe import Markup

from medsem.formats.reviews import row_ranges
from medsem.reports.content import Content
from medsem.reports.effects import EFFECT_NAMES, OUTCOMES, SOURCE_NAMES
from medsem.reports.pages import TEMPLATES, environment
from medsem.reports.topics import NO_DRUG, Topic
from medsem.safety.disproportionality import FEWEST_REVIEWS
from medsem.safety.findings import CAUTION

# Larger collections are gzipped, so that the file can still be mailed.
_PLAIN_CHARACTERS = 2_000_000
_FOREST_LOW, _FOREST_HIGH = 0.1, 1000


def write_html(content: Content, title: str, path: Path) -> None:
    pages = environment()
    pages.filters |= {"ranges": row_ranges, "figure": _figure, "forest": _forest_position}
    script = (TEMPLATES / "quotations.js").read_text("utf-8")
    topics = {topic: number for number, topic in enumerate(content.names)}
    pages.get_template("report.html").stream(
        content=content,
        title=title,
        today=datetime.date.today(),
        caution=CAUTION,
        fewest_reviews=FEWEST_REVIEWS,
        topics=topics,
        data=_embedded(content, topics),
        effect_names=EFFECT_NAMES,
        source_names=SOURCE_NAMES,
        outcomes=OUTCOMES,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    ).dump(str(path), "utf-8")


def _embedded(content: Content, topics: dict[Topic, int]) -> Markup:
    """The reviews for quotations.js, with topics and drugs as their numbers."""
    drugs = {topic.key: number for topic, number in topics.items() if topic.kind == "drug"} | {NO_DRUG: -1}
    data = {
        "topics": [[topic.kind, name.name] for topic, name in content.names.items()],
        "reviews": [
            {
                **review._asdict(),
                "drugs": [drugs[drug] for drug in review.drugs],
                "marks": [(topics[mark.topic], drugs[mark.drug], mark.spans) for mark in review.marks],
            }
            for review in content.reviews
        ],
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    if len(text) > _PLAIN_CHARACTERS:
        return Markup(base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode())
    return Markup(text.replace("<", "\\u003c"))


def _figure(value: float) -> str:
    decimals = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2
    return f"{value:,.{decimals}f}".replace("-", "\u2212")


def _forest_position(ratio: float) -> float:
    """Percent along the forest plot's logarithmic axis."""
    return round(100 * min(max(math.log(ratio / _FOREST_LOW, _FOREST_HIGH / _FOREST_LOW), 0), 1), 1)
