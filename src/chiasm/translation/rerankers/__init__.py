"""The table of rerankers."""

from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rerankers.base_engine import EngineReranker
from chiasm.translation.rerankers.coverage import CoverageReranker
from chiasm.translation.rerankers.functions import FunctionReranker
from chiasm.translation.rerankers.letter_runs import LetterRunsReranker
from chiasm.translation.rerankers.networks import NetworkReranker
from chiasm.translation.rerankers.neural import NeuralReranker
from chiasm.translation.rerankers.reranker import Reranker
from chiasm.translation.rerankers.wording import WordingReranker

RERANKERS: list[type[Reranker]] = [
    NetworkReranker,
    WordingReranker,
    CoverageReranker,
    LetterRunsReranker,
    EngineReranker,
    NeuralReranker,
    FunctionReranker,
]


def open_rerankers(setup: Setup) -> list[Reranker]:
    """Return the rerankers that apply."""
    return [reranker for kind in RERANKERS if setup.reranks and (reranker := kind.open(setup))]
