"""The linker: each system's target, opened when first asked for."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from medsem.formats.database import transaction, writing
from medsem.models.folder import ModelFolder, open_model
from medsem.records import OWN_SYSTEM, AnyPath, Code, text_hash
from medsem.thesaurus.concepts import MAPPED_SYSTEMS, Match, starter_thesaurus
from medsem.thesaurus.linking.model import TASK, LinkerModel, load_linker
from medsem.thesaurus.linking.phrases import Phrase
from medsem.thesaurus.linking.target import Target
from medsem.thesaurus.matchers import codes_of
from medsem.thesaurus.store.systems import STORE, System, imported_systems, store_path, systems_in, unknown_system
from medsem.thesaurus.store.vectors import has_vectors, save_vectors


@dataclass(frozen=True)
class Coding:
    """All that decides which codes are given, in a form that can be sent to a worker."""

    bundled: ModelFolder
    model: ModelFolder
    store: Path
    stamps: tuple[tuple[str, str], ...]

    @cached_property
    def version(self) -> str:
        """Stored with each review of an index. It names the added systems that the review was coded in."""
        own = text_hash(starter_thesaurus().version + self.bundled.version + self.model.version)[:12]
        trained = {one["name"]: "trained" for one in self.model.settings["systems"] if self.model.settings["is_users"]}
        return " ".join([own, *(f"{system}={stamp}" for system, stamp in (trained | dict(self.stamps)).items())])

    def folder_for(self, system: str) -> ModelFolder:
        """A user's model is for the system that it was trained on."""
        return self.model if any(own["name"] == system for own in self.model.settings["systems"]) else self.bundled


class Linker:
    def __init__(self, models: Mapping[str, LinkerModel], usual: LinkerModel, imported: Mapping[str, System]) -> None:
        self._models, self._usual, self.imported = models, usual, imported
        self._targets: dict[str, Target] = {}

    @property
    def systems(self) -> list[str]:
        return list(dict.fromkeys([OWN_SYSTEM, *MAPPED_SYSTEMS, *self.imported, *self._models]))

    @property
    def added_systems(self) -> list[str]:
        """Those that the user has imported or trained."""
        trained = (name for name, model in self._models.items() if model.is_users)
        return sorted({*self.imported, *trained})

    def target(self, system: str) -> Target:
        if system not in self._targets:
            if system not in self.systems:
                raise unknown_system(system, self.systems)
            model, release = self._models.get(system, self._usual), self.imported.get(system)
            has_fallback = model.is_users and system in (OWN_SYSTEM, *MAPPED_SYSTEMS)
            self._targets[system] = Target(
                system, model, release, Target(system, self._usual, release) if has_fallback else None
            )
        return self._targets[system]

    def own_codes(self, phrases: Sequence[Phrase], min_score: float) -> list[tuple[Code, ...]]:
        """medsem's concepts, each with its ATC or ICD-10 code."""
        concepts, linked = starter_thesaurus().concepts, self.target(OWN_SYSTEM).link(phrases, min_score)
        return [
            codes_of([match for match in phrase.matches if match.score >= min_score])
            if phrase.is_drug
            else codes_of([Match(concepts[code.code], code.score, 0, 0) for code in codes])
            for phrase, codes in zip(phrases, linked, strict=True)
        ]

    def usual_codes(self, phrases: Sequence[Phrase], min_score: float) -> list[tuple[Code, ...]]:
        """ICD-10 has far more diagnoses than medsem has concepts, so it is also asked by itself."""
        own, icd10 = self.own_codes(phrases, min_score), self.target("icd10").link(phrases, min_score)
        found = [
            _replaced(codes, "icd10", more) if _is_other(more, codes) and not (phrase.is_whole and codes) else codes
            for phrase, codes, more in zip(phrases, own, icd10, strict=True)
        ]
        return self.with_added_systems(phrases, found, min_score)

    def with_added_systems(
        self, phrases: Sequence[Phrase], codes: Sequence[tuple[Code, ...]], min_score: float
    ) -> list[tuple[Code, ...]]:
        if OWN_SYSTEM in self.added_systems:
            codes = self.own_codes(phrases, min_score)
        for system in (name for name in self.added_systems if name != OWN_SYSTEM):
            linked = self.target(system).link(phrases, min_score)
            codes = [_replaced(own, system, more) for own, more in zip(codes, linked, strict=True)]
        return list(codes)


def _is_other(codes: Sequence[Code], than: Sequence[Code]) -> bool:
    return bool(codes) and all(codes[0].code != code.code for code in than)


def _replaced(codes: tuple[Code, ...], system: str, others: tuple[Code, ...]) -> tuple[Code, ...]:
    return *(code for code in codes if code.system != system), *others


def choose_coding(model: AnyPath = "default", store: AnyPath | None = None) -> Coding:
    """Also encodes any imported system that the model has not met before."""
    path = store_path(store).resolve()
    with imported_systems(path) as systems:
        stamps = tuple((name, system.summary.stamp) for name, system in systems.items())
        coding = Coding(open_model("default", TASK), open_model(model, TASK), path, stamps)
        needed = {
            (name, load_linker(own).encoder) for name in systems for own in (coding.bundled, coding.folder_for(name))
        }
        missing = [(name, encoder) for name, encoder in needed if not has_vectors(systems[name], encoder.version)]
    for name, encoder in missing:
        with writing(path, STORE) as database, transaction(database):
            if not has_vectors(system := systems_in(database)[name], encoder.version):
                save_vectors(system, encoder)
    return coding


@contextmanager
def open_linker(coding: Coding) -> Iterator[Linker]:
    model = load_linker(coding.model)
    with imported_systems(coding.store) as imported:
        yield Linker(dict.fromkeys(model.learnt, model), load_linker(coding.bundled), imported)


@cache
def bundled_linker() -> Linker:
    return Linker({}, load_linker(open_model("default", TASK)), {})


@lru_cache(maxsize=1)
def _kept(coding: Coding) -> tuple[Linker, ExitStack]:
    stack = ExitStack()
    return stack.enter_context(open_linker(coding)), stack


def shared_linker(coding: Coding) -> Linker:
    """One for each process, which stays open between calls."""
    return _kept(coding)[0]
