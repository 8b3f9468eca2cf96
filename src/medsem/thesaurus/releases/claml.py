"""ICD-10 and other classifications in ClaML. They are small, and modifiers need the whole tree, so it is held."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element

from medsem.errors import InputError
from medsem.thesaurus.facts import Entry, Fact, Parent, Release, Term
from medsem.thesaurus.releases.languages import language_code
from medsem.thesaurus.releases.markup import records, root_name
from medsem.thesaurus.releases.problems import damaged, shown
from medsem.thesaurus.releases.sources import only

# Modifiers multiply, so a few lines could ask for billions of codes.
_MOST_MODIFIED = 2_000_000


@dataclass
class _Tree:
    path: Path
    version: str = ""
    classes: dict[str, Element] = field(default_factory=dict)
    parents: defaultdict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    modifiers: defaultdict[str, dict[str, Element]] = field(default_factory=lambda: defaultdict(dict))
    rubrics: dict[str, Element] = field(default_factory=dict)
    lines: dict[Element, int] = field(default_factory=dict)


def claims(path: Path) -> bool:
    return root_name(path) == "ClaML"


def read(files: Sequence[Path]) -> Release:
    tree = _Tree(only(files))
    for line, element in records(tree.path):
        if element.tag == "Title":
            tree.version = element.get("version") or element.get("date", "")
        elif element.tag == "Classification":
            raise InputError(f"{tree.path} is ClaML 3, which is not read. Download the release in ClaML 2.")
        elif element.tag in ("Class", "ModifierClass"):
            _add(tree, line, element)
    return Release("icd10", tree.version, _facts(tree))


def _add(tree: _Tree, line: int, element: Element) -> None:
    if not (code := element.get("code")):
        raise damaged(tree.path, line, f"a {element.tag} has no code")
    tree.lines[element] = line
    tree.rubrics |= {key: rubric for rubric in element.iterfind("Rubric") if (key := rubric.get("id"))}
    if element.tag == "ModifierClass":
        tree.modifiers[element.get("modifier", "")][code] = element
        return
    tree.classes[code] = element
    tree.parents[code] |= dict.fromkeys(_codes(element, "SuperClass"))
    for child in _codes(element, "SubClass"):
        tree.parents[child][code] = None


def _facts(tree: _Tree) -> Iterator[Fact]:
    branches = {parent for parents in tree.parents.values() for parent in parents}
    categories = {code for code, element in tree.classes.items() if element.get("kind", "").lower() == "category"}
    modified = 0
    for code, element in tree.classes.items():
        is_subcategory = code in categories and not categories.isdisjoint(tree.parents[code])
        yield Entry(code, "subcategory" if is_subcategory else element.get("kind", "").lower())
        names = _names(tree, element)
        yield from (Term(code, text, language, True) for language, text in names.items())
        yield from (Term(code, text, language) for language, text in _labels(tree, element, "inclusion"))
        yield from (Parent(code, parent) for parent in tree.parents[code])
        if code in branches:
            continue
        for fact in _modified(tree, code, names, _modifiers_of(tree, code)):
            if (modified := modified + isinstance(fact, Entry)) > _MOST_MODIFIED:
                problem = f"modifiers have made more than {_MOST_MODIFIED:,} codes by {shown(code)}"
                raise damaged(tree.path, tree.lines[element], problem)
            yield fact


def _modifiers_of(tree: _Tree, code: str) -> list[Element]:
    """A class inherits the modifiers of those above it, unless it or one between excludes them."""
    lineage: dict[str, Element] = {}
    while code in tree.classes and code not in lineage:
        lineage[code] = tree.classes[code]
        code = next(iter(tree.parents[code]), "")
    uses: dict[str, Element] = {}
    for element in reversed(lineage.values()):
        for use in element.iterfind("ModifiedBy"):
            if (modifier := use.get("code", "")) not in tree.modifiers:
                raise damaged(tree.path, tree.lines[element], f"the modifier {shown(modifier)} is not defined")
            uses[modifier] = use
        for modifier in _codes(element, "ExcludeModifier"):
            uses.pop(modifier, None)
    placed = sorted(uses.values(), key=_position)
    return placed if all(map(_position, placed)) else list(uses.values())


def _modified(
    tree: _Tree, base: str, names: Mapping[str, str], uses: Sequence[Element], before: str = ""
) -> Iterator[Fact]:
    """`before` is the modifier and class that made `base`, as an exclusion spells them."""
    if not uses:
        return
    modifier, valid = uses[0].get("code", ""), _codes(uses[0], "ValidModifierClass")
    # A class that spells out the modifier's place itself goes on to the next modifier.
    if 0 < _position(uses[0]) <= len(base.replace(".", "")):
        yield from _modified(tree, base, names, uses[1:], before)
        return
    for suffix, element in tree.modifiers[modifier].items():
        excluded = [meta.get("value") for meta in element.iterfind("Meta[@name='excludeOnPrecedingModifier']")]
        code = _joined(base, suffix, _position(uses[0]))
        if (suffix not in valid and (valid or uses[0].get("all") == "false")) or before in excluded:
            continue
        if code in tree.classes:
            continue
        own = _names(tree, element)
        full = {language: f"{name}: {own[language]}" for language, name in names.items() if language in own}
        yield from (Entry(code, "subcategory"), Parent(code, base))
        yield from (Term(code, text, language, True) for language, text in full.items())
        yield from _modified(tree, code, full, uses[1:], f"{modifier} {suffix}")


def _joined(base: str, suffix: str, position: int) -> str:
    """An ICD code has one dot, after its third character, and an X in any place that it skips."""
    if not re.fullmatch(r"[A-Z]\d\d(\.\w+)?", base):
        return base + suffix
    letters = base.replace(".", "").ljust(position - 1, "X") + suffix.lstrip(".")
    return f"{letters[:3]}.{letters[3:]}"


def _position(use: Element) -> int:
    return int(position) if re.fullmatch("[0-9]{1,2}", position := use.get("position", "")) else 0


def _codes(element: Element, tag: str) -> list[str]:
    return [code for child in element.iterfind(tag) if (code := child.get("code"))]


def _names(tree: _Tree, element: Element) -> dict[str, str]:
    """Where there is a long title, the short one means little alone: "Upper lip" for a cancer of it."""
    return dict(_labels(tree, element, "preferred")) | dict(_labels(tree, element, "preferredLong"))


def _labels(tree: _Tree, element: Element, kind: str) -> Iterator[tuple[str, str]]:
    for label in element.iterfind(f"Rubric[@kind='{kind}']/Label"):
        if text := " ".join("".join(_words(label, tree.rubrics)).split()):
            yield language_code(label.get("xml:lang", "")), text


def _words(element: Element, rubrics: Mapping[str, Element]) -> Iterator[str]:
    """A label without the codes that it cites. A list's heading and its item are fragments of one phrase."""
    yield element.text or ""
    for child in element:
        if child.tag == "Term":
            yield from _words(child, rubrics)
        elif child.tag == "Include":
            rubric = rubrics.get(child.get("rubric", ""))
            if rubric is not None and (label := rubric.find("Label")) is not None:
                yield "".join(_words(label, {})) + ("" if (child.tail or "").startswith(":") else " ")
        elif child.tag != "Reference":
            yield f" {''.join(_words(child, rubrics)).strip().removesuffix(':')} "
        yield child.tail or ""
