"""Opening users' files, and replacing ours atomically."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from medsem.errors import InputError

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "koi8-r", "cp1252"]
_SAMPLE_BYTES = 4_000_000


def kind_of(path: Path) -> str:
    """The file's ending in lower case, looking through `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield cast("IO[bytes]", stream)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file. Check the name and the folder.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read ({error}). Check that it is a whole file that you may open.") from None


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """Line endings are left as they are, so that offsets refer to the file."""
    import chardet

    with open_bytes(path) as stream:
        sample = stream.read(_SAMPLE_BYTES)
        # Plain ASCII says nothing about the letters further on.
        while sample.isascii() and (more := stream.read(_SAMPLE_BYTES)):
            sample = more
        stream.seek(0)
        encoding = chardet.detect(
            sample, include_encodings=_ENCODINGS, max_bytes=_SAMPLE_BYTES, no_match_encoding="utf-8"
        )["encoding"]
        if encoding is None:
            raise InputError(f"{path} is not a text file. Save it as CSV (UTF-8) or XLSX.")
        try:
            yield io.TextIOWrapper(stream, encoding, newline="")
        except UnicodeError as error:
            raise InputError(f"{path} is not all in one encoding ({error}). Save it as UTF-8.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write, which takes the place of `path` only if the block succeeds."""
    draft = path.with_name(f".medsem-{os.urandom(8).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written ({error.strerror}). Close it if it is open, or choose another place."
        ) from None
    finally:
        if draft.exists():
            draft.unlink()
