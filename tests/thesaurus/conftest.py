import pytest

import medsem
from tests.helpers import save_csv


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("MEDSEM_STORE", str(path := tmp_path / "store.sqlite"))
    return path


@pytest.fixture
def load(store, tmp_path):
    """Imports rows of code, term, parent and successor as a system."""

    def load(system, *rows):
        padded = [(*row, "", "")[:4] for row in rows]
        sheet = save_csv(tmp_path / "release.csv", padded, ("code", "term", "parent", "replaced by"))
        return medsem.thesaurus.import_release(sheet, system=system, store=store)

    return load
