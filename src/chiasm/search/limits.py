"""A `Beam` in the units of one model's scores."""

import math

import numpy as np

from chiasm.kernels.struct import Struct
from chiasm.search.beam import Beam
from chiasm.search.features import COPIED, Scorer

# What search does not know yet is the language models' verdict on n-grams across boundaries, so
# guided margins are in nats of their probability. These gave the best scores for the time spent, at
# `_USUAL_POPS`. An S cell needs more optimism, as the sentence so far often makes a phrase very
# likely, and more pops, as most of its candidates recombine.
_X_MARGIN, _X_OPTIMISM = 8.5, 3.0
_S_MARGIN, _S_OPTIMISM = 10.0, 8.0
_S_POPS_PER_X_POP = 3
_MAX_REGRET = 13.0
_STACK_MARGIN, _STACK_OPTIMISM = 12.0, 2.5
_USUAL_POPS = 200


class CellLimits(Struct):
    pops: int
    items: int
    margin: float  # how far below the cell's best an item may score
    optimism: float  # the most that crossing n-grams are expected to add to a candidate


class ChartLimits(Struct):
    x: CellLimits
    s: CellLimits
    max_regret: float  # a cube beyond it is skipped; a cell's margin shrinks to 0 towards it


def _threshold(beam: Beam, scorer: Scorer) -> float:
    total = float(np.abs(np.delete(scorer.weights, COPIED)).sum())
    return beam.threshold_margin * total if total > 0 else math.inf


def _nat(beam: Beam, scorer: Scorer) -> float:
    """What a nat of language-model probability is worth; more, for a wider guided search."""
    nat = float(np.abs(scorer.lm_weights).sum())
    return nat * (beam.pop_limit / _USUAL_POPS) ** (1 / 3) if beam.guided else nat


def chart_limits(beam: Beam, scorer: Scorer) -> ChartLimits:
    nat, x_pops, s_pops = _nat(beam, scorer), beam.pop_limit, beam.pop_limit
    if beam.guided and nat > 0:
        s_pops *= _S_POPS_PER_X_POP
        x_margin, s_margin, max_regret = _X_MARGIN * nat, _S_MARGIN * nat, _MAX_REGRET * nat
    else:
        x_margin = s_margin = _threshold(beam, scorer)
        max_regret = math.inf
    return ChartLimits(
        x=CellLimits(pops=x_pops, items=beam.x_size, margin=x_margin, optimism=_X_OPTIMISM * nat),
        s=CellLimits(pops=s_pops, items=beam.s_size, margin=s_margin, optimism=_S_OPTIMISM * nat),
        max_regret=max_regret,
    )


def stack_limits(beam: Beam, scorer: Scorer) -> CellLimits:
    nat = _nat(beam, scorer)
    margin = _STACK_MARGIN * nat if beam.guided and nat > 0 else _threshold(beam, scorer)
    optimism = _STACK_OPTIMISM * nat
    return CellLimits(pops=beam.pop_limit, items=beam.s_size, margin=margin, optimism=optimism)
