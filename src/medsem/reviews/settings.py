"""What can be chosen when a tagger is trained."""

from dataclasses import dataclass

from medsem.errors import InputError


@dataclass(frozen=True)
class TrainingSettings:
    """`layers` keeps only the encoder's lowest ones (0 keeps all); `frozen_layers` of those are not trained."""

    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    layers: int = 4
    frozen_layers: int = 0
    epochs: int = 8
    learning_rate: float = 2e-4
    seed: int = 0
    device: str = "cpu"

    def __post_init__(self) -> None:
        for name, least in (("layers", 0), ("frozen_layers", 0), ("epochs", 1), ("learning_rate", 0), ("seed", 0)):
            if not getattr(self, name) >= least:
                raise InputError(f"--{name.replace('_', '-')} is {getattr(self, name)}. Give {least} or more.")
