"""The model of how a source word's neighbours bear on its translation."""

from functools import partial

from chiasm.execution.steps import TrainingStep
from chiasm.kernels.arrays import Int32s
from chiasm.model.model import Examples, Sides
from chiasm.model.parts.part import Part
from chiasm.search.source_context.source_context import ContextModel, learn_context
from chiasm.storage.struct_trees import struct_from_tree, struct_to_tree

_SETTINGS = "settings.source_context", "settings.source_context_from"


def _learn(
    examples: Examples,
    sides: Sides,
    classes: Int32s | None,
    is_wanted: bool,
    fewest_words: int,
    seed: int,
) -> ContextModel | None:
    """From a small text it would learn only noise."""
    if not is_wanted or classes is None or len(examples.source.words) < fewest_words:
        return None
    size = len(sides.source.vocabulary)
    return learn_context(examples.source, examples.target, examples.links, size, classes, seed)


SOURCE_CONTEXT = Part(
    TrainingStep(
        "source_context", _learn, ("examples", "sides", "classes", *_SETTINGS, "seed"), "Context"
    ),
    struct_to_tree,
    partial(struct_from_tree, ContextModel),
    is_learned_once=True,
)
