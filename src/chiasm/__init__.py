"""Learn a translator from parallel text, on an ordinary CPU.

The names listed here are the public interface. They load on first use, so that the command line
can show its help without importing Numba.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chiasm.api import (
        ChiasmError,
        LanguageModel,
        Scores,
        Translation,
        Translator,
        align,
        evaluate,
        train,
        tune,
    )

__all__ = [
    "ChiasmError",
    "LanguageModel",
    "Scores",
    "Translation",
    "Translator",
    "align",
    "evaluate",
    "train",
    "tune",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'chiasm' has no attribute {name!r}")
    from chiasm import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
