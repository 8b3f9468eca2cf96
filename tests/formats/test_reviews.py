import csv
import datetime
import gzip
import io
import json
import random
import zipfile

import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from medsem.errors import InputError
from medsem.formats.reviews import Reading, open_sources, row_ranges
from medsem.formats.rows import LONGEST_CELL
from medsem.records import Record, SetAside, text_hash
from tests.helpers import save_csv

HEADER = ["ID", "Препарат", "Дата отзыва", "Оценка", "Текст отзыва", "Пациент"]
ROWS = [
    ["007", "Нурофен", "25.03.2024", "4,5", 'Тошнило, потом "прошло";\nёлки зелёные', "Иванова"],
    ["8", "Арбидол", "05.03.2024", "3", "Появилась сыпь по всему телу", "Петров"],
]
CLEAN = [
    ("007", "Нурофен", datetime.date(2024, 3, 25), 4.5, ROWS[0][4], "Иванова"),
    ("8", "Арбидол", datetime.date(2024, 3, 5), 3, ROWS[1][4], "Петров"),
]


def entries(path, **choices):
    return [entry for source in open_sources(path, Reading(**choices)) for entry in source]


def facts(path):
    records = (entry for entry in entries(path) if isinstance(entry, Record))
    return [(r.id, r.drug, r.date, r.rating, r.text, r.columns["Пациент"]) for r in records]


def written(tmp_path, content, name="a.csv"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return tmp_path / name


def delimited(rows, separator=","):
    csv.writer(stream := io.StringIO(), delimiter=separator).writerows(rows)
    return stream.getvalue()


def xlsx(sheets, top=0, left=0):
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"default_date_format": "dd.mm.yyyy"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, row in enumerate(rows, top):
                sheet.write_row(number, left, row)
    return stream.getvalue()


def xls(rows):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Лист1")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, cell)
    workbook.save(stream := io.BytesIO())
    return stream.getvalue()


def parquet(objects):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(objects), stream := io.BytesIO())
    return stream.getvalue()


OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
TYPED = [
    ["007", "Нурофен", datetime.date(2024, 3, 25), 4.5, ROWS[0][4], "Иванова"],
    [8, "Арбидол", datetime.datetime(2024, 3, 5, 10, 30), 3, ROWS[1][4], "Петров"],
]
FILES = {
    "a.csv": delimited([HEADER, *ROWS]).encode(),
    "A.CSV": delimited([["Выгрузка, март"], [], HEADER, ROWS[0], [], [""] * 6, ROWS[1], [], []], ";").encode("cp1251"),
    "sep.csv": ("sep=|\r\n" + delimited([HEADER, *ROWS], "|")).encode("koi8-r"),
    "joined.csv": delimited([HEADER, ROWS[0], HEADER, ROWS[1]]).encode("utf-8-sig"),
    "a.tsv": delimited([HEADER, *ROWS], "\t").encode(),
    "excel-unicode.txt": delimited([HEADER, *ROWS], "\t").encode("utf-16"),
    "a.jsonl": "".join(json.dumps(item) + "\n" for item in OBJECTS).encode(),
    "a.json": json.dumps(OBJECTS, indent=1).encode(),
    "wrapped.json": json.dumps({"total": 2, "reviews": OBJECTS}, indent=1).encode(),
    "a.xlsx": xlsx({"Пусто": [], "Отзывы": [["Отзывы"], [], HEADER, *TYPED]}, top=2, left=1),
    "a.xls": xls([HEADER, *ROWS]),
    "a.parquet": parquet(OBJECTS),
}


@pytest.mark.parametrize("is_gzipped", [False, True])
@pytest.mark.parametrize("name", FILES)
def test_every_way_of_saving_a_table_reads_the_same(tmp_path, name, is_gzipped):
    content = gzip.compress(FILES[name]) if is_gzipped else FILES[name]
    assert facts(written(tmp_path, content, name + ".gz" * is_gzipped)) == CLEAN


def test_utf8_after_megabytes_of_plain_ascii_is_read_right(tmp_path):
    texts = ["It helped. " * 100] * 4000 + ["От этих таблеток сильно тошнило и болела голова"]
    content = delimited([["id", "text"], *enumerate(texts)]).encode()
    assert entries(written(tmp_path, content))[-1].text == texts[-1]


def test_rows_have_the_numbers_that_a_spreadsheet_shows(tmp_path):
    assert [entry.row for entry in entries(written(tmp_path, FILES["a.xlsx"], "a.xlsx"))] == [6, 7]
    found = entries(written(tmp_path, FILES["A.CSV"]))
    assert [(entry.row, isinstance(entry, Record)) for entry in found] == [(4, True), (5, False), (6, False), (7, True)]


cells = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]) | st.sampled_from('\r\n\t,;|" '), max_size=30)


