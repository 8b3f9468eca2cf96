import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_is_under_100_mb_and_has_every_file_of_the_package(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    [wheel] = tmp_path.iterdir()
    files = {path for path in (ROOT / "src/medsem").rglob("*") if path.is_file() and "__pycache__" not in path.parts}
    with zipfile.ZipFile(wheel) as archive:
        assert {path.relative_to(ROOT / "src").as_posix() for path in files} <= set(archive.namelist())
    assert wheel.stat().st_size < 100e6
