"""The two neural joint models that rerank a model's k-best lists."""

from dataclasses import dataclass

import numpy as np

from chiasm.execution.progress import progress
from chiasm.execution.steps import TrainingStep
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Int64s
from chiasm.model.model import Examples
from chiasm.model.parts.part import Part
from chiasm.model.systems.system import Preset
from chiasm.rescoring.contexts import AlignedPairs
from chiasm.rescoring.learning import train_network
from chiasm.rescoring.network import Network
from chiasm.storage.manifest import Tree
from chiasm.storage.struct_trees import struct_from_tree, struct_to_tree

#: By feature name: whether the network reads its target from right to left.
_DIRECTIONS = {"neural_forward": False, "neural_backward": True}
#: Target words. From less text than this a network learns nothing that the rules do not know.
_FEWEST_WORDS = 50_000
_UNSEEN_PAIRS = 200


@dataclass(frozen=True)
class Networks:
    by_feature: dict[str, Network]
    list_size: int = 100  # hypotheses that are reranked for each sentence


def _pairs(examples: Examples, rows: Int64s) -> AlignedPairs:
    return AlignedPairs(
        sources=examples.source.select(rows),
        source_rows=np.arange(len(rows)),
        targets=examples.target.select(rows),
        links=examples.links.select(rows),
    )


def _train(examples: Examples, preset: Preset, seed: int, workers: Workers) -> Networks | None:
    """Train each network on a core of its own, so that the number of threads changes nothing."""
    options = preset.networks
    if options is None or len(examples.target.words) < _FEWEST_WORDS:
        return None
    from threadpoolctl import threadpool_limits

    rows = np.random.default_rng(seed).permutation(len(examples.lines))
    spared = min(_UNSEEN_PAIRS, 1 + len(rows) // 10)
    seen, unseen = _pairs(examples, rows[spared:]), _pairs(examples, rows[:spared])
    with threadpool_limits(1), progress("Training networks", len(_DIRECTIONS)) as advance:

        def train(backward: bool) -> Network:
            return train_network(seen, unseen, backward, options, seed, advance)

        trained = workers.map(train, _DIRECTIONS.values())
        return Networks(dict(zip(_DIRECTIONS, trained, strict=True)))


def _to_tree(part: Networks) -> Tree:
    networks = {name: struct_to_tree(network) for name, network in part.by_feature.items()}
    return {"networks": networks, "list_size": part.list_size}


def _from_tree(tree: Tree) -> Networks:
    networks = {name: struct_from_tree(Network, own) for name, own in tree["networks"].items()}
    return Networks(networks, int(tree["list_size"]))


NETWORKS = Part(
    TrainingStep("networks", _train, ("examples", "preset", "seed", "workers"), "Networks"),
    _to_tree,
    _from_tree,
    is_learned_once=True,  # they would gain little from the held-out pairs, for twice the time
)
