"""What a shell needs before any work starts. Importing it loads no Numba, NumPy or lxml."""

from chiasm.alignment.options import (
    AlignOptions,
    JointOptions,
    JointTraining,
    ModelName,
    Symmetrization,
)
from chiasm.errors import ChiasmError, ServerError
from chiasm.execution.progress import Advance, shown_by
from chiasm.extras import install_advice
from chiasm.formats.table import FORMAT_NAMES
from chiasm.training.options import PresetName, SystemName, Tokenization, TrainOptions
from chiasm.translation.options import TranslateOptions
from chiasm.tuning.options import Method, Metric

__all__ = [
    "FORMAT_NAMES",
    "Advance",
    "AlignOptions",
    "ChiasmError",
    "JointOptions",
    "JointTraining",
    "Method",
    "Metric",
    "ModelName",
    "PresetName",
    "ServerError",
    "Symmetrization",
    "SystemName",
    "Tokenization",
    "TrainOptions",
    "TranslateOptions",
    "install_advice",
    "shown_by",
]
