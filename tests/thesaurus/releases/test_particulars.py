"""What only one format, or the choice among them, has to get right."""

import re
import shutil
import tracemalloc
import zipfile

import openpyxl
import pytest

from medsem.errors import InputError, InputWarning
from medsem.thesaurus.releases import FORMATS, read_release
from medsem.thesaurus.systems import reference
from tests.thesaurus.releases import samples
from tests.thesaurus.releases.reading import edit, read
from tests.thesaurus.releases.samples import atom, rubric, save, save_rf2, save_rows

pytestmark = pytest.mark.filterwarnings("error::medsem.errors.InputWarning")


def names(release):
    return {term.code: term.text for term in release.terms if term.is_preferred}


@pytest.mark.parametrize(("name", "text"), [("notes.txt", "Hello"), ("a.csv", "x,y\n1,2"), ("a.pdf", "%PDF")])
def test_an_unknown_file_gets_the_list_of_formats(name, text, tmp_path):
    for path in (save(tmp_path / name, [text]), tmp_path):
        with pytest.raises(InputError, match=", ".join(FORMATS)):
            read_release(path)


def test_a_wrong_path_or_format(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_release(tmp_path / "lost.zip")
    with pytest.raises(InputError, match=r'no format "rff".*umls'):
        read_release(tmp_path, "rff")
    with pytest.raises(InputError, match="cannot be read as a zip"):
        read_release(save(tmp_path / "a.zip", ["PK"]))


def test_two_releases_in_a_folder_are_not_mixed(tmp_path):
    samples.obo(tmp_path)
    samples.owl(tmp_path)
    with pytest.raises(InputError, match=r"toy\.obo and .*toy\.owl"):
        read(tmp_path)
    assert read(tmp_path, "obo").system == "hpo"
    for language in ("English", "Russian"):
        samples.meddra(tmp_path / "both" / language, language)
    with pytest.raises(InputError, match=r"English.* and .*Russian"):
        read(tmp_path / "both")


def test_a_zip_with_a_password(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(samples.obo(tmp_path), "toy.obo")
        archive.infolist()[0].flag_bits |= 1
    with pytest.raises(InputError, match="password"):
        read(tmp_path / "a.zip")


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("SNOMEDCT_US_2025_09_01:123", ("snomed", "123")),
        ("UMLS_CUI:C1", ("umls", "C1")),
        ("MSH:D1", ("mesh", "D1")),
        ("MedDRA:1", ("meddra", "1")),
        ("ICD10CM:R51.9", ("icd10cm", "R51.9")),
        ("HP:1", ("hpo", "HP:1")),
        ("DOID:4", ("doid", "DOID:4")),
        ("http://purl.obolibrary.org/obo/HP_1", ("hpo", "HP:1")),
        ("http://snomed.info/id/123", ("snomed", "123")),
        ("http://id.nlm.nih.gov/mesh/2024/D1", ("mesh", "D1")),
        ("http://purl.bioontology.org/ontology/ATC/N02", ("atc", "N02")),
        ("http://id.who.int/icd/release/11/mms/123", ("id.who.int/icd/release/11/mms", "123")),
    ],
)
def test_system_names(target, expected):
    assert reference("1", target)[1:3] == expected


@pytest.mark.parametrize("name", ["claml", "mesh", "rdf"])
@pytest.mark.parametrize(
    "entities",
    [
        '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)),
        '<!ENTITY e0 "">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)),
        '<!ENTITY e9 "&later;&later;"><!ENTITY later "ha">',
        '<!ENTITY e9 SYSTEM "neighbour.txt">',
    ],
    ids=["bomb", "empty bomb", "forward", "external"],
)
def test_entities_that_swell_or_fetch_are_refused(name, entities, tmp_path):
    path = samples.WRITERS[name](tmp_path)
    first, rest = re.sub("<!DOCTYPE.*\n", "", path.read_text("utf-8")).split("\n", 1)
    save(path, [first, f"<!DOCTYPE x [{entities}]>", rest.replace("Aches", "&e9;")])
    with pytest.raises(InputError, match="line 2: the entity"):
        read(path)


def test_rdf_refuses_entities_that_only_its_parser_would_see(tmp_path):
    path = samples.owl(tmp_path)
    edit(tmp_path, "*", "]>", '<!-- <!ENTITY hidden "ha"> -->]>')
    with pytest.raises(InputError, match="inside a comment"):
        read(path)


