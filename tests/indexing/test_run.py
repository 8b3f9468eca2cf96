import json
import sqlite3
from contextlib import closing

import pytest

import medsem
from medsem.grammar import tokens
from tests.helpers import dump, query, save_csv

NAUSEA, RASH = "От нурофена тошнило", "После арбидола появилась сыпь"
MANY = [(number, f"{NAUSEA} {number} раз") for number in range(120)]


@pytest.fixture
def index(tmp_path):
    return tmp_path / "reviews.medsem"


def counts(account):
    return {outcome: count for outcome, count in account.counts.items() if count}


def test_every_row_is_accounted_for_by_number(tmp_path, index):
    rows = [
        (1, NAUSEA),
        (2, " - "),
        (),
        (3, "Ich habe danach einen schlimmen Ausschlag auf beiden Armen bekommen"),
        (4, "Сыпь", "зуд"),
        (5, NAUSEA),
        (6, RASH),
    ]
    account = medsem.index(save_csv(tmp_path / "a.csv", rows), into=index)
    assert counts(account) == {
        "read": 7,
        "indexed": 2,
        "already_there": 1,
        "empty": 2,
        "other_language": 1,
        "failed": 1,
    }
    listed = [(entry["outcome"], entry["rows"]) for entry in account.to_json()["sources"][0]["set_aside"]]
    assert listed == [("empty", "3"), ("empty", "4"), ("other_language", "5"), ("failed", "6"), ("already_there", "7")]
    assert {signal.a + signal.b + signal.c + signal.d for signal in medsem.signals(index)} == {2}


def test_a_second_run_adds_what_is_new_and_doubles_nothing(tmp_path, index):
    medsem.index(save_csv(tmp_path / "a.csv", [(1, NAUSEA)]), into=index)
    path = save_csv(tmp_path / "a.csv", [(2, RASH), (1, NAUSEA)])
    assert counts(medsem.index(path, into=index)) == {"read": 2, "indexed": 1, "already_there": 1}
    signals = medsem.signals(index)
    assert counts(medsem.index(path, path, into=index)) == {"read": 2, "already_there": 2}
    assert medsem.signals(index) == signals
    assert query(index, "SELECT key, row FROM records ORDER BY key") == [("1", 3), ("2", 2)]


def test_exports_that_both_count_from_one_lose_nothing(tmp_path, index):
    for month, text in (("march", NAUSEA), ("april", RASH)):
        medsem.index(save_csv(tmp_path / month / "export.csv", [(1, text)]), into=index)
    found = [(hit.id, hit.source) for word in ("тошнило", "сыпь") for hit in medsem.search(index, word)]
    assert found == [("1", "export.csv"), ("1", "export.csv (2)")]


def test_an_id_used_twice_in_one_file_keeps_both_reviews(tmp_path, index):
    path = save_csv(tmp_path / "a.csv", [(1, NAUSEA), (1, RASH)])
    assert medsem.index(path, into=index).reviews == 2
    again = medsem.index(path, into=index)
    assert (again.reviews, again.sources[0].replaced, again.counts["already_there"]) == (2, [], 2)


def test_new_text_under_an_old_id_replaces_it_and_the_run_says_so(tmp_path, index):
    medsem.index(save_csv(tmp_path / "a.csv", [(1, NAUSEA)]), into=index)
    account = medsem.index(save_csv(tmp_path / "a.csv", [(1, RASH)]), into=index)
    assert (account.reviews, account.sources[0].replaced) == (1, [2])
    assert medsem.search(index, "тошнило") == []
    assert [signal.reaction for signal in medsem.signals(index)] == ["rash"]
    assert query(index, "SELECT count(DISTINCT review) FROM mentions") == [(1,)]


def test_a_repost_takes_over_from_a_replaced_original(tmp_path, index):
    medsem.index(save_csv(tmp_path / "a.csv", [(1, NAUSEA), (2, NAUSEA)]), into=index)
    assert medsem.index(save_csv(tmp_path / "a.csv", [(1, RASH), (2, NAUSEA)]), into=index).reviews == 2
    assert [hit.id for hit in medsem.search(index, "тошнило")] == ["2"]


def test_a_renumbered_export_loses_nothing(tmp_path, index):
    medsem.index(save_csv(tmp_path / "a.csv", MANY), into=index)
    account = medsem.index(save_csv(tmp_path / "a.csv", enumerate([RASH, *(text for _, text in MANY)])), into=index)
    assert (account.reviews, account.counts["failed"]) == (121, 0)


def test_sorting_a_numbered_sheet_makes_no_reposts(tmp_path, index):
    medsem.index(save_csv(tmp_path / "a.csv", [(1, NAUSEA), (2, RASH)]), into=index)
    account = medsem.index(save_csv(tmp_path / "a.csv", [(1, RASH), (2, NAUSEA)]), into=index)
    assert account.sources[0].set_aside == {("already_there", "indexed by an earlier run"): [2, 3]}
    assert (account.reviews, query(index, "SELECT * FROM set_aside")) == (2, [])


def test_correcting_the_columns_replaces_what_was_read_with_the_wrong_ones(tmp_path, index):
    path = save_csv(tmp_path / "a.csv", [(1, "Нурофен", "Звонили", NAUSEA)], ("Код", "Что", "Комментарий", "Мнение"))
    medsem.index(path, into=index)
    assert medsem.index(path, into=index, id_column="Код", drug_column="Что", text_column="Мнение").reviews == 1
    assert medsem.search(index, "звонили") == []


