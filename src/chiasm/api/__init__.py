"""The public functions and classes. Everything in the other sub-packages is internal."""

from chiasm.api.aligning import align
from chiasm.api.evaluating import evaluate
from chiasm.api.language_model import LanguageModel
from chiasm.api.training import train
from chiasm.api.translator import Translator
from chiasm.api.tuning import tune
from chiasm.errors import ChiasmError
from chiasm.metrics.evaluation import Scores
from chiasm.translation.result import Translation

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