@given(st.lists(cells.map(lambda cell: f"Тошнило {cell}"), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_any_text_survives_a_csv_round_trip(tmp_path_factory, texts, separator):
    content = delimited([["id", "text"], *enumerate(texts)], separator)
    assert [record.text for record in entries(written(tmp_path_factory.getbasetemp(), content))] == texts


@given(st.binary(max_size=200) | cells.map(lambda cell: f"id,text\n{cell}".encode()), st.sampled_from(list(FILES)))
def test_any_bytes_are_read_or_clearly_refused(tmp_path_factory, content, name):
    try:
        found = entries(written(tmp_path_factory.getbasetemp(), content, name))
    except InputError as error:
        found = str(error)
    assert name in found if isinstance(found, str) else all(isinstance(one, Record | SetAside) for one in found)


@pytest.mark.parametrize("name", ["a.xlsx", "a.xls", "a.parquet"])
def test_a_file_cut_short_is_refused_by_name(tmp_path, name):
    with pytest.raises(InputError, match=f"{name} cannot be read"):
        entries(written(tmp_path, FILES[name][: len(FILES[name]) // 3], name))


def test_a_cut_gzip_is_refused_before_any_row_is_given(tmp_path):
    chance = random.Random(0)
    content = gzip.compress(delimited([["id", "text"], *([n, chance.random()] for n in range(5000))]).encode())
    with pytest.raises(InputError, match="cannot be read"):
        open_sources(written(tmp_path, content[:-100], "a.csv.gz"), Reading())


def test_a_workbook_whose_sheet_is_cut_short_is_refused(tmp_path):
    with zipfile.ZipFile(io.BytesIO(FILES["a.xlsx"])) as whole, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as cut:
        for name in whole.namelist():
            content = whole.read(name)
            cut.writestr(name, content[: content.rindex(b"<row")] if name.endswith("sheet2.xml") else content)
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        entries(tmp_path / "a.xlsx")


def test_one_column_keeps_its_commas_and_gets_hashes_for_ids(tmp_path):
    texts = ["Тошнило, но недолго", "Помог, спасибо", "Сыпь, зуд"]
    found = entries(written(tmp_path, "\n".join(["Отзыв", *texts])))
    assert [(record.id, record.text) for record in found] == [(text_hash(text), text) for text in texts]


def test_quotes_are_text_in_a_file_that_does_not_quote(tmp_path):
    found = entries(written(tmp_path, 'id\ttext\n1\t"Нурофен" помог\n2\t"Чудо\n3\tСыпь\n', "a.tsv"))
    assert [record.text for record in found] == ['"Нурофен" помог', '"Чудо', "Сыпь"]


def test_an_open_quote_does_not_swallow_later_rows(tmp_path):
    with pytest.raises(InputError, match=r"row 3.*Close the quote"):
        entries(written(tmp_path, 'id,text\n1,Помог\n2,"Сыпь, зуд\n3,Тошнило\n'))


def test_two_stray_quotes_do_not_swallow_the_rows_between_them(tmp_path):
    path = written(tmp_path, 'id;drug;text\n1;Нурофен;"Помог\n2;Найз;Сыпь\n3;Найз;Вот так лечение"\n')
    assert [record.drug for record in entries(path)] == ["Нурофен", "Найз", "Найз"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.csv", "id,text\n1,Сыпь, зуд\n2,Помог\n", "3 cells under 2 columns"),
        ("a.jsonl", '{"text": "Сыпь\n{"text": "Помог"}\n', "not valid JSON"),
        ("a.jsonl", '{"text": "Сыпь \\ud83e"}\n{"text": "Помог"}\n', "broken character"),
        ("a.jsonl", f'{{"text": "{"x" * (LONGEST_CELL + 1)}"}}\n{{"text": "Помог"}}\n', "over the limit"),
    ],
    ids=["extra cell", "bad json", "half an emoji", "too long"],
)
def test_a_bad_row_fails_alone(tmp_path, name, content, reason):
    bad, good = entries(written(tmp_path, content, name))
    assert (bad.outcome, good.text) == ("failed", "Помог")
    assert reason in bad.reason


def test_unusual_headers_are_named_with_the_option_to_use(tmp_path):
    path = save_csv(tmp_path / "a.csv", [["review", "Помог"], ["review", "Сыпь"]], ["Тип", "Мнение"])
    with pytest.raises(InputError, match=r'"Тип", "Мнение".*--text-column'):
        entries(path)
    with pytest.raises(InputError, match='Did you mean "Мнение"'):
        entries(path, text_column="Мнения")
    assert [record.text for record in entries(path, text_column="мнение")] == ["Помог", "Сыпь"]


def test_two_equally_likely_text_columns_are_not_guessed_between(tmp_path):
    with pytest.raises(InputError, match=r'"review" *, "отзыв".*--text-column'):
        entries(save_csv(tmp_path / "a.csv", [["Good", "Помог"]], ["review", "отзыв"]))


def test_every_sheet_of_reviews_is_read_and_the_others_are_named(tmp_path):
    sheets = {"Март": [HEADER, ROWS[0]], "Справка": [["Код", "Значение"]], "Апрель": [HEADER, ROWS[1]]}
    path = written(tmp_path, xlsx(sheets), "a.xlsx")
    assert facts(path) == CLEAN
    assert "Справка was not read" in open_sources(path, Reading())[0].notes[0]


def test_hidden_sheets_and_leaflets_are_not_taken_for_reviews(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        for name, header in (("Отзывы", "Отзыв клиента"), ("Справочник", "Описание"), ("Старое", "Отзыв")):
            workbook.add_worksheet(name).write_column(0, 0, [header, name])
        workbook.get_worksheet_by_name("Старое").hide()
    [source] = open_sources(tmp_path / "a.xlsx", Reading())
    assert [record.text for record in source] == ["Отзывы"]
    assert [note.split("sheet ")[1] for note in source.notes] == [
        "Старое was not read: it is hidden",
        "Справочник was not read: it has no column of reviews",
    ]


def test_pros_and_cons_are_part_of_the_review_unless_a_column_is_chosen(tmp_path):
    rows = [["Дёшево", "Тошнит", "Не советую"], ["", "Сыпь", ""]]
    path = save_csv(tmp_path / "a.csv", rows, ["Достоинства", "Недостатки", "Комментарий"])
    assert [record.text for record in entries(path)] == ["Дёшево\nТошнит\nНе советую", "Сыпь"]
    assert [record.text for record in entries(path, text_column="Комментарий")] == ["Не советую", ""]


def test_neither_a_telephone_nor_a_staff_comment_is_taken_for_part_of_the_review(tmp_path):
    header = ["Номер", "Комментарий", "Отзыв клиента"]
    [record] = entries(save_csv(tmp_path / "a.csv", [["+7 900 000-00-00", "Перезвонить", "Помог"]], header))
    assert (record.id, record.text) == (text_hash("Помог"), "Помог")


def test_stray_cells_far_away_add_no_rows_or_columns(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(0, 0, ["text", "Помог"])
        sheet.write(5000, 50, "итого")
    assert [(record.row, record.columns) for record in entries(tmp_path / "a.xlsx")] == [
        (2, {}),
        (5001, {"column 51": "итого"}),
    ]


def test_a_merged_drug_cell_belongs_to_all_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column(1, 2, ["text", "Сыпь", "Зуд", "Помог"])
        sheet.write(1, 1, "drug")
        sheet.merge_range(2, 1, 3, 1, "Нурофен")
    assert [record.drug for record in entries(tmp_path / "a.xlsx")] == ["Нурофен", "Нурофен", ""]


def test_a_long_text_file_that_opens_with_a_quote_is_one_review(tmp_path):
    text = '"Чудо\n' + ("очень долго " * 100 + "\n") * 200
    # The limit is the process's own, and an earlier test may have raised it.
    csv.field_size_limit(131_072)
    assert [record.text for record in entries(written(tmp_path, text, "a.txt"))] == [text]


def test_a_folder_of_text_files_keeps_line_endings(tmp_path):
    (tmp_path / "март").mkdir()
    written(tmp_path, "День один.\r\nПотом была тошнота.".encode("cp1251"), "март/1.TXT")
    written(tmp_path, "Помог", "2.txt")
    written(tmp_path, b"%PDF", "scan.pdf")
    [source] = open_sources(tmp_path, Reading())
    assert [(r.id, r.text) for r in source] == [("2", "Помог"), ("март/1", "День один.\r\nПотом была тошнота.")]
    assert "scan.pdf" in source.notes[0]


def test_one_date_settles_the_order_of_its_column_or_the_user_is_asked(tmp_path):
    def dates(*cells, **choices):
        path = save_csv(tmp_path / "a.csv", [[cell, "Помог"] for cell in cells], ["date", "text"])
        [source] = open_sources(path, Reading(**choices))
        return next(iter(source)).date, source.notes

    assert dates("01/02/2024", "03/25/2024") == (datetime.date(2024, 1, 2), ())
    assert dates("01/02/2024", "25/03/2024") == (datetime.date(2024, 2, 1), ())
    assert dates("01/02/2024", date_order="mdy") == (datetime.date(2024, 1, 2), ())
    date, [note] = dates("01/02/2024")
    assert date is None
    assert 'row 2 ("01/02/2024")' in note
    assert "--date-order" in note


def test_row_ranges():
    assert row_ranges([2, 3, 4, 7, 9, 10]) == "2-4, 7, 9-10"
    assert row_ranges([2, 3, 4, 7, 9, 10], most=1) == "2-4 and 3 more"
