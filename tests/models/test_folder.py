import json

import pytest

from medsem.errors import InputError
from medsem.models.folder import FORMAT, open_model, save_model


@pytest.fixture
def folder(tmp_path):
    return save_model(tmp_path / "model", "reviews", {"languages": ["ru"]}, {"weights": b"123"})


def test_the_version_follows_the_weights(folder):
    assert open_model(str(folder.path), "reviews").version == folder.version
    assert save_model(folder.path, "reviews", folder.settings, {"weights": b"124"}).version != folder.version


def test_a_newer_format_is_refused_with_both_numbers(folder):
    manifest = folder.path / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": FORMAT + 1}))
    with pytest.raises(InputError, match=f"format {FORMAT + 1}, and this medsem reads up to format {FORMAT}"):
        open_model(folder.path, "reviews")


def test_a_damaged_or_missing_part_is_named(folder):
    (folder.path / "weights").write_bytes(b"12")
    with pytest.raises(InputError, match="weights is damaged"):
        folder.read("weights")
    (folder.path / "weights").unlink()
    with pytest.raises(InputError, match="lacks weights"):
        open_model(folder.path, "reviews")


def test_an_unknown_name_lists_the_bundled_models():
    with pytest.raises(InputError, match=r"bundled model's name \(default, fast\)"):
        open_model("best", "reviews")
