"""The word links of hypotheses, put together from those of their rules."""

from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Int32s, Int64s, Record, record
from chiasm.kernels.kernel import kernel
from chiasm.kernels.packed import value_at
from chiasm.kernels.struct import Struct
from chiasm.search.batch import COPY, Batch, target_side
from chiasm.search.features import Scorer
from chiasm.search.forest import NONE
from chiasm.search.hypotheses import STEP, Hypotheses
from chiasm.text.corpus import LINK, Links

_NO_GAP = 1 << 30
#: A step's gaps in source order, and the place in its target side of its next word.
_SHAPE = record(
    first_start=np.int32,
    first_end=np.int32,
    second_start=np.int32,
    second_end=np.int32,
    symbol=np.int32,
)


class _Linker(Struct):
    scorer: Scorer
    batch: Batch
    steps: Annotated[Array, STEP]
    step_starts: Int64s
    word_steps: Int32s
    word_starts: Int64s
    shapes: Annotated[Array, _SHAPE]
    links: Links
    size: int = 0  # links found, even those that had no room


@kernel
def _find_gaps(steps: Array, shapes: Array) -> None:
    for index in range(len(steps)):  # a step comes before those in its gaps
        step, own = steps[index], shapes[index]
        own.first_start, own.second_start, own.symbol = _NO_GAP, _NO_GAP, 0
        if step.parent == NONE:
            continue
        shape = shapes[step.parent]
        if step.start < shape.first_start:
            shape.second_start, shape.second_end = shape.first_start, shape.first_end
            shape.first_start, shape.first_end = step.start, step.end
        else:
            shape.second_start, shape.second_end = step.start, step.end


@kernel(inline=True)
def _add_link(linker: _Linker, step: Record, shape: Record, symbol: int, word: int) -> None:
    position = step.start + symbol
    if position > shape.first_start:
        position += shape.first_end - shape.first_start - 1
    if position > shape.second_start:
        position += shape.second_end - shape.second_start - 1
    if linker.size < len(linker.links.links):
        link = linker.links.links[linker.size]
        link.source, link.target = position, word
    linker.size += 1


@kernel
def _link_word(linker: _Linker, step: Record, shape: Record, word: int) -> None:
    if step.grammar == COPY:
        _add_link(linker, step, shape, 0, word)
        return
    target = target_side(linker.scorer, linker.batch, step.grammar, step.rule)
    while target[shape.symbol] < 0:
        shape.symbol += 1
    table = linker.scorer.grammars[step.grammar].table
    pattern = value_at(table.rules.links, step.rule)
    for index in range(table.links.starts[pattern], table.links.starts[pattern + 1]):
        if table.links.links[index].target == shape.symbol:
            _add_link(linker, step, shape, table.links.links[index].source, word)
    shape.symbol += 1


@kernel
def _link_all(linker: _Linker) -> None:
    linker.size = 0
    for index in range(len(linker.step_starts) - 1):
        steps = linker.steps[linker.step_starts[index] : linker.step_starts[index + 1]]
        word_steps = linker.word_steps[linker.word_starts[index] : linker.word_starts[index + 1]]
        _find_gaps(steps, linker.shapes)
        for word in range(len(word_steps)):
            _link_word(linker, steps[word_steps[word]], linker.shapes[word_steps[word]], word)
        linker.links.starts[index + 1] = linker.size


def word_links(found: Hypotheses, scorer: Scorer, batch: Batch) -> Links:
    """A row for each hypothesis, sorted by target position."""
    linker = _Linker(
        scorer=scorer,
        batch=batch,
        steps=found.steps,
        step_starts=found.step_starts,
        word_steps=found.word_steps,
        word_starts=found.words.starts,
        shapes=np.empty(np.diff(found.step_starts).max(), _SHAPE),
        links=Links(
            links=np.empty(2 * len(found.word_steps), LINK), starts=np.zeros_like(found.step_starts)
        ),
    )
    _link_all(linker)
    if linker.size > len(linker.links.links):
        linker.links.links = np.empty(linker.size, LINK)
        _link_all(linker)
    return linker.links.replace(links=linker.links.links[: linker.size])
