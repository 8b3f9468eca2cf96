"""The report as a workbook. Users' text is always written as text, never as a formula or a link."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from medsem.formats.reviews import row_ranges
from medsem.indexing.account import OUTCOMES
from medsem.reports import effects
from medsem.reports.content import Content
from medsem.reports.quotations import Quotation, quotations
from medsem.reports.topics import NO_DRUG, Kind, Topic
from medsem.safety.disproportionality import FEWEST_REVIEWS
from medsem.safety.findings import CAUTION

# Excel's limits: rows under a header, links on a sheet, and characters in a cell (less room for an ellipsis).
SHEET_ROWS, _SHEET_LINKS, _CELL_CHARACTERS = 1_048_575, 65_530, 32_000
_RANGES_A_CELL = 1000
_CHARTED = 12
_QUOTATION_WIDTH, _LINE_HEIGHT, _TALLEST_ROW = 100, 15, 409
_COLOURS = {"Drugs": "#7d8ba0", "Reactions": "#d1532f", "Diseases": "#2a8a86"}


class _Count(NamedTuple):
    """A number of reviews that links to their quotations: for one drug, or with None for all."""

    reviews: int
    topic: Topic
    drug: str | None = None


class _Share(NamedTuple):
    value: float


def write_workbook(content: Content, title: str, path: Path) -> None:
    try:
        with xlsxwriter.Workbook(
            path, {"constant_memory": True, "default_format_properties": {"valign": "top"}}
        ) as workbook:
            _Writer(workbook, content).write(title)
    except FileCreateError as error:
        raise error.args[0] from None


class _Writer:
    def __init__(self, workbook: Any, content: Content) -> None:
        self._workbook, self._content = workbook, content
        self._quotations = quotations(content)
        self._blocks: dict[tuple[Topic, str | None], tuple[int, int]] = {}
        for at, (topic, drug, _, _) in enumerate(self._quotations):
            for key in ((topic, None), (topic, drug)):
                self._blocks[key] = (self._blocks.get(key, (at,))[0], at)
        style = workbook.add_format
        self._header = style({"bold": True, "bg_color": "#e3e7ed", "text_wrap": True})
        self._link = style({"font_color": "#1659b8", "underline": 1})
        self._percent, self._decimal = style({"num_format": "0.0%"}), style({"num_format": "0.00"})
        self._wrapped = style({"text_wrap": True})
        self._highlight = style({"bold": True, "font_color": "#c23f1a"})

    def write(self, title: str) -> None:
        summary = self._workbook.add_worksheet("Summary")
        self._signals()
        sizes = {
            "Drugs": self._drugs(),
            "Reactions": self._topics("Reactions", "reaction"),
            "Diseases": self._topics("Diseases", "disease"),
        }
        self._by_drug("Reactions by drug", "reaction")
        self._by_drug("Diseases by drug", "disease")
        self._effects()
        self._advice()
        self._outcomes()
        self._table(
            "Uncoded",
            {"Phrase": 50, "Tagged as": 14, "Reviews": 10},
            ((t.key, t.kind.removeprefix("uncoded "), _Count(reviews, t)) for t, reviews in self._content.uncoded),
        )
        self._account()
        self._quotation_sheets()
        self._summary(summary, title, sizes)

    def _summary(self, sheet: Any, title: str, sizes: dict[str, int]) -> None:
        content = self._content
        sheet.hide_gridlines(2)
        sheet.set_column(0, 0, 34)
        sheet.write_string(0, 0, f"Drug safety report: {title}", self._workbook.add_format({"bold": 1, "size": 16}))
        lines: list[Sequence[object]] = [
            [CAUTION],
            ["A blue count on the other sheets selects its quotations. Only affirmed mentions count, once a review."],
            [f"A pair is flagged with {FEWEST_REVIEWS} or more reviews and a lower 95% bound of ROR above 1."],
            [],
            ["Reviews", len(content.reviews)],
            ["With a coded reaction", content.with_reaction[None]],
            ["With no drug (not in the signals)", content.without_drug],
            *[["With no effects (index them again)", content.without_effects]] * bool(content.without_effects),
            ["Drugs", len(content.drugs)],
            ["Flagged pairs", sum(signal.flagged for signal in content.signals)],
            *([f"Made by medsem: model {m}, tokeniser {t}, vocabulary {v}"] for m, t, v in content.versions),
        ]
        for row, cells in enumerate(lines, 1):
            self._row(sheet, row, cells)
        for place, (name, size) in enumerate(sizes.items()):
            if last := min(size, _CHARTED):
                chart = self._workbook.add_chart({"type": "bar"})
                series = {"categories": [name, 1, 0, last, 0], "values": [name, 1, 3, last, 3], "gap": 50}
                chart.add_series(series | {"fill": {"color": _COLOURS[name]}, "data_labels": {"value": True}})
                chart.set_title({"name": f"{name}, by reviews", "name_font": {"size": 12}})
                chart.set_y_axis({"reverse": True})
                chart.set_x_axis({"visible": False, "major_gridlines": {"visible": False}})
                chart.set_legend({"none": True})
                chart.set_size({"width": 440, "height": 400})
                sheet.insert_chart(len(lines) + 2, 0, chart, {"x_offset": 450 * place})
        sheet.set_landscape()
        sheet.fit_to_pages(1, 1)

    def _signals(self) -> None:
        headers = {"Drug": 30, "Reaction": 26, "Flagged": 10, "a: drug, reaction": 11, "b: drug, no reaction": 11}
        headers |= {"c: others, reaction": 11, "d: others, no reaction": 11}
        headers |= {f"{name}{bound}": 9 for name in ("ROR", "PRR", "IC") for bound in ("", " low", " high")}
        rows = []
        for signal in self._content.signals:
            topic = Topic("reaction", signal.reaction_key)
            cells = [_Count(signal.a, topic, signal.drug_key), signal.b, signal.c, signal.d]
            estimates = [value for one in (signal.ror, signal.prr, signal.ic) for value in one or [None] * 3]
            rows.append(
                [signal.drug, signal.reaction, "yes" if signal.flagged else "", *cells, *estimates, signal.note]
            )
        self._table("Signals", headers | {"Note": 48}, rows)

    def _drugs(self) -> int:
        content = self._content
        return self._table(
            "Drugs",
            {"Drug": 40, "In Russian": 40, "ATC": 10, "Reviews": 10, "With a reaction": 10, "Share": 9},
            (
                (*content.drug_name(drug)[:3], _Count(count, Topic("drug", drug)), harmed, _Share(harmed / count))
                for drug, count in content.drugs.items()
                for harmed in [content.with_reaction[drug]]
            ),
        )

    def _topics(self, sheet: str, kind: Kind) -> int:
        names, total = self._content.names, len(self._content.reviews)
        return self._table(
            sheet,
            {kind.title(): 36, "In Russian": 36, "ICD-10": 9, "Reviews": 10, "Share": 9, "ICD-10 title": 60},
            (
                (*names[topic][:3], _Count(count, topic), _Share(count / total), names[topic].code_name)
                for topic, count in self._content.tallies(kind)
            ),
        )

    def _by_drug(self, sheet: str, kind: Kind) -> None:
        content = self._content
        self._table(
            sheet,
            {"Drug": 36, kind.title(): 34, "In Russian": 34, "ICD-10": 9, "Reviews": 10, "Of": 9, "Share": 9},
            (
                (
                    content.drug_name(drug).name,
                    *content.names[topic][:3],
                    _Count(count, topic, drug),
                    _Count(total, Topic("drug", drug)),
                    _Share(count / total),
                )
                for drug, total in content.drugs.items()
                for topic, count in content.tallies(kind, drug=drug)
            ),
        )

    def _effects(self) -> None:
        names = {
            Topic("effect", label): f"{name.capitalize()} ({label})" for label, name in effects.EFFECT_NAMES.items()
        }
        self._drug_by_topic("Effects", self._content.drugs_with_effects, names)

    def _advice(self) -> None:
        content = self._content
        names = {Topic("source", source): effects.SOURCE_NAMES[source].capitalize() for source in content.sources}
        last = self._drug_by_topic("Advice", {drug: content.drugs[drug] for drug in content.advised_drugs}, names)
        heat = {"type": "2_color_scale", "min_color": "#ffffff", "max_color": "#7fb0ee"}
        self._workbook.get_worksheet_by_name("Advice").conditional_format(1, 2, last, 1 + len(names), heat)

    def _drug_by_topic(self, sheet: str, totals: Mapping[str, int], names: Mapping[Topic, str]) -> int:
        """The shares side by side, and then the counts behind them."""
        rows = []
        for drug, total in totals.items():
            counts = [_Count(self._content.count(topic, drug), topic, drug) for topic in names]
            rows.append(
                [self._content.drug_name(drug).name, total, *(_Share(c.reviews / total) for c in counts), *counts]
            )
        headers = {f"{name}{unit}": 18 for unit in (", share", "") for name in names.values()}
        return self._table(sheet, {"Drug": 36, "Reviews": 10} | headers, rows)

    def _outcomes(self) -> None:
        self._table(
            "Outcome by source",
            {"Source": 26, **{outcome.capitalize(): 10 for outcome in effects.OUTCOMES}, "Positive, share": 10},
            (
                (
                    effects.SOURCE_NAMES[source],
                    *(_Count(reviews, topic) for topic, reviews in tallies),
                    _Share(tallies[0].reviews / sum(tally.reviews for tally in tallies)),
                )
                for source, tallies in self._content.outcomes.items()
            ),
        )

    def _account(self) -> None:
        rows: list[Sequence[object]] = []
        for source in self._content.account.sources:
            rows.append((source.name, "read", source.read, f"{source.unread} more not read" if source.unread else ""))
            rows += [(source.name, outcome.replace("_", " "), source.counts[outcome]) for outcome in OUTCOMES]
            for (outcome, reason), numbers in source.set_aside.items():
                for start in range(0, len(numbers), _RANGES_A_CELL):
                    listed = row_ranges(numbers[start : start + _RANGES_A_CELL])
                    rows.append((source.name, outcome.replace("_", " "), None, reason, listed))
        self._table("Rows", {"Source": 30, "Outcome": 16, "Rows": 9, "Reason": 40, "Row numbers": 60}, rows)

    def _quotation_sheets(self) -> None:
        content = self._content
        headers = {
            "Kind": 12,
            "Finding": 22,
            "Drug": 22,
            "Quotation": _QUOTATION_WIDTH,
            "Id": 14,
            "Source": 18,
            "Row": 7,
        }
        headers |= {"Date": 11, "Rating": 8, **{f"{column} ": 18 for column in content.columns}}
        for start in range(0, len(self._quotations) or 1, SHEET_ROWS):
            rows = (
                (
                    one.topic.kind,
                    content.names[one.topic].name,
                    "" if one.drug == NO_DRUG else content.drug_name(one.drug).name,
                    one,
                    *one.review[:5],
                    *(one.review.columns.get(column) for column in content.columns),
                )
                for one in self._quotations[start : start + SHEET_ROWS]
            )
            self._table(_quotation_sheet(start), headers, rows)

    def _table(self, name: str, headers: dict[str, int], rows: Iterable[Sequence[object]]) -> int:
        sheet = self._workbook.add_worksheet(name)
        sheet.set_row(0, 2 * _LINE_HEIGHT)
        for column, (header, width) in enumerate(headers.items()):
            sheet.set_column(column, column, width)
            sheet.write_string(0, column, header.strip(), self._header)
        last = 0
        for last, cells in enumerate(rows, 1):
            self._row(sheet, last, cells)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, last, len(headers) - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        return last

    def _row(self, sheet: Any, row: int, cells: Sequence[object]) -> None:
        for column, cell in enumerate(cells):
            match cell:
                case str() if cell:
                    self._text(sheet, row, column, cell)
                case int():
                    sheet.write_number(row, column, cell)
                case float():
                    sheet.write_number(row, column, cell, None if cell.is_integer() else self._decimal)
                case _Share(value):
                    sheet.write_number(row, column, value, self._percent)
                case _Count():
                    self._count(sheet, row, column, cell)
                case Quotation():
                    self._quotation(sheet, row, column, cell)

    def _text(self, sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
        text = text if len(text) <= _CELL_CHARACTERS else text[:_CELL_CHARACTERS] + " …"
        # XlsxWriter takes a string of this shape for its own markup.
        sheet.write_string(row, column, f"{text} " if text.startswith("<r>") else text, style)

    def _count(self, sheet: Any, row: int, column: int, count: _Count) -> None:
        if can_link := count.reviews and sheet.hlink_count < _SHEET_LINKS:
            first, last = self._blocks[count.topic, count.drug]
            top = first % SHEET_ROWS + 2
            bottom = min(top + last - first, SHEET_ROWS + 1)
            sheet.write_url(row, column, f"internal:'{_quotation_sheet(first)}'!A{top}:D{bottom}")
        sheet.write_number(row, column, count.reviews, self._link if can_link else None)

    def _quotation(self, sheet: Any, row: int, column: int, quotation: Quotation) -> None:
        pieces = list(quotation.pieces())
        text = "".join(piece for piece, _ in pieces)
        # Not every spreadsheet program fits a row to its wrapped text.
        lines = sum(len(line) // _QUOTATION_WIDTH + 1 for line in text.split("\n"))
        sheet.set_row(row, min(lines * _LINE_HEIGHT, _TALLEST_ROW))
        if len(pieces) == 1 or len(text) > _CELL_CHARACTERS or not quotation.spans:
            self._text(sheet, row, column, text, self._wrapped)
        else:
            parts = [part for piece, is_marked in pieces for part in ([self._highlight] * is_marked + [piece])]
            sheet.write_rich_string(row, column, *parts, self._wrapped)


def _quotation_sheet(position: int) -> str:
    return "Quotations" if position < SHEET_ROWS else f"Quotations {position // SHEET_ROWS + 1}"
