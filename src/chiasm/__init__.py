"""Learn a translator from parallel text, on an ordinary CPU.

The names listed here are the public interface. They load on first use, so that the command line
can show its help without importing Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chiasm.api.aligning import align as align
    from chiasm.api.basics import ChiasmError as ChiasmError
    from chiasm.api.converting import export as export
    from chiasm.api.counting import count as count
    from chiasm.api.evaluating import Scores as Scores
    from chiasm.api.evaluating import evaluate as evaluate
    from chiasm.api.language_model import LanguageModel as LanguageModel
    from chiasm.api.merging import merge as merge
    from chiasm.api.pairing import pair as pair
    from chiasm.api.reviewing import check as check
    from chiasm.api.training import train as train
    from chiasm.api.translator import Translation as Translation
    from chiasm.api.translator import Translator as Translator
    from chiasm.api.tuning import tune as tune
    from chiasm.api.updating import update as update

#: The module of `chiasm.api` that has each name.
_HOMES = {
    "ChiasmError": "basics",
    "LanguageModel": "language_model",
    "Scores": "evaluating",
    "Translation": "translator",
    "Translator": "translator",
    "align": "aligning",
    "check": "reviewing",
    "count": "counting",
    "evaluate": "evaluating",
    "export": "converting",
    "merge": "merging",
    "pair": "pairing",
    "train": "training",
    "tune": "tuning",
    "update": "updating",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'chiasm' has no attribute {name!r}")
    return getattr(import_module(f"chiasm.api.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
