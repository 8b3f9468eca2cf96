"""The files of a release, whether they lie in a folder or in a zip."""

import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from medsem.errors import InputError
from medsem.formats.files import open_bytes
from medsem.thesaurus.releases.problems import AGAIN

_HEAD_BYTES = 65_536

if TYPE_CHECKING:
    _Path = Path
else:
    _Path = type(Path())  # Path itself cannot be subclassed before Python 3.12.


class _Member(_Path):
    """A file in a zip, as a path that every reader can open, so that gigabytes need not be unpacked."""

    archive: Path
    member: zipfile.ZipInfo

    def open(self, *_: Any, **__: Any) -> Any:
        if self.member.flag_bits & 1:
            raise InputError(f"{self.archive} has a password. Unpack it, and name the folder.")
        with zipfile.ZipFile(self.archive) as archive:
            stream = archive.open(self.member)
        if self.member.filename.lower().endswith(".gz"):
            with stream:
                # The member stays packed in memory: a GzipFile would not close the stream under it.
                return gzip.GzipFile(fileobj=io.BytesIO(stream.read()))
        return stream


@contextmanager
def zip_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, lzma.LZMAError, NotImplementedError, UnicodeDecodeError) as error:
        raise InputError(f"{path} cannot be read as a zip ({error}). Download it again, or unpack it first.") from None


def files_under(path: Path) -> list[Path]:
    """Every file of a folder or a zip but the hidden ones, or else the one file named."""
    if path.is_dir():
        return sorted(file for file in path.rglob("*") if _is_shown(file.relative_to(path).parts) and file.is_file())
    with open_bytes(path) as stream:
        if path.suffix.lower() != ".zip":
            return [path]
        members = zipfile.ZipFile(stream).infolist()
    return sorted(_members(path, members))


def beside(file: Path) -> list[Path]:
    return sorted(other for other in file.parent.glob("*") if other.is_file())


def name_of(path: Path) -> str:
    return path.name.lower().removesuffix(".gz")


def stem_of(path: Path) -> str:
    return Path(name_of(path)).stem


def version_in_name(path: Path) -> str:
    found = re.search(r"(?<!\d)(?:19|20)\d\d(?:-\d\d){0,2}(?!\d)", path.name)
    return found[0] if found else ""


def head_of(path: Path) -> str:
    """Enough of a file to tell its format by ASCII marks, in whatever encoding."""
    with open_bytes(path) as stream:
        return stream.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore").lstrip()


def only(files: Sequence[Path]) -> Path:
    if len(files) > 1:
        raise several_releases(files)
    return files[0]


def optional(files: Iterable[Path], name: str) -> Path | None:
    found = [file for file in files if name_of(file) == name.lower()]
    return only(found) if found else None


def required(files: Sequence[Path], name: str) -> Path:
    if file := optional(files, name):
        return file
    raise missing(files[0].parent, name)


def missing(folder: Path, name: str) -> InputError:
    return InputError(f"{folder} lacks {name}, which is part of the release. {AGAIN}")


def several_releases(files: Sequence[Path]) -> InputError:
    return InputError(f"{files[0]} and {files[1]} are different releases or copies of one. Name the one to read.")


def _members(archive: Path, members: Iterable[zipfile.ZipInfo]) -> Iterator[Path]:
    for member in members:
        parts = re.sub(r"(?i)\.gz$", "", member.filename).replace("\\", "/").split("/")
        if parts[-1] and _is_shown(parts):
            file = _Member(archive, *parts)
            file.archive, file.member = archive, member
            yield file


def _is_shown(parts: Sequence[str]) -> bool:
    return not any(part.startswith((".", "~$", "__MACOSX")) and part != "." for part in parts)
