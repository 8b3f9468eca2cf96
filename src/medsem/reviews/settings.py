"""What can be chosen when a tagger is trained."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from medsem.errors import InputError

_OF_THE_TRANSFORMER = ("layers", "frozen_layers", "feed_forward", "recurrent", "learning_rate")
_LEAST = {"layers": 0, "frozen_layers": 0, "feed_forward": 0, "epochs": 1, "learning_rate": 0, "seed": 0, "ensemble": 0}


@dataclass(frozen=True)
class TrainingSettings:
    """docs/training.md explains each setting."""

    method: str = "b"
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    layers: int = 4
    frozen_layers: int = 0
    feed_forward: int = 0
    contextual: bool = False
    vectors: str = ""
    features: Sequence[str] = ("lemma", "pos", "shape", "dictionary")
    recurrent: bool = False
    output_per_label: bool = False
    balance_adr: bool = False
    drop_adr_in_notes: bool = False
    swap_names: float = 0.25
    epochs: int = 8
    learning_rate: float = 2e-4
    seed: int = 0
    device: str = "cpu"
    # Checkpoints are named after the repr, and neither network depends on the other.
    ensemble: int = field(default=0, repr=False)

    def __post_init__(self) -> None:
        names = self.features.split(",") if isinstance(self.features, str) else self.features
        object.__setattr__(self, "features", tuple(dict.fromkeys(filter(None, map(str.strip, names)))))
        object.__setattr__(self, "vectors", str(self.vectors or ""))
        for name, least in _LEAST.items():
            if not getattr(self, name) >= least:
                raise InputError(f"--{name.replace('_', '-')} is {getattr(self, name)}. Give {least} or more.")
        if self.method not in ("a", "b"):
            raise InputError(f"--method is {self.method}. Give a (BiLSTM) or b (transformer).")
        if not 0 <= self.swap_names <= 1:
            raise InputError(f"--swap-names is {self.swap_names}. Give a share from 0 to 1.")
        if self.contextual and self.method == "b":
            raise InputError("--contextual is for --method a. Method b's vectors are always contextual.")
        if self.ensemble and self.method == "a":
            raise InputError("--ensemble adds method a to method b. Leave out --method a.")

    @property
    def networks(self) -> list["TrainingSettings"]:
        """The settings of each network to train."""
        if not self.ensemble:
            return [self]
        unused = {name: getattr(TrainingSettings, name) for name in _OF_THE_TRANSFORMER}
        return [self, replace(self, method="a", epochs=self.ensemble, ensemble=0, **unused)]