def test_umls_suppression_and_source_codes(tmp_path):
    atoms = [
        atom("C1", "Gone", source="MDR", suppress="O"),
        atom("C2", "Kept", source="MSH", kind="PEP", code="D1"),
        atom("C2", "Kept", status="S", source="MDRRUS", code="100"),
        atom("C2", "Kept", source="RXNORM", code="NOCODE"),
        atom("C3", "Odd", suppress="Y"),
        atom("C2", "Out of order", status="S", suppress="O"),
    ]
    save_rows(tmp_path / "META/MRCONSO.RRF", atoms, "|", closed=True)
    save(tmp_path / "META/MRREL.RRF", [])
    save(tmp_path / "release.dat", ["# About", "umls.release.name=2098AB"])
    release = read(tmp_path)
    assert release.version == "2098AB"
    assert [code for code, entry in release.entries.items() if entry.is_retired] == ["C1"]
    assert names(release) == {"C1": "Gone", "C2": "Kept", "C3": "Odd"}
    assert release.references == {("C2", "mesh", "D1", "related"), ("C2", "meddra", "100", "exact")}


def test_umls_shorter_than_its_listing_is_read_with_a_warning(tmp_path):
    edit(samples.umls(tmp_path), "MRFILES.RRF", "|8|", "|9|")
    with pytest.warns(InputWarning, match="has 8 rows, but MRFILES.RRF lists 9"):
        assert len(read(tmp_path).entries) == 6


def test_umls_streams_and_is_utf8_however_late_that_shows(tmp_path):
    atoms = [*(atom(f"C{n:07}", "Long name " * 40) for n in range(10_000)), atom("C1", "Голова", "RUS")]
    save_rows(tmp_path / "MRCONSO.RRF", atoms, "|", closed=True)
    save(tmp_path / "MRREL.RRF", [])
    tracemalloc.start()
    try:
        russian = [fact.text for fact in read_release(tmp_path).facts if "ru" in fact]
        assert tracemalloc.get_traced_memory()[1] < 500_000
    finally:
        tracemalloc.stop()
    assert russian == ["Голова"]


@pytest.mark.parametrize("other", ["Full", "Delta"])
def test_snomed_reads_only_the_snapshot(other, tmp_path):
    expected = read(samples.snomed(tmp_path))
    save_rf2(tmp_path / other, f"sct2_Concept_{other}", "definitionStatusId", [(1, "1", "1")])
    assert read(tmp_path) == expected
    shutil.rmtree(tmp_path / "Snapshot")
    with pytest.raises(InputError, match="is not a Snapshot file"):
        read(tmp_path)


@pytest.mark.parametrize(("date", "has_parent"), [("20990601", False), ("20980101", True)])
def test_snomed_takes_the_later_row_of_an_edition_and_its_extension(date, has_parent, tmp_path):
    link = samples.SCTID["upper"], samples.SCTID["body"]
    rows = [(0, "0", *link, "0", "116680003", "1", "1")]
    save_rf2(tmp_path / "Extension", "sct2_Relationship_Snapshot", samples.RELATIONSHIPS, rows, f"AA1_{date}")
    assert (link in read(samples.snomed(tmp_path)).parents) == has_parent


def test_snomed_without_language_sets_goes_by_full_names(tmp_path):
    shutil.rmtree(samples.snomed(tmp_path) / "Snapshot/Refset/Language")
    with pytest.warns(InputWarning, match="language reference set"):
        assert names(read(tmp_path))[samples.SCTID["sore"]] == "Sore head"


def test_meddra_in_russian_with_primary_paths(tmp_path):
    release = read(samples.meddra(tmp_path, "Russian", dict.fromkeys(samples.NAMES, samples.RUSSIAN)))
    body, upper, head, _, sore, old = samples.MEDDRA.values()
    assert {term[1:] for term in release.terms} == {(samples.RUSSIAN, "ru", True)}
    assert release.references == {(sore, "meddra", code, "primary") for code in (head, upper, body)}
    assert release.entries[old].level == "llt"
    assert (old, sore) in release.parents
    assert (sore, sore) not in release.parents


