"""A toy reranker, which counts the letters of each translation."""

import numpy as np

from chiasm.translation.rerankers.reranker import Reranker


class BrevityReranker(Reranker):
    def __init__(self):
        self.features = {"characters": -100.0}

    @classmethod
    def open(cls, setup):
        return cls()

    def columns(self, candidates):
        return np.array([[len(result.text)] for result in candidates.translations], float)
