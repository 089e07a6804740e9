"""The constituent feature (Chiang 2005): how many rules apply to a source constituent."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.kernels.arrays import Float32s, Int64s
from chiasm.model.model import Model
from chiasm.model.systems import check_applies
from chiasm.text.trees.tree import Span

CONSTITUENT = "constituent"


def uses_trees(model: Model) -> bool:
    return CONSTITUENT in model.components.span_features


def check_uses_trees(model: Model) -> None:
    check_applies(model.system, "--trees")
    if not uses_trees(model):
        raise ChiasmError(
            f"This model lacks the feature `{CONSTITUENT}`, so trees would change nothing. "
            "Leave them out, or add it with `chiasm tune MODEL SOURCE REFERENCE --trees FILE`."
        )


def warn_of_missing_trees() -> None:
    logging.getLogger("chiasm").warning(
        f"This model was tuned with trees. Without them its feature `{CONSTITUENT}` is 0, and it "
        "may translate worse. Give them with --trees."
    )


def with_constituent_feature(model: Model) -> Model:
    """A new feature weighs nothing until it is tuned."""
    check_applies(model.system, "--trees")
    if uses_trees(model):
        return model
    components = replace(model.components, span_features=(CONSTITUENT,))
    unweighted, rescoring = {CONSTITUENT: 0.0}, model.rescoring
    if rescoring is not None:
        rescoring = replace(rescoring, search_weights=rescoring.search_weights | unweighted)
    return replace(
        model, components=components, weights=model.weights | unweighted, rescoring=rescoring
    )


def span_values(model: Model, starts: Int64s, spans: Sequence[Collection[Span]]) -> Float32s:
    """`Batch.span_values` for sentences that start at these words and have these constituents."""
    names, width = model.components.span_features, model.components.max_span
    values = np.zeros((starts[-1], width, len(names)), np.float32)
    for first_word, constituents in zip(starts.tolist(), spans, strict=False):
        for start, end in constituents:
            if end - start <= width:
                values[first_word + start, end - start - 1, names.index(CONSTITUENT)] = 1
    return values.ravel()
