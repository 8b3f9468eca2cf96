"""Files that others wrote."""

import pytest

from tests.thesaurus.releases.reading import read

pytestmark = pytest.mark.filterwarnings("ignore::medsem.errors.InputWarning")


@pytest.mark.parametrize(
    ("path", "system", "version", "concepts", "retired", "name", "link"),
    [
        ("formats/umls_rrf", "umls", "", 2, 0, "C0000039", None),
        ("formats/snomed_rf2", "snomed", "20180731", 103, 2, "138875005", ("243796009", "138875005")),
        ("formats/meddra_asc_fake", "meddra", "99.0", 25, 0, "40000001", ("40000005", "10000004")),
        ("formats/claml/modifiers-test.xml", "icd10", "1", 15, 0, "CM1", ("DM2N2", "DM2")),
        ("formats/claml/simple-claml.xml", "icd10", "1", 6, 0, "B", ("A.1", "A")),
        ("formats/claml/test.xml", "icd10", "2019", 9, 0, "AGE", ("ID", "B")),
        ("formats/omop", "omop", "v5.0 09-APR-22*", 2294, 103, "40316773", ("4168063", "4134120")),
        ("formats/fhir", "v3-contextcontrol", "2.1.0", 8, 0, "AN", ("AN", "_ContextControlAdditive")),
        ("formats/obo", "doid", "2026-07-31", 827, 291, "DOID:0040083", ("DOID:0040083", "DOID:874")),
        ("formats/skos", "test", "The latest and greatest version", 18, 1, "665", ("ta121", "665")),
        ("dermatology/devo.owl", "devo", "", 136, 0, "Angulated_Lines", ("Angulated_Lines", "Pattern")),
        ("dermatology/dermo.obo.gz", "dermo", "2015-10-09", 3521, 120, "DERMO:0000001", None),
        ("icd10_ru/1.2.643.5.1.13.13.11.1005_2.27.csv", "icd10", "2.27", 15_038, 101, "R51", ("A00-A09", "I")),
        ("icd10_ru/mkb10_git_modified.csv", "mkb10_git_modified", "", 14_915, 0, "R51", ("A00.0", "A00")),
        ("atc/ATC_sag_ru.csv", "atc", "", 5968, 0, "C03C", ("A01AA01", "A01AA")),
        ("atc/WHO ATC-DDD 2026-04-25.csv", "atc", "2026-04-25", 6996, 0, "N02BE01", ("A01A", "A01")),
    ],
)
def test_sample(data, path, system, version, concepts, retired, name, link):
    release = read(data / "thesauri" / path)
    assert (release.system, release.version, len(release.entries)) == (system, version, concepts)
    assert sum(entry.is_retired for entry in release.entries.values()) == retired
    assert name in {term.code for term in release.terms if term.is_preferred}
    assert link is None or link in release.parents


def test_atc_names_are_told_apart_by_alphabet(data):
    release = read(data / "thesauri/atc/ATC_sag_ru.csv")
    languages = {term.code: term.language for term in release.terms}
    assert (languages["A01AA"], languages["A01AA01"]) == ("ru", "en")
