"""A `Beam` in the units of one model's scores."""

import math

import numpy as np

from chiasm.kernels.struct import Struct
from chiasm.search.beam import Beam
from chiasm.search.features import COPIED, Scorer

#: The pop limit at which guided search has the limits below.
_USUAL_POPS = 200


class CellLimits(Struct):
    pops: int
    items: int
    margin: float  # how far below the cell's best an item may score
    optimism: float  # the most that crossing n-grams are expected to add to a candidate
    haste: float = 0.0  # how far below the best waiting candidate another may be popped before it


class ChartLimits(Struct):
    x: CellLimits
    s: CellLimits
    max_regret: float  # a cube beyond it is skipped; a cell's margin shrinks to 0 towards it
    trims: int  # see `chart/trimming.py`


# What search does not know yet is the language models' verdict on n-grams across boundaries, so
# these margins are in nats of their probability. They gave the best scores for the time spent. An S
# cell needs more optimism, as the sentence so far often makes a phrase very likely, and more pops,
# as most of its candidates recombine.
_X = CellLimits(pops=200, items=60, margin=10.4, optimism=2.6, haste=3.6)
_S = CellLimits(pops=1000, items=30, margin=8.8, optimism=6.2, haste=5.0)
_STACK = CellLimits(pops=230, items=230, margin=10.7, optimism=1.0)
_MAX_REGRET = 10.7
#: More optimism, for a search that is unguided or much wider.
_CARE = 1.5


def _threshold(beam: Beam, scorer: Scorer) -> float:
    total = float(np.abs(np.delete(scorer.weights, COPIED)).sum())
    return beam.threshold_margin * total if total > 0 else math.inf


def _nat(beam: Beam, scorer: Scorer) -> float:
    """What a nat of language-model probability is worth; more, for a wider guided search."""
    nat = float(np.abs(scorer.lm_weights).sum())
    return nat * (beam.pop_limit / _USUAL_POPS) ** (1 / 3) if beam.guided else nat


def _is_guided(beam: Beam, scorer: Scorer) -> bool:
    return beam.guided and _nat(beam, scorer) > 0


def _limits(usual: CellLimits, size: int, beam: Beam, scorer: Scorer) -> CellLimits:
    nat, width = _nat(beam, scorer), beam.pop_limit / _USUAL_POPS
    if not _is_guided(beam, scorer):
        margin, optimism = _threshold(beam, scorer), (usual.optimism + _CARE) * nat
        return CellLimits(pops=beam.pop_limit, items=size, margin=margin, optimism=optimism)
    return usual.replace(
        pops=math.ceil(usual.pops * width),
        items=min(size, math.ceil(usual.items * math.sqrt(width) * max(1, math.sqrt(width)))),
        margin=usual.margin * nat,
        optimism=(usual.optimism + _CARE * min(max(width - 1, 0) / 3, 1)) * nat,
        haste=usual.haste * nat,
    )


def chart_limits(beam: Beam, scorer: Scorer) -> ChartLimits:
    return ChartLimits(
        x=_limits(_X, beam.x_size, beam, scorer),
        s=_limits(_S, beam.s_size, beam, scorer),
        max_regret=_MAX_REGRET * _nat(beam, scorer) if _is_guided(beam, scorer) else math.inf,
        trims=_is_guided(beam, scorer),
    )


def stack_limits(beam: Beam, scorer: Scorer) -> CellLimits:
    return _limits(_STACK, beam.s_size, beam, scorer)
