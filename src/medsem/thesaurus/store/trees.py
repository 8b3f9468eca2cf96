"""A concept in its place in a hierarchy, as `thesaurus show` gives it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from medsem.errors import InputError
from medsem.records import OWN_SYSTEM
from medsem.thesaurus.concepts import STARTER, rows_of, starter_thesaurus
from medsem.thesaurus.linking.release_terms import codes_under, written_keys
from medsem.thesaurus.store.systems import Node, System

# A large polyhierarchy has thousands of paths to one concept, and a flat list millions of roots.
_MOST_PATHS, _MOST_BRANCHES, _DEEPEST = 10, 200, 6


def describe(system: System, wanted: str | None, depth: int) -> dict[str, Any]:
    if not 0 <= depth <= _DEEPEST:
        raise InputError(f"--depth is {depth}. Give 0 to {_DEEPEST}, or start from a narrower concept.")
    about = {"system": system.summary.system, "release": system.summary.release}
    if wanted is None:
        # The vocabulary's drugs have no parents, and would crowd out the tree of findings.
        roots = (
            sorted(system.roots(), key=lambda code: not system.children(code))
            if system.summary.system == OWN_SYSTEM
            else system.roots()
        )
        return about | _branches(system, roots, depth)
    code = find_code(system, wanted)
    paths = list(islice(_paths(system, [code]), _MOST_PATHS + 1))
    return {
        **about,
        **_node_json(system, code),
        "successors": [_node_json(system, own) for own in system.successors(code)],
        "terms": [{"text": term.text, "language": term.language} for term in system.terms(code)],
        "references": [
            {"system": own.system, "code": own.target, "closeness": own.closeness} for own in system.references(code)
        ],
        **({"brands": list(_brands(code))} if system.summary.system == OWN_SYSTEM else {}),
        "paths": [[_node_json(system, own) for own in path[:-1]] for path in paths[:_MOST_PATHS]],
        "has_more_paths": len(paths) > _MOST_PATHS,
        **_branches(system, system.children(code), depth),
    }


def find_code(system: System, wanted: str) -> str:
    """A code in any letter case, or a term that only one concept has."""
    if node := system.find(wanted):
        return node.code
    if len(codes := list(codes_under(system, written_keys(wanted), wanted))) == 1:
        return codes[0]
    name = system.summary.system
    remedy = f"It may be {', '.join(codes[:10])}" if codes else f"Find its code with `medsem link --system {name}`"
    raise InputError(f'"{wanted}" is no code of {name}. {remedy}.')


def _node_json(system: System, code: str) -> dict[str, Any]:
    node = system.node(code) or Node(code, "")
    return {"code": code, "name": node.name, "level": node.level, "retired": node.is_retired}


def _branches(system: System, codes: Sequence[str], depth: int) -> dict[str, Any]:
    shown = codes[:_MOST_BRANCHES] if depth else []
    children = [_node_json(system, code) | _branches(system, system.children(code), depth - 1) for code in shown]
    return {"children": children, "more_children": len(codes) - len(shown)}


def _paths(system: System, below: list[str]) -> Iterator[list[str]]:
    if not (parents := [parent for parent in system.parents(below[0]) if parent not in below]):
        yield below
    for parent in parents:
        yield from _paths(system, [parent, *below])


def _brands(code: str) -> Iterator[dict[str, Any]]:
    confirmed = {row["brand"]: row for row in rows_of((STARTER / "confirmed-brands.tsv").read_text("utf-8"))}
    concept = starter_thesaurus().concepts[code]
    for brand, atc in concept.brands.items():
        row = confirmed.get(brand, {})
        yield {
            "name": brand,
            "atc": atc or concept.mapped,
            "source": row.get("tables", "model-written"),
            "maker": row.get("maker", ""),
        }
