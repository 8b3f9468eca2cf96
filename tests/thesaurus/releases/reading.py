"""A release's facts, gathered so that tests can ask about them."""

from types import SimpleNamespace

from medsem.thesaurus.facts import Entry, Parent, Reference, Successor, Term
from medsem.thesaurus.releases import read_release


def read(path, format=None):  # noqa: A002
    release = read_release(path, format)
    facts = list(release.facts)
    kinds = {"terms": Term, "parents": Parent, "references": Reference, "successors": Successor}
    return SimpleNamespace(
        system=release.system,
        version=release.version,
        entries={fact.code: fact for fact in facts if isinstance(fact, Entry)},
        **{name: {fact for fact in facts if isinstance(fact, kind)} for name, kind in kinds.items()},
    )


def files_in(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def edit(folder, pattern, old, new):
    [path] = folder.rglob(pattern)
    old, new = (text.encode() if isinstance(text, str) else text for text in (old, new))
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    return path
