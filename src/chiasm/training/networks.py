"""Training the networks that rescore a model's k-best lists."""

from dataclasses import replace

import numpy as np

from chiasm.execution.progress import progress
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Int64s
from chiasm.model.model import Examples, Model
from chiasm.rescoring.contexts import AlignedPairs
from chiasm.rescoring.learning import NetworkOptions, train_network
from chiasm.rescoring.network import Network
from chiasm.rescoring.rescorer import Rescoring

#: By feature name: whether the network reads its target from right to left.
DIRECTIONS = {"neural_forward": False, "neural_backward": True}
#: Target words. From less text than this a network learns nothing that the rules do not know.
_FEWEST_WORDS = 50_000
_UNSEEN_PAIRS = 200
_LIST_SIZE = 100
#: Of each network before tuning, beside that of the language model.
_WEIGHT = 0.6


def _pairs(examples: Examples, rows: Int64s) -> AlignedPairs:
    return AlignedPairs(
        sources=examples.source.select(rows),
        source_rows=np.arange(len(rows)),
        targets=examples.target.select(rows),
        links=examples.links.select(rows),
    )


def train_networks(
    examples: Examples, options: NetworkOptions | None, workers: Workers
) -> dict[str, Network]:
    """Each has a core to itself, so the result does not depend on the number of threads."""
    if options is None or len(examples.target.words) < _FEWEST_WORDS:
        return {}
    from threadpoolctl import threadpool_limits

    rows = np.random.default_rng(0).permutation(len(examples.lines))
    spared = min(_UNSEEN_PAIRS, 1 + len(rows) // 10)
    seen, unseen = _pairs(examples, rows[spared:]), _pairs(examples, rows[:spared])
    with threadpool_limits(1), progress("Training networks", len(DIRECTIONS)) as advance:

        def train(backward: bool) -> Network:
            return train_network(seen, unseen, backward, options, advance)

        return dict(zip(DIRECTIONS, workers.map(train, DIRECTIONS.values()), strict=True))


def with_networks(model: Model, networks: dict[str, Network]) -> Model:
    """The model's weights become those of its search."""
    if not networks:
        return model
    weights = model.weights | dict.fromkeys(networks, _WEIGHT * abs(model.weights["lm"]))
    return replace(model, weights=weights, rescoring=Rescoring(networks, model.weights, _LIST_SIZE))