def test_records_that_left_the_source_stay_and_the_run_says_so(tmp_path, index):
    medsem.index(save_csv(tmp_path / "a.csv", [(1, NAUSEA)]), into=index)
    for _ in range(2):
        account = medsem.index(save_csv(tmp_path / "a.csv", [(2, RASH)]), into=index)
        assert account.reviews == 2
        assert "no longer has 1 of the records" in account.sources[0].notes[0]


def test_a_repost_in_another_file_or_with_other_spacing_counts_once(tmp_path, index):
    first, second = save_csv(tmp_path / "a.csv", [(1, NAUSEA)]), save_csv(tmp_path / "b.csv", [(9, f" {NAUSEA}\n")])
    for sources in ((first, second), (second, first)):
        assert medsem.index(*sources, into=index).reviews == 1
        assert query(index, "SELECT source, row FROM set_aside") == [(2, 2)]


def test_the_same_words_about_another_drug_are_no_repost(tmp_path, index):
    rows = [("Нурофен", "Не помог"), ("Арбидол", "Не помог"), ("НУРОФЕН", "Не помог")]
    account = medsem.index(save_csv(tmp_path / "a.csv", rows, ("drug", "text")), into=index)
    assert counts(account) == {"read": 3, "indexed": 2, "already_there": 1}


def test_all_columns_are_kept(tmp_path, index):
    medsem.index(save_csv(tmp_path / "a.csv", [(NAUSEA, "5.3.24", "0042")], ("text", "Дата", "Карта")), into=index)
    [(date, columns)] = query(index, "SELECT date, columns FROM records")
    assert (date, json.loads(columns)) == ("2024-03-05", {"Дата": "5.3.24", "Карта": "0042"})


def test_findings_of_other_versions_are_made_again(tmp_path, index, monkeypatch):
    path = save_csv(tmp_path / "a.csv", [(1, NAUSEA)])
    medsem.index(path, into=index)
    mentions = query(index, "SELECT * FROM mentions")
    monkeypatch.setattr(tokens, "VERSION", "next")
    assert counts(medsem.index(path, into=index)) == {"read": 1, "indexed": 1}
    assert query(index, "SELECT tokeniser FROM reviews") == [("next",)]
    assert query(index, "SELECT * FROM mentions") == mentions


def test_a_stopped_run_keeps_whole_batches_and_the_next_one_finishes(tmp_path, index):
    def stop(*_):
        raise KeyboardInterrupt

    path = save_csv(tmp_path / "a.csv", MANY)
    with pytest.raises(KeyboardInterrupt):
        medsem.index(path, into=index, workers=2, progress=stop)
    [(kept,)] = query(index, "SELECT count(*) FROM counted")
    assert 0 < kept < 120
    assert f"unfinished: {120 - kept} rows" in medsem.report(index, tmp_path / "a.html").read_text("utf-8")
    resumed = medsem.index(path, into=index, workers=2)
    assert counts(resumed) == {"read": 120, "indexed": 120 - kept, "already_there": kept}
    medsem.index(path, into=tmp_path / "alone.medsem", workers=1)
    for table in ("reviews", "mentions", "codes", "attributions"):
        assert query(index, f"SELECT * FROM {table}") == query(tmp_path / "alone.medsem", f"SELECT * FROM {table}")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("missing.csv", {}, "missing.csv: there is no such file"),
        ("b.csv", {"drug_column": "лекарство"}, 'no column "лекарство". Its columns are "id", "text"'),
        ("damaged.xlsx", {}, "damaged.xlsx cannot be read as a workbook"),
        ("b.csv", {"workers": 0}, "--workers is 0"),
    ],
)
def test_bad_input_leaves_the_index_as_it_was(tmp_path, index, name, options, message):
    medsem.index(save_csv(tmp_path / "a.csv", [(1, NAUSEA)]), into=index)
    before, good = dump(index), save_csv(tmp_path / "b.csv", [(1, RASH)])
    (tmp_path / "damaged.xlsx").write_bytes(b"PK\x03\x04 cut short")
    for target in (index, tmp_path / "new.medsem"):
        with pytest.raises(medsem.InputError, match=message):
            medsem.index(good, tmp_path / name, into=target, **options)
    assert dump(index) == before
    assert not (tmp_path / "new.medsem").exists()


def test_a_file_that_is_no_index_is_left_alone(tmp_path):
    source = save_csv(tmp_path / "a.csv", [(1, NAUSEA)])
    with closing(sqlite3.connect(tmp_path / "other.db")) as database:
        database.execute("CREATE TABLE patients (name)")
    for target in (source, tmp_path / "other.db"):
        before = target.read_bytes()
        with pytest.raises(medsem.InputError, match="is not a medsem index"):
            medsem.index(source, into=target)
        assert target.read_bytes() == before


def test_a_newer_index_is_refused_with_both_numbers(tmp_path, index):
    medsem.index(save_csv(tmp_path / "a.csv", [(1, NAUSEA)]), into=index)
    query(index, "PRAGMA user_version = 99")
    with pytest.raises(medsem.InputError, match="format 99, and this medsem reads up to format 2"):
        medsem.signals(index)
