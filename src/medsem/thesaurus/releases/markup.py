"""XML as a stream of records. Nothing outside the file is fetched, and entities cannot swell it."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from medsem.errors import InputError
from medsem.formats.files import open_bytes
from medsem.thesaurus.releases.problems import damaged, shown
from medsem.thesaurus.releases.sources import head_of

_BLOCK = 65_536
# Ontologies shorten their namespaces with entities; nothing longer has a use in a release.
_LONGEST_ENTITY = 300
_DECLARATION = b"<!ENTITY"
_NO_ENTITIES = "Entities may only shorten addresses: save the file without them."


def root_name(path: Path) -> str:
    """The root element's name without its prefix, or "" for a file that is not XML."""
    head = head_of(path)
    found = head.startswith("<") and re.search(r"<(?:[\w.-]+:)?([\w.-]+)[\s>]", re.sub(r"(?s)<!--.*?(-->|$)", "", head))
    return found[1] if found else ""


def records(path: Path) -> Iterator[tuple[int, Element]]:
    """The root with no children, then each of its children whole, with the line it starts on."""
    parser, _ = _guarded_parser(path)
    ready: list[tuple[int, Element]] = []
    builder, depth, line = TreeBuilder(), 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal builder, depth, line
        depth += 1
        if depth == 1:
            ready.append((parser.CurrentLineNumber, Element(tag, attributes)))
            return
        if depth == 2:
            builder, line = TreeBuilder(), parser.CurrentLineNumber
            parser.CharacterDataHandler = builder.data
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        if depth:
            element = builder.end(tag)
            if depth == 1:
                ready.append((line, element))

    parser.StartElementHandler, parser.EndElementHandler, parser.buffer_text = start, end, True
    for _ in _feed(path, parser):
        yield from ready
        ready.clear()


def check(path: Path) -> None:
    """Clears a file for another parser, which may forgive a cut-off end or heed declarations that XML voids."""
    parser, entities = _guarded_parser(path)
    declarations, tail = 0, b""
    for block in _feed(path, parser):
        declarations += (tail + block).count(_DECLARATION)
        tail = block[1 - len(_DECLARATION) :]
    if declarations > len(entities):
        raise InputError(f"{path} declares an entity twice or inside a comment. Remove that declaration.")


def _guarded_parser(path: Path) -> tuple[expat.XMLParserType, dict[str, int]]:
    parser = expat.ParserCreate()
    sizes: dict[str, int] = {}

    def declare(name: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
        if value is None or is_parameter:
            problem = f"the entity {shown(name)} draws on other files or declarations"
            raise damaged(path, parser.CurrentLineNumber, problem, _NO_ENTITIES)
        inner = re.findall(r"&(?!#|(?:amp|lt|gt|quot|apos);)([^;&]*);", value)
        sizes[name] = len(value) + sum(sizes.get(other, _LONGEST_ENTITY) for other in inner)
        if sizes[name] > _LONGEST_ENTITY:
            problem = f"the entity {shown(name)} may expand to more than {_LONGEST_ENTITY} characters"
            raise damaged(path, parser.CurrentLineNumber, problem, _NO_ENTITIES)

    def skip(name: str, _: bool) -> None:
        raise damaged(path, parser.CurrentLineNumber, f"the entity {shown(name)} is not declared", _NO_ENTITIES)

    parser.EntityDeclHandler, parser.SkippedEntityHandler = declare, skip
    return parser, sizes


def _feed(path: Path, parser: expat.XMLParserType) -> Iterator[bytes]:
    with open_bytes(path) as stream:
        while True:
            block = stream.read(_BLOCK)
            try:
                parser.Parse(block, not block)
            except expat.ExpatError as error:
                problem = "is malformed" if block else "ends before its elements are closed"
                raise damaged(path, error.lineno, f"the XML {problem} ({expat.ErrorString(error.code)})") from None
            except (LookupError, ValueError) as error:
                raise damaged(path, 1, f"its encoding cannot be read ({error})", "Save it as UTF-8.") from None
            yield block
            if not block:
                return
