"""Reranking by the user's functions of a translation."""

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Float64s
from chiasm.translation.decoding.feature_functions import FeatureFunctions, values_for
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rerankers.reranker import Candidates, Reranker


class FunctionReranker(Reranker):
    def __init__(self, functions: FeatureFunctions) -> None:
        self._functions, self.features = functions, dict.fromkeys(functions, 0.0)

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        return cls(setup.features) if setup.features else None

    def columns(self, candidates: Candidates) -> Float64s:
        rows = [list(values_for(self._functions, own).values()) for own in candidates.translations]
        return np.reshape(rows, (len(rows), len(self.features)))
