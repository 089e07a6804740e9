"""The public functions and classes. Everything in the other sub-packages is internal."""

from chiasm.api.aligning import align
from chiasm.api.training import train
from chiasm.api.translator import Translator
from chiasm.errors import ChiasmError
from chiasm.metrics.evaluation import Scores, evaluate
from chiasm.translation.result import Translation

__all__ = ["ChiasmError", "Scores", "Translation", "Translator", "align", "evaluate", "train"]
