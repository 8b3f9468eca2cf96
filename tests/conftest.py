import os
from pathlib import Path

import pytest
from hypothesis import settings

import medsem

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _no_imported_thesauri(tmp_path_factory):
    """The developer's own store must not change a result, or be written to."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MEDSEM_STORE", str(tmp_path_factory.mktemp("store") / "none.sqlite"))
        yield


@pytest.fixture(scope="session")
def data():
    """Public corpora and thesauri that the project may not redistribute."""
    folder = Path(os.environ.get("MEDSEM_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("set MEDSEM_DATA to run the tests on real data")
    return folder


@pytest.fixture(params=["default", "fast"])
def bundled(request):
    return request.param


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """Tests only read it."""
    return medsem.demo(tmp_path_factory.mktemp("demo"))
