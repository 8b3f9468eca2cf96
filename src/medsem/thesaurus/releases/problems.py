"""How the readers word what is wrong with a release."""

import warnings
from pathlib import Path

from medsem.errors import InputError, InputWarning

AGAIN = "Download or unpack the release again."


def damaged(path: Path, line: int, problem: str, remedy: str = AGAIN) -> InputError:
    return InputError(f"{path}, line {line}: {problem}. {remedy}")


def shown(value: str) -> str:
    value = value.strip()
    return f'"{value[:57]}..."' if len(value) > 60 else f'"{value}"'


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)
