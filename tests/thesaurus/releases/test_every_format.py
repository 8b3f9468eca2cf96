"""What holds for every format, as far as the format can tell it."""

import contextlib
import gzip
import re
import shutil
import tempfile
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from medsem.errors import InputError
from medsem.thesaurus.facts import Fact
from medsem.thesaurus.releases import FORMATS, read_release
from tests.thesaurus.releases.reading import edit, files_in, read
from tests.thesaurus.releases.samples import CURRENT, ICD10, NAMES, NOT_A_TERM, PARENTS, RUSSIAN, SAMPLES, SYNONYM

TEXTS = [name for name in SAMPLES if not name.endswith("xlsx")]
every_sample = pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "release").mkdir()
    return tmp_path / "release"


def zipped(folder):
    return Path(shutil.make_archive(folder.with_name("download"), "zip", folder))


def test_every_format_has_a_sample():
    assert {sample.format for sample in SAMPLES.values()} == set(FORMATS)


@every_sample
@pytest.mark.filterwarnings("error::medsem.errors.InputWarning")
def test_system_version_and_concepts(sample, folder):
    release = read(sample.write(folder))
    current = {sample.codes[key]: False for key in CURRENT}
    assert (release.system, release.version) == (sample.system, sample.version)
    assert {code: entry.is_retired for code, entry in release.entries.items()} == current | (
        {sample.codes["old"]: True} if "retired" in sample.tells else {}
    )
    assert [release.entries[code].level for code in current] == (sample.levels or [""] * 5)
    assert release.successors == (
        {(sample.codes["old"], sample.codes["sore"])} if "successor" in sample.tells else set()
    )


@every_sample
def test_terms(sample, folder):
    terms, sore = read(sample.write(folder)).terms, sample.codes["sore"]
    language = {"obo": "", "mkb10": "ru"}.get(sample.format, "en")
    expected = {(sample.codes[key], NAMES[key], language, True) for key in CURRENT}
    expected |= {(sore, RUSSIAN, "ru", True)} if "russian" in sample.tells else set()
    assert {term for term in terms if term.is_preferred and term.code != sample.codes["old"]} == expected
    assert {term[:2] for term in terms if term.text not in (*NAMES.values(), RUSSIAN)} == (
        {(sore, SYNONYM)} if "synonym" in sample.tells else set()
    )
    assert NOT_A_TERM not in {term.text for term in terms}


@every_sample
def test_parents_and_references(sample, folder):
    release, codes = read(sample.write(folder)), sample.codes
    most = 2 if "parents" in sample.tells else 1
    assert {link for link in release.parents if link.code != codes["old"]} == {
        (codes[key], codes[parent]) for key in CURRENT for parent in PARENTS[key][:most]
    }
    assert {(one.code, one.target) for one in release.references if one.system == "icd10"} == (
        {(codes["sore"], ICD10)} if "reference" in sample.tells else set()
    )


@every_sample
@pytest.mark.filterwarnings("error::medsem.errors.InputWarning")
def test_a_folder_a_zip_or_any_one_file(sample, folder):
    expected = read(sample.write(folder))
    members = files_in(folder)
    (folder / "readme.txt").write_text("A toy.\nIt has a <ClaML version too.\n")
    (folder / "guide.pdf").write_bytes(bytes(range(256)))
    for path in (folder, zipped(folder), *members):
        assert read(path) == read(path, sample.format) == expected


@every_sample
def test_gzipped(sample, folder):
    expected = read(sample.write(folder))
    for path in files_in(folder):
        path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    assert read(folder) == read(files_in(folder)[0]) == read(zipped(folder)) == expected
    largest = max(files_in(folder), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:-12])
    with pytest.raises(InputError, match=re.escape(largest.name)):
        read(folder)


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("rename", [str.lower, str.upper])
def test_windows_line_ends_marks_and_letter_case(name, rename, folder):
    expected = read(SAMPLES[name].write(folder))
    for path in files_in(folder):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
        path.rename(path.with_name(rename(path.name)))
    assert read(folder) == expected


@pytest.mark.parametrize(
    ("name", "pattern", "lost"),
    [
        ("umls", "MRCONSO.RRF", 4),
        ("umls", "MRREL.RRF", 2),
        ("snomed", "sct2_Relationship*", 1),
        ("meddra", "mdhier.asc", 3),
        ("omop", "CONCEPT.csv", 2),
        ("omop-commas", "CONCEPT.csv", 16),
        ("claml", "*", 4),
        ("mkb10", "*", 18),
        ("mkb10", "*", 4),
        ("icd11", "*", 6),
        ("atc", "*", 14),
        ("mesh", "*", 4),
        ("mesh-ascii", "*", 3),
        ("obo", "*", 3),
        ("rdf", "*", 4),
        ("rdf-skos", "*", 12),
        ("fhir", "*", 2),
        ("sheet", "*", 2),
    ],
)
@pytest.mark.filterwarnings("ignore::medsem.errors.InputWarning")
def test_a_cut_off_file_is_named_with_its_last_line(name, pattern, lost, folder):
    SAMPLES[name].write(folder)
    [path] = folder.rglob(pattern)
    path.write_bytes(kept := path.read_bytes()[:-lost])
    with pytest.raises(InputError, match=rf"{re.escape(path.name)}, (line|row) {len(kept.splitlines())}: .+\. \w"):
        read(folder)


