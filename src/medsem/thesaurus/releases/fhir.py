"""A FHIR CodeSystem in JSON."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from medsem.errors import InputError
from medsem.thesaurus.facts import Entry, Fact, Parent, Release, Successor, Term
from medsem.thesaurus.releases.languages import language_code
from medsem.thesaurus.releases.lines import lines
from medsem.thesaurus.releases.problems import AGAIN, damaged, shown
from medsem.thesaurus.releases.sources import head_of, only, stem_of
from medsem.thesaurus.systems import known_system, local_name, system_at, system_name

_Object = Mapping[str, Any]

_MARK = re.compile(r'"resourceType"\s*:\s*"CodeSystem"|"concept"\s*:\s*\[')
_OTHER_RESOURCE = re.compile(r'\{\s*"resourceType"\s*:\s*"(?!CodeSystem")')
_SURROGATE = re.compile("[\ud800-\udfff]")
_STANDARD_PROPERTY = "http://hl7.org/fhir/concept-properties#"


def claims(path: Path) -> bool:
    head = head_of(path)
    return head.startswith("{") and bool(_MARK.search(head)) and not _OTHER_RESOURCE.match(head)


def read(files: Sequence[Path]) -> Release:
    path = only(files)
    resource = _load(path)
    if not isinstance(resource, dict) or resource.get("resourceType") != "CodeSystem":
        raise InputError(f'{path} has no "resourceType": "CodeSystem". Save the code system as a file of its own.')
    url, key, name, version = (_text(path, resource, key) for key in ("url", "id", "name", "version"))
    # An address such as ".../hpo/CodeSystem/onsets" is only near a known system.
    system = known_system(local_name(url)) if "/CodeSystem/" in url else system_at(url)
    return Release(system or system_name(key or name or stem_of(path)), version, _facts(path, resource))


def _load(path: Path) -> Any:
    numbered = list(lines(path, ending=""))
    try:
        return json.loads("\n".join(line for _, line in numbered))
    except json.JSONDecodeError as error:
        number = numbered[error.lineno - 1][0] if numbered else 1
        near = shown(error.doc[max(error.pos - 20, 0) : error.pos + 20].replace("\n", " "))
        raise damaged(path, number, f"the JSON is cut short or malformed near {near} ({error.msg})") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON ({error}). {AGAIN}") from None


def _facts(path: Path, resource: _Object) -> Iterator[Fact]:
    language = language_code(_text(path, resource, "language"))
    # A code system names its properties as it likes, and gives their meaning by address.
    meanings = {
        _text(path, declared, "code"): uri.removeprefix(_STANDARD_PROPERTY)
        for declared in _objects(path, resource, "property")
        if (uri := _text(path, declared, "uri")).startswith(_STANDARD_PROPERTY)
    }
    waiting = [("", concept) for concept in reversed(_objects(path, resource, "concept"))]
    while waiting:
        parent, concept = waiting.pop()
        if not (code := _text(path, concept, "code")):
            raise InputError(f"{path}: the concept {shown(json.dumps(concept))} has no code. Give it one.")
        yield from _described(code, list(_properties(path, concept, meanings)))
        yield from _terms(path, code, concept, language)
        if parent:
            yield Parent(code, parent)
        waiting += ((code, child) for child in reversed(_objects(path, concept, "concept")))


def _properties(path: Path, concept: _Object, meanings: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for one in _objects(path, concept, "property"):
        name, coding = _text(path, one, "code"), one.get("valueCoding")
        value = _text(path, coding, "code") if isinstance(coding, dict) else _text(path, one, "valueCode")
        value = "true" if one.get("valueBoolean") is True else value or _text(path, one, "valueString")
        if value:
            yield meanings.get(name, name).lower().replace("-", ""), value


def _described(code: str, properties: Sequence[tuple[str, str]]) -> Iterator[Fact]:
    """A concept that is only deprecated may still be used."""
    is_retired = not {("inactive", "true"), ("status", "retired"), ("status", "inactive")}.isdisjoint(properties)
    yield Entry(code, dict(properties).get("kind", "").lower(), is_retired)
    for name, value in properties:
        if name in ("parent", "subsumedby"):
            yield Parent(code, value)
        elif name == "child":
            yield Parent(value, code)
        elif name == "replacedby":
            yield Successor(code, value)


def _terms(path: Path, code: str, concept: _Object, language: str) -> Iterator[Term]:
    named = set()
    if display := _text(path, concept, "display"):
        named.add(language)
        yield Term(code, display, language, True)
    for designation in _objects(path, concept, "designation"):
        use = _text(path, designation["use"], "code") if isinstance(designation.get("use"), dict) else ""
        if (text := _text(path, designation, "value")) and use != "definition":
            own = language_code(_text(path, designation, "language")) or language
            if is_preferred := own not in named and use in ("", "display", "preferredForLanguage"):
                named.add(own)
            yield Term(code, text, own, is_preferred)


def _text(path: Path, holder: _Object, key: str) -> str:
    value = holder.get(key, "")
    if not isinstance(value, str) or _SURROGATE.search(value):
        raise InputError(
            f'{path}: "{key}" is {json.dumps(value)[:60]}, which is not text. Mend it, or export it again.'
        )
    return value.strip()


def _objects(path: Path, holder: _Object, key: str) -> list[_Object]:
    value = holder.get(key, [])
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise InputError(f'{path}: "{key}" is {json.dumps(value)[:60]}, not a list of objects. Export it again.')
    return value
