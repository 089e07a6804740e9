"""The two neural joint models that rerank the k-best lists of a model in format 1 or 2.

Training no longer makes them.
"""

from dataclasses import dataclass

from chiasm.execution.steps import cheap
from chiasm.model.parts.part import Part
from chiasm.search.source_context.network import Network
from chiasm.storage.manifest import Tree
from chiasm.storage.struct_trees import struct_from_tree, struct_to_tree


@dataclass(frozen=True)
class Networks:
    by_feature: dict[str, Network]
    list_size: int = 100  # hypotheses that are reranked for each sentence


def _to_tree(part: Networks) -> Tree:
    networks = {name: struct_to_tree(network) for name, network in part.by_feature.items()}
    return {"networks": networks, "list_size": part.list_size}


def _from_tree(tree: Tree) -> Networks:
    networks = {name: struct_from_tree(Network, own) for name, own in tree["networks"].items()}
    return Networks(networks, int(tree["list_size"]))


NETWORKS = Part(cheap("networks", lambda: None), _to_tree, _from_tree)