@pytest.mark.parametrize(
    ("name", "pattern", "old", "new", "message"),
    [
        ("umls", "MRCONSO.RRF", "Upper body", "Upper|body", 'line 2: "C9000002|ENG'),
        ("umls", "MRCONSO.RRF", "Aches", b"\xe9", "line 4: the byte 0xe9"),
        ("snomed", "sct2_Concept*", "\t0\t", "\tno\t", 'line 7: active is "no"'),
        ("snomed", "sct2_Concept*", "\t0\t", "\t", "line 7: "),
        ("snomed", "sct2_Concept*", "active", "status", "line 1: the header"),
        ("meddra", "llt.asc", "$N$", "$?$", 'line 2: field 10 is "?"'),
        ("omop", "CONCEPT.csv", "Aches", "Ach\tes", "line 5: "),
        ("omop-commas", "CONCEPT.csv", '"Aches"', "a,b,c", "row 5: 12 cells"),
        ("claml", "*", ' code="XXX"', "", "line 5: a Class has no code"),
        ("claml", "*", "</Label>", "", "line 6: the XML is malformed"),
        ("claml", "*", "Body", "&body;", 'line 6: the entity "body"'),
        ("claml", "*", "UTF-8", "UTF-9", "line 1: its encoding"),
        ("claml", "*", "</Class>", '<ModifiedBy code="M"/></Class>', 'line 5: the modifier "M"'),
        ("mkb10", "*", '"Upper body";"0"', '"Upper body";"77"', 'row 3: the parent of Q90-Q99 has the ID "77"'),
        ("icd11", "*", "9Z01", "", 'row 6: "'),
        ("atc", "*", "Z01B", "Z01Б", 'row 5: "Z01Б Aches"'),
        ("mesh", "*", "D900001", "", 'line 3: the record "Body"'),
        ("mesh-ascii", "*", "MN = Z01", "Z01", 'line 4: "Z01"'),
        ("obo", "*", "id: HP:9000001\n", "", "line 9: the term has 0 ids"),
        ("obo", "*", "name: Body", "Body", 'line 11: "Body"'),
        ("obo", "*", 'neck"', "neck", "line 34: the synonym"),
        ("rdf", "*", "</rdf:RDF>\n", "", "ends before its elements are closed"),
        ("rdf-skos", "*", ":Kind", "lost:Kind", "line 6: "),
        ("fhir", "*", '"code": "001"', '"code": 1', '"code" is 1'),
        ("fhir", "*", '"code": "001",', "", "has no code"),
        ("fhir", "*", "Aches", "\\ud800", "which is not text"),
        ("sheet", "*", '"004","Aches"', '"","Aches"', 'row 7: "Aches 002 en" has no code'),
        ("sheet", "*", "retired", "maybe", 'row 9: "maybe"'),
        ("sheet", "*", "русский", "эльфийский", 'row 11: the language "эльфийский"'),
    ],
)
def test_a_malformed_file_is_named_with_the_place_and_the_value(name, pattern, old, new, message, folder):
    SAMPLES[name].write(folder)
    path = edit(folder, pattern, old, new)
    for source in (folder, zipped(folder)):
        with pytest.raises(InputError, match=f"{re.escape(path.name)}.*{re.escape(message)}"):
            read(source)


@pytest.mark.parametrize(
    ("name", "lost"),
    [("umls", "MRCONSO.RRF"), ("snomed", "sct2_Relationship"), ("meddra", "hlt_pt.asc"), ("omop", "CONCEPT.csv")],
)
def test_a_missing_companion_is_named(name, lost, folder):
    SAMPLES[name].write(folder)
    next(folder.rglob(f"{lost}*")).unlink()
    with pytest.raises(InputError, match=f"lacks {lost}"):
        read(folder)


@every_sample
@pytest.mark.parametrize("kept", [0, 1])
@pytest.mark.filterwarnings("ignore::medsem.errors.InputWarning")
def test_an_empty_release_is_refused(sample, kept, folder):
    path = sample.write(folder)
    for file in files_in(folder):
        has_header = file.suffix not in (".RRF", ".asc")
        file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[: kept * has_header]))
    for name in (None, sample.format):
        with pytest.raises(InputError):
            read(path, name)


PIECES = st.sampled_from([b"", b"\n", b"\r", b"\t", b"|", b"$", b'"', b"<", b"&", b"\\", b"[", b"\0", b"\xff", b"-1"])


@every_sample
@settings(max_examples=40)
@given(st.integers().map(Random), st.lists(PIECES | st.binary(max_size=4), min_size=1, max_size=3))
@pytest.mark.filterwarnings("ignore::medsem.errors.InputWarning")
def test_damage_gives_facts_or_an_input_error(sample, random, pieces):
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name, "release")).mkdir()
        path = sample.write(folder)
        if random.random() < 0.2:
            path = zipped(folder)
        victim = path if path.is_file() else random.choice(files_in(folder))
        for piece in pieces:
            data = victim.read_bytes()
            at = random.randint(0, len(data))
            victim.write_bytes(data[:at] + piece + data[at + random.choice([0, 1, 1, 9, 60, len(data)]) :])
        with contextlib.suppress(InputError):
            for fact in read_release(path, random.choice([None, sample.format, *FORMATS[::4]])).facts:
                assert isinstance(fact, Fact)
                assert all(isinstance(value, str | bool) for value in fact)