def test_omop_maps_and_the_languages_of_synonyms(tmp_path):
    language = "7\tRussian language\tLanguage\tLanguage\tValue\t\t7\t19700101\t20991231\t\n"
    edit(samples.omop(tmp_path), "CONCEPT.csv", "\n", f"\n{language}")
    edit(tmp_path, "CONCEPT_SYNONYM.csv", "\n", '\n7\t"Русский\t7\n')
    release = read(tmp_path)
    assert ("7", '"Русский', "ru", False) in release.terms
    maps = {(one.code, one.target) for one in release.references if one.system == "omop"}
    assert maps == {(samples.OMOP["old"], samples.OMOP["sore"])}


def test_claml_modifiers_and_labels(tmp_path):
    def element(tag, attributes, name, inner=""):
        return f"<{tag} {attributes}>{inner}{rubric('preferred', name)}</{tag}>"

    def category(code, name, inner):
        return element("Class", f'code="{code}" kind="category"', name, inner)

    under, unless = '<SuperClass code="Q90"/>', '<Meta name="excludeOnPrecedingModifier" value="side .1"/>'
    listed = '<Fragment type="list">Vitamin B<Term>1</Term>:</Fragment><Fragment type="list">lack</Fragment>'
    lines = [
        element("ModifierClass", 'modifier="side" code=".0"', "left"),
        element("ModifierClass", 'modifier="side" code=".1"', "right"),
        element("ModifierClass", 'modifier="age" code="5"', "old", unless),
        category("Q90", "Arm", '<ModifiedBy code="age" position="5"/>'),
        category("Q90.0", "Elbow", under),
        category("Q90.1", "Wrist", f'{under}<ExcludeModifier code="age"/>{rubric("preferredLong", "Arm: Wrist")}'),
        category("Q91", "Leg", f'<ModifiedBy code="side"/><ModifiedBy code="age"/>{rubric("inclusion", listed)}'),
        category("Q92", "Ear", '<ModifiedBy code="side" all="false"><ValidModifierClass code=".1"/></ModifiedBy>'),
        category("Q93", "Jaw", '<ModifiedBy code="age" position="5"/>'),
    ]
    release = read(samples.save_claml(tmp_path, lines))
    assert {code: name for code, name in names(release).items() if len(code) > 3} == {
        "Q90.0": "Elbow",
        "Q90.05": "Elbow: old",
        "Q90.1": "Arm: Wrist",
        "Q91.0": "Leg: left",
        "Q91.05": "Leg: left: old",
        "Q91.1": "Leg: right",
        "Q92.1": "Ear: right",
        "Q93.X5": "Jaw: old",
    }
    assert {("Q91.05", "Q91.0"), ("Q91.0", "Q91")} <= release.parents
    assert ("Q91", "Vitamin B1 lack", "en", False) in release.terms


def test_icd11_in_english_and_twice_in_one_download(tmp_path):
    rows = [
        ["Linearization (release) URI", "Code", "BlockId", "Title", "ClassKind", "ChapterNo"],
        ["", "", "", "Extras", "chapter", "X"],
        ["http://example.org/11/mms/123", "", "", "- Non-stop things", "block", "X"],
    ]
    save_rows(tmp_path / "table.txt", rows, "\t")
    samples.save_workbook(tmp_path / "table.xlsx", rows)
    release = read(tmp_path)
    assert release.terms == {("X", "Extras", "en", True), ("123", "Non-stop things", "en", True)}
    assert release.parents == {("123", "X")}


def test_mesh_supplements_stand_under_their_headings(tmp_path):
    samples.mesh_ascii(tmp_path)
    save(tmp_path / "c2099.bin", ["*NEWRECORD", "RECTYPE = C", "NM = toyol", "SY = T-1|x", "HM = *Aches/y", "UI = C1"])
    from_ascii = read(tmp_path)
    assert ("C1", samples.MESH["aches"]) in from_ascii.parents
    samples.mesh(tmp_path)
    lines = [
        "<SupplementalRecordSet><SupplementalRecord><SupplementalRecordUI>C1</SupplementalRecordUI>",
        "<SupplementalRecordName><String>toyol</String></SupplementalRecordName><Term><String>T-1</String></Term>",
        "<HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo><DescriptorUI>*D900004</DescriptorUI>",
        "</DescriptorReferredTo></HeadingMappedTo></HeadingMappedToList></SupplementalRecord></SupplementalRecordSet>",
    ]
    save(tmp_path / "supp2099.xml", lines)
    assert read(tmp_path) == from_ascii


