"""The one table reader. Every cell comes out as text, so `007` is not 7."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from medsem.errors import InputError
from medsem.formats.delimited import read_delimited, sniff
from medsem.formats.files import kind_of, open_bytes, open_text
from medsem.formats.rows import Recognise, Row, Table, cell_text
from medsem.formats.workbooks import read_workbook

_TEXT_COLUMNS = ("id", "text")
# An object laid out over several lines, or one that opens with a wrapped list of records.
_WHOLE_OBJECT = re.compile(r'\{\s*\n|\{\s*"(?:reviews|data|items|records|results|отзывы)"\s*:\s*\[')


def read_tables(path: Path, recognise: Recognise) -> list[Table]:
    """One table, or one for each sheet of a workbook that is not blank."""
    if path.is_dir():
        return [_read_folder(path)]
    match kind_of(path):
        case ".xlsx" | ".xlsm" | ".xlsb" | ".xls" | ".ods":
            return read_workbook(path, recognise)
        case ".parquet":
            return [_read_parquet(path)]
        case ".jsonl" | ".ndjson" | ".json":
            return [_read_json(path)]
        case ".txt" if not _is_saved_table(path, recognise):
            return [Table(path, _TEXT_COLUMNS, partial(_text_rows, path.parent, [path]))]
    return [read_delimited(path, recognise)]


def json_items(path: Path) -> Iterator[tuple[int, dict[str, Any] | str]]:
    """Each line of JSON Lines, or each item of a JSON list, by its number: an object, or what is wrong with it."""
    with open_text(path) as stream:
        opening = stream.read(1000).lstrip()
        is_whole = opening.startswith("[") or bool(_WHOLE_OBJECT.match(opening))
        stream.seek(0)
        try:
            items: Iterable[Any] = _unwrapped(json.load(stream)) if is_whole else map(_json_line, stream)
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"{path} is not valid JSON ({error}). Mend it, or export it again.") from None
        for number, item in enumerate(items, 1):
            if isinstance(item, ValueError | RecursionError):
                yield number, f"not valid JSON ({getattr(item, 'msg', 'too deep')}): write one whole object a line"
            else:
                yield number, item if isinstance(item, dict) else 'not a JSON object: write {"text": "..."}'


def _unwrapped(document: Any) -> list[Any]:
    """{"reviews": [...]} is its one list of objects. An object with a text of its own is one record."""
    if isinstance(document, list):
        return document
    lists = [value for value in document.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
    return lists[0] if len(lists) == 1 and "text" not in document else [document]


def _json_line(line: str) -> Any:
    try:
        return json.loads(line) if line.strip() else {}
    except (ValueError, RecursionError) as error:
        return error


def _read_json(path: Path) -> Table:
    columns = tuple(dict.fromkeys(key for _, item in json_items(path) if isinstance(item, dict) for key in item))
    if not columns:
        raise InputError(f'{path} holds no JSON objects. Write one a line, such as {{"id": "1", "text": "..."}}.')

    def rows() -> Iterator[Row]:
        for number, item in json_items(path):
            if isinstance(item, str):
                yield Row(number, problem=item)
            else:
                yield Row(number, [cell_text(item.get(column)) for column in columns])

    return Table(path, columns, rows)


def _read_parquet(path: Path) -> Table:
    import pyarrow
    import pyarrow.parquet

    def read(take: Callable[[Any], Iterable[Any]]) -> Iterator[Any]:
        try:
            with open_bytes(path) as stream:
                # Parquet is read from its end, which a gzip stream cannot seek to.
                source = io.BytesIO(stream.read()) if path.suffix.lower() == ".gz" else stream
                yield from take(pyarrow.parquet.ParquetFile(source))
        except pyarrow.ArrowException as error:
            raise InputError(f"{path} cannot be read as Parquet ({error}). Export it again.") from None

    def rows(file: Any) -> Iterator[Row]:
        batches = file.iter_batches(1000)
        values = (row for batch in batches for row in zip(*(column.to_pylist() for column in batch), strict=True))
        return (Row(number, [cell_text(value) for value in row]) for number, row in enumerate(values, 1))

    return Table(path, tuple(read(lambda file: file.schema_arrow.names)), partial(read, rows))


def _read_folder(folder: Path) -> Table:
    files = sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )
    texts = [path for path in files if kind_of(path) == ".txt"]
    others = [path.name for path in files if kind_of(path) != ".txt"]
    if not texts:
        raise InputError(f"{folder} holds no .txt files. Give a folder of text files, or name each table in it.")
    notes = (f"{len(others)} files that are not .txt were not read, such as {others[0]}",) if others else ()
    return Table(folder, _TEXT_COLUMNS, partial(_text_rows, folder, texts), notes=notes)


def _text_rows(folder: Path, files: list[Path]) -> Iterator[Row]:
    for number, path in enumerate(files, 1):
        name = path.relative_to(folder).as_posix()
        try:
            with open_text(path) as stream:
                text = stream.read()
        except InputError as error:
            yield Row(number, problem=str(error).replace(str(path), name))
        else:
            yield Row(number, [name[: name.lower().rindex(".txt")], text])


def _is_saved_table(path: Path, recognise: Recognise) -> bool:
    """Spreadsheets save tab-separated tables as .txt; any other .txt is one text."""
    separator, header = sniff(path, recognise)
    return recognise(header.cells) >= (1 if separator == "\t" and header.number == 1 else 2)
