"""A model is a folder: its files, and `model.json` with their checksums, a format number and the model's settings."""

import hashlib
import io
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from medsem.errors import InputError
from medsem.formats.files import replacing
from medsem.records import AnyPath, text_hash

FORMAT = 2
MANIFEST = "model.json"
BUNDLED = Path(__file__).parent / "bundled"


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    settings: Mapping[str, Any]
    checksums: Mapping[str, str]
    format: int = FORMAT

    @cached_property
    def version(self) -> str:
        """Changes whenever the model's output could."""
        return text_hash(json.dumps([self.settings, self.checksums], sort_keys=True))[:12]

    def __hash__(self) -> int:
        return hash(self.version)

    def verify(self) -> None:
        for name in self.checksums:
            self.read(name)

    def read(self, name: str) -> bytes:
        content = (self.path / name).read_bytes()
        if _checksum(content) != self.checksums.get(name):
            raise InputError(f"{self.path / name} is damaged: its checksum differs. Copy or train the model again.")
        return content

    def array(self, name: str) -> NDArray[Any]:
        array: NDArray[Any] = np.load(io.BytesIO(self.read(name)), allow_pickle=False)
        return array


def open_model(model: AnyPath, task: str) -> ModelFolder:
    """`model` is a folder, or the name of a model that ships with medsem."""
    bundled = {path.name: path for path in (BUNDLED / task).glob("*")}
    path = bundled.get(model, Path(model)) if isinstance(model, str) else Path(model)
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT:
            raise InputError(
                f"{path} is a model of format {manifest['format']}, and this medsem reads up to format {FORMAT}. "
                "Upgrade medsem."
            )
        if manifest["task"] != task:
            raise InputError(f"{path} is a model for {manifest['task']}, not for {task}. Choose another --model.")
        folder = ModelFolder(path.resolve(), manifest["settings"], manifest["checksums"], manifest["format"])
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(
            f"{model} is not a model: it has no readable {MANIFEST}. "
            f"Give a model folder, or a bundled model's name ({', '.join(sorted(bundled))})."
        ) from None
    if missing := [name for name in folder.checksums if not (path / name).is_file()]:
        raise InputError(f"The model in {path} lacks {', '.join(missing)}. Copy or train it again.")
    return folder


def require_training() -> None:
    if missing := [name for name in ("torch", "transformers", "onnx", "onnxscript") if not find_spec(name)]:
        raise InputError(f'Training needs {", ".join(missing)}. In medsem\'s folder, run: pip install ".[train]"')


def check_replaceable(path: Path, task: str) -> None:
    if (path / MANIFEST).exists() and f'"task": "{task}"' not in (path / MANIFEST).read_text("utf-8", "replace"):
        raise InputError(f"{path} holds a model for something other than {task}. Give --output a new folder.")
    if path.exists() and not (path / MANIFEST).exists() and (path.is_file() or any(path.iterdir())):
        raise InputError(f"{path} holds something other than a model. Give --output a new folder.")


def save_model(path: Path, task: str, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> ModelFolder:
    checksums = {name: _checksum(content) for name, content in files.items()}
    manifest = {"format": FORMAT, "task": task, "settings": settings, "checksums": checksums}
    for name, content in {**files, MANIFEST: (json.dumps(manifest, indent=1) + "\n").encode()}.items():
        with replacing(path / name) as draft:
            draft.write_bytes(content)
    return open_model(path, task)


def array_bytes(array: NDArray[Any]) -> bytes:
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