def test_obo_particulars(tmp_path):
    text = r"""ontology: doid/subsets/slim
        ! A comment.
        [Term]
        id: DOID:1
        name: 2-{[a]b}acid\: mild ! not this
        alt_id: DOID:2
        alt_id: DOID:3
        synonym: "ouch! {x=1}" RELATED layperson []
        synonym: "unscoped" []
        xref: MESH:D1 {source="x"}
        property_value: skos:broadMatch "MESH:D1" xsd:string
        [Term]
        id: DOID:3"""
    release = read(save(tmp_path / "a.obo", [text]))
    assert release.system == "doid"
    assert {term.text for term in release.terms} == {"2-{[a]b}acid: mild", "ouch! {x=1}"}
    assert release.references == {("DOID:1", "mesh", "D1", "broader")}
    assert release.successors == {("DOID:2", "DOID:1")}
    assert [code for code, entry in release.entries.items() if entry.is_retired] == ["DOID:2"]


def test_owl_definitions_unlabelled_classes_and_shared_names(tmp_path):
    lines = [
        ":Pattern a owl:Class . <http://example.org/other#Pattern> a owl:Class .",
        ":Blue_Veil a owl:Class; owl:equivalentClass [owl:intersectionOf ([a owl:Restriction] :Pattern)] .",
    ]
    release = read(save(tmp_path / "Skin.owl", [*samples.PREFIXES, *lines]))
    assert release.system == "skin"
    assert names(release) == {
        "Pattern": "Pattern",
        "http://example.org/other#Pattern": "Pattern",
        "Blue_Veil": "Blue Veil",
    }
    assert release.parents == {("Blue_Veil", "Pattern")}


def test_n_triples_and_skos_xl(tmp_path):
    xl, one = "http://www.w3.org/2008/05/skos-xl#", "<http://example.org/1>"
    lines = [
        f"{one} <http://www.w3.org/2004/02/skos/core#broader> <http://example.org/0> .",
        f"{one} <{xl}prefLabel> _:a .",
        f'_:a <{xl}literalForm> "One"@en .',
    ]
    assert read(save(tmp_path / "a.nt", lines)).terms == {("1", "One", "en", True)}


def test_owl_xml_is_refused_with_a_remedy(tmp_path):
    with pytest.raises(InputError, match="Save it as RDF/XML"):
        read(save(tmp_path / "a.owl", ['<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>']))


def test_a_sheet_with_a_column_for_each_language(tmp_path):
    lines = [
        "Артикул;Название (ru);name_en;Синонимы;Код АТХ;Действует;Цена",
        "007;Тойол;Toyol;Той|Т, форте;Z01, Z02;нет;5",
    ]
    (tmp_path / "vocabulary.csv").write_text("\n".join(lines), "utf-16")
    with pytest.warns(InputWarning, match='not read: "Цена"'):
        release = read(tmp_path)
    assert release.entries == {"007": ("007", "", True)}
    assert {term[1:] for term in release.terms} == {
        ("Тойол", "ru", True),
        ("Toyol", "en", True),
        ("Той", "", False),
        ("Т, форте", "", False),
    }
    assert {one[1:3] for one in release.references} == {("atc", "Z01"), ("atc", "Z02")}


def test_a_list_of_brands_by_atc_code_is_a_sheet(tmp_path):
    release = read(save(tmp_path / "brands.csv", ["ATC code,Name", "Z01AA01,Toyol", "Z01AA01,Toyex"]))
    assert (release.system, names(release), len(release.terms)) == ("brands", {"Z01AA01": "Toyol"}, 2)


def test_every_fitting_sheet_of_a_workbook_is_read(tmp_path):
    workbook = openpyxl.load_workbook(path := samples.sheet_workbook(tmp_path))
    for title, rows in {"More": [["code", "term"], [7, "Seven"]], "Notes": [["By", "On"]]}.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    with pytest.warns(InputWarning, match="sheet Notes: not read"):
        assert names(read(path))["7"] == "Seven"
