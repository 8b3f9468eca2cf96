"""RDF/XML, Turtle and N-Triples as a stream of statements."""

import codecs
import re
from collections.abc import Container, Iterator
from pathlib import Path

from medsem.errors import InputError
from medsem.formats.files import open_bytes
from medsem.thesaurus.releases.markup import check, root_name
from medsem.thesaurus.releases.problems import AGAIN, damaged
from medsem.thesaurus.releases.sources import head_of

BASE = "file:///"
# The subject, the predicate, the object and, if that is a literal, its language tag or "".
Triple = tuple[str, str, str, str | None]


def is_xml(path: Path) -> bool:
    """An address in angle brackets, with which Turtle may start too, has no space in it."""
    return bool(re.match(r"<[?!]|<[\w:.-]+\s", head_of(path)))


def check_syntax(path: Path) -> None:
    if is_xml(path):
        check(path)
        if root_name(path) == "Ontology":
            raise InputError(f"{path} is OWL/XML, which is not read. Save it as RDF/XML or Turtle.")


def triples(path: Path, predicates: Container[str]) -> Iterator[Triple]:
    """Blank nodes start with "_:", and are named anew at each reading. The parser follows no address."""
    from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

    syntax = RdfFormat.RDF_XML if is_xml(path) else RdfFormat.TURTLE
    with open_bytes(path) as stream:
        if stream.read(3) != codecs.BOM_UTF8:
            stream.seek(0)
        try:
            # Published ontologies are full of addresses that are not quite valid.
            for quad in parse(stream, syntax, base_iri=BASE, lenient=True):
                if (predicate := quad.predicate.value) not in predicates:
                    continue
                subject, value = quad.subject, quad.object
                name = subject.value if isinstance(subject, NamedNode) else str(subject)
                if isinstance(value, Literal):
                    yield name, predicate, value.value.strip(), value.language or ""
                elif isinstance(value, NamedNode | BlankNode):
                    yield name, predicate, value.value if isinstance(value, NamedNode) else str(value), None
        except SyntaxError as error:
            problem = f"it is not valid {syntax.name} ({error.msg[:200]})"
            remedy = f"{AGAIN} If it is in another syntax or encoding, save it as RDF/XML or Turtle in UTF-8."
            if error.lineno:
                raise damaged(path, error.lineno, problem, remedy) from None
            raise InputError(f"{path}: {problem}. {remedy}") from None
