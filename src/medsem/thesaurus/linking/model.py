"""A linker model: the encoder, and for each system that it was trained on, what it learnt of the codes."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from medsem.models.folder import ModelFolder, array_bytes, save_model
from medsem.thesaurus.encoder import Encoder, Floats, Vectors
from medsem.thesaurus.store.vectors import Block

TASK = "linker"
# The code of a phrase that should get none.
NOTHING = "-"
_TABLE, _NAME_WEIGHTS = "encoder.npy", "drug-names.npy"

# Weights of a logistic regression on `Evidence.clues`.
Calibration = Sequence[float]


@dataclass(frozen=True, eq=False)
class Learnt:
    """A vector for each code. `phrases` has columns of a seen phrase: its key, code number (or -1) and count."""

    codes: Sequence[str]
    vectors: Vectors
    phrases: NDArray[np.int64]
    calibration: Calibration

    @cached_property
    def block(self) -> Block:
        return Block(self.codes, [0] * len(self.codes), self.vectors.astype(np.float32))

    def votes(self, key: int) -> dict[str, int]:
        start, end = self.phrases[0].searchsorted(key), self.phrases[0].searchsorted(key, "right")
        return {
            self.codes[number] if number >= 0 else NOTHING: count
            for number, count in self.phrases[1:, start:end].T.tolist()
        }


@dataclass(frozen=True, eq=False)
class LinkerModel:
    """`calibration` is for systems that it was not trained on. `name_weights` tell a drug's name from other words.

    A user's own mappings overrule every other source, which `is_users` says.
    """

    encoder: Encoder
    name_weights: Floats
    calibration: Calibration
    learnt: Mapping[str, Learnt]
    is_users: bool


def save_linker(model: LinkerModel, path: Path, training: Mapping[str, Any]) -> ModelFolder:
    files = {
        _TABLE: array_bytes(model.encoder.table),
        _NAME_WEIGHTS: array_bytes(model.name_weights.astype(np.float16)),
    }
    for number, own in enumerate(model.learnt.values(), 1):
        stream = io.BytesIO()
        np.savez_compressed(stream, codes=np.array(own.codes), vectors=own.vectors, phrases=own.phrases)
        files[f"system-{number}.npz"] = stream.getvalue()
    settings = {
        "systems": [{"name": name, "calibration": list(own.calibration)} for name, own in model.learnt.items()],
        "calibration": list(model.calibration),
        "is_users": model.is_users,
        "training": dict(training),
    }
    return save_model(path, TASK, settings, files)


@lru_cache(maxsize=2)
def load_linker(folder: ModelFolder) -> LinkerModel:
    encoder = Encoder(folder.array(_TABLE), folder.checksums[_TABLE][:12])
    name_weights = folder.array(_NAME_WEIGHTS).astype(np.float32)
    return LinkerModel(
        encoder, name_weights, folder.settings["calibration"], _Stored(folder), folder.settings["is_users"]
    )


class _Stored(Mapping[str, Learnt]):
    """Each system's file is read when first asked for."""

    def __init__(self, folder: ModelFolder) -> None:
        self._folder, self._read = folder, dict[str, Learnt]()
        self._systems = {own["name"]: (number, own) for number, own in enumerate(folder.settings["systems"], 1)}

    def __getitem__(self, system: str) -> Learnt:
        if system not in self._read:
            number, settings = self._systems[system]
            with np.load(io.BytesIO(self._folder.read(f"system-{number}.npz")), allow_pickle=False) as arrays:
                parts = arrays["codes"].tolist(), arrays["vectors"], arrays["phrases"]
            self._read[system] = Learnt(*parts, settings["calibration"])
        return self._read[system]

    def __iter__(self) -> Iterator[str]:
        return iter(self._systems)

    def __len__(self) -> int:
        return len(self._systems)
