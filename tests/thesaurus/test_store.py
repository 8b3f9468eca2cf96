"""Every format into the store, and what the store does with a next release."""

import json
import random
import shutil
import tracemalloc
from pathlib import Path

import pytest

import medsem
from medsem.thesaurus.store import importing, vectors
from tests.helpers import codes, dump, query, run, save_csv
from tests.thesaurus.releases.samples import ICD10, RUSSIAN, SAMPLES, SYNONYM

pytestmark = pytest.mark.filterwarnings("ignore::medsem.InputWarning")


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_is_imported_shown_and_linked(name, store, tmp_path):
    sample, folder = SAMPLES[name], tmp_path / "release"
    folder.mkdir()
    summary = medsem.thesaurus.import_release(sample.write(folder), system="toy", store=store)
    assert (summary.release, medsem.thesaurus.list_systems()[0]) == (sample.version, summary)
    sore = medsem.thesaurus.show("toy", sample.codes["sore"])
    assert [node["code"] for node in sore["paths"][0]][:2] == [sample.codes["body"], sample.codes["upper"]]
    assert len(sore["paths"]) == 1 + ("parents" in sample.tells)
    for told, term in (("", "SORE HEADS"), ("synonym", SYNONYM), ("russian", RUSSIAN), ("successor", "head woe")):
        # UMLS gives a retired code no term.
        if (not told or told in sample.tells) and (told, sample.format) != ("successor", "umls"):
            assert codes(term, "toy") == [sample.codes["sore"]]
    if "reference" in sample.tells:
        assert ("icd10", ICD10) in [(own["system"], own["code"]) for own in sore["references"]]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_release_that_fails_half_way_leaves_the_store_as_it_was(name, load, store, tmp_path, monkeypatch):
    load("toy", ("X1", "sore head"))
    before = dump(store)
    (folder := tmp_path / "release").mkdir()

    def full_disk(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(vectors, "save_vectors", full_disk)
    with pytest.raises(OSError, match="No space"):
        medsem.thesaurus.import_release(SAMPLES[name].write(folder), system="toy")
    assert dump(store) == before


def test_a_cut_off_release_is_named_by_file_and_line(load, store, tmp_path):
    load("umls", ("C1", "sore head"))
    before = dump(store)
    (folder := tmp_path / "release").mkdir()
    SAMPLES["umls"].write(folder)
    [terms] = folder.rglob("MRCONSO.RRF")
    terms.write_bytes(terms.read_bytes()[:-12])
    result = run("thesaurus", "import", folder)
    assert result.returncode == 2
    assert f"MRCONSO.RRF, line {len(terms.read_bytes().splitlines())}" in result.stderr
    assert dump(store) == before


def test_the_next_release_keeps_what_it_drops_as_retired(load):
    load("toy", ("X1", "sore head"), ("X3", "green hair"))
    with pytest.warns(medsem.InputWarning, match="1 codes of the last release"):
        summary = load("toy", ("X1", "sore head", "", "X2"), ("X2", "cephalalgia"))
    assert (summary.concepts, summary.retired) == (3, 2)
    assert codes("sore head", "toy") == ["X2"]
    assert medsem.link("green hair", system="toy")[0].to_json()["codes"] == [
        {"system": "toy", "code": "X3", "name": "green hair", "score": 1.0, "retired": True}
    ]
    load("toy", ("X2", "cephalalgia"), ("X3", "green hair"))
    assert codes("sore head", "toy") == ["X2"]
    assert not medsem.thesaurus.show("toy", "x3")["retired"]


def test_a_translation_joins_the_loaded_release(store, tmp_path):
    for language, rows in (("en", [("A", "ache"), ("B", "itch")]), ("ru", [("A", "боль")])):
        sheet = save_csv(tmp_path / "a.csv", [(*row, language) for row in rows], ("code", "term", "language"))
        summary = medsem.thesaurus.import_release(sheet, store=store)
    assert (summary.concepts, summary.retired, summary.languages) == (2, 0, ["en", "ru"])
    assert [term["text"] for term in medsem.thesaurus.show("a", "A")["terms"]] == ["ache", "боль"]


def test_a_release_that_states_no_language_is_no_translation(store, tmp_path):
    for header, rows in (("name_ru", [("A", "Зодак"), ("B", "Хренофен")]), ("name", [("A", "Цетрин")])):
        summary = medsem.thesaurus.import_release(save_csv(tmp_path / "a.csv", rows, ("code", header)), store=store)
    assert (summary.retired, codes("Зодак", "a")) == (1, [])


def test_a_cycle_and_a_missing_parent_do_no_harm(load):
    with pytest.warns(medsem.InputWarning, match="1 parents, such as Z"):
        load("toy", ("A", "one", "B"), ("B", "other", "A|Z"))
    assert medsem.thesaurus.show("toy", "one", depth=6)["paths"] == [
        [{"code": "B", "name": "other", "level": "", "retired": False}]
    ]


def test_removing_a_system_leaves_the_others(load, store):
    load("one", ("A", "ache"))
    before = dump(store)
    load("other", ("B", "itch"))
    medsem.thesaurus.remove("Other")
    assert dump(store) == before


def generated(count):
    chance = random.Random(0)
    words = ["".join(chance.choices("bcdfglmnprst", k=3)) + ending for ending in ("ache", "itch", "swelling") * 300]
    return [(f"C{number}", " ".join(chance.sample(words, 4))) for number in range(count)]


def test_a_large_system_is_streamed_into_cells_and_searched_by_them(store, tmp_path, monkeypatch):
    for module, name, value in (
        (vectors, "ONE_CELL", 100),
        (vectors, "_PART", 500),
        (vectors, "_SAMPLE", 500),
        (importing, "_BATCH", 500),
    ):
        monkeypatch.setattr(module, name, value)
    medsem.link("warming up the linker")
    peaks = []
    for count in (2000, 12_000):
        lines = (f"[Term]\nid: T:{code}\nname: {term}\n\n" for code, term in generated(count))
        (release := tmp_path / "toy.obo").write_text("format-version: 1.2\nontology: toy\n\n" + "".join(lines))
        tracemalloc.start()
        medsem.thesaurus.import_release(release, system=f"toy{count}", store=store)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 2 * peaks[0]
    assert query(store, "SELECT count(DISTINCT cell) FROM cells")[0][0] > 50
    rows = generated(12_000)[::400]
    linked = medsem.link(*(f"{term} again" for _, term in rows), system="toy12000", min_score=0)
    assert sum(one.codes[0].code == f"T:{code}" for one, (code, _) in zip(linked, rows, strict=True) if one.codes) >= 27


def test_format_1_is_read_whole_and_added_to(store, load):
    shutil.copy(Path(__file__).with_name("format-1.sqlite"), store)
    load("other", ("A", "ache"))
    assert [codes(term, "toy") for term in ("Head woe", "больной головы", "my sore head")] == [
        [SAMPLES["sheet"].codes["sore"]]
    ] * 3


@pytest.mark.usefixtures("store")
def test_a_linker_of_format_2_links_as_it_did():
    model = Path(__file__).with_name("linker-format-2")
    assert [codes(term, "house", model=model) for term in ("болит голова", "ноет колено сильно")] == [["UP"], ["LOW"]]


def test_another_file_or_a_newer_store_is_refused_by_name(load, store, demo):
    load("toy", ("A", "ache"))
    query(store, "PRAGMA user_version = 99")
    with pytest.raises(medsem.InputError, match="format 99"):
        medsem.link("ache")
    with pytest.raises(medsem.InputError, match="not a medsem thesaurus store"):
        medsem.thesaurus.list_systems(store=demo.index)


def test_the_commands_print_a_tree_and_keep_a_releases_text_as_text(load):
    load("toy", ("A", "[red]top\u202eend"), ("B", "middle", "A"), ("C", "low", "B"))
    assert run("thesaurus", "show", "toy", "--depth", 3).stdout.splitlines()[1:] == [
        "└─ A  [red]top end",
        "   └─ B  middle",
        "      └─ C  low",
    ]
    assert [json.loads(line)["system"] for line in run("thesaurus", "list", "--json").stdout.splitlines()] == [
        "toy",
        "medsem",
        "atc",
        "icd10",
    ]


def test_a_brand_that_no_table_confirms_is_marked():
    brands = {brand["name"]: brand for brand in medsem.thesaurus.show("medsem", "Зовиракс")["brands"]}
    assert (brands["Зовиракс"]["maker"], brands["Zovirax"]["source"]) == ("foreign", "model-written")
    assert "grls" in brands["Зовиракс"]["source"]
