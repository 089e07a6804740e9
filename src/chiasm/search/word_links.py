"""The word links of hypotheses, put together from those of their rules."""

from typing import Annotated

import numpy as np

from chiasm.kernels.arrays import Array, Int32s, Int64s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.packed import value_at
from chiasm.kernels.struct import Struct
from chiasm.search.batch import COPY, Batch, target_side
from chiasm.search.features import Scorer
from chiasm.search.hypotheses import STEP, Hypotheses, placement_of
from chiasm.search.link_features import Placement
from chiasm.text.corpus import LINK, Links


class _Linker(Struct):
    scorer: Scorer
    batch: Batch
    steps: Annotated[Array, STEP]
    step_starts: Int64s
    word_steps: Int32s
    word_starts: Int64s
    symbols: Int32s  # by step: the place in its target side of its next word
    links: Links
    size: int = 0  # links found, even those that had no room


@kernel(inline=True)
def _add_link(linker: _Linker, place: Placement, symbol: int, word: int) -> None:
    position = place.start + symbol
    if position > place.first_start:
        position += place.first_end - place.first_start - 1
    if position > place.second_start:
        position += place.second_end - place.second_start - 1
    if linker.size < len(linker.links.links):
        link = linker.links.links[linker.size]
        link.source, link.target = position, word
    linker.size += 1


@kernel
def _link_word(linker: _Linker, steps: Array, index: int, word: int) -> None:
    step, place, symbols = steps[index], placement_of(steps, index, 0), linker.symbols
    if step.grammar == COPY:
        _add_link(linker, place, 0, word)
        return
    target = target_side(linker.scorer, linker.batch, step.grammar, step.rule)
    while target[symbols[index]] < 0:
        symbols[index] += 1
    table = linker.scorer.grammars[step.grammar].table
    pattern = value_at(table.rules.links, step.rule)
    for link in range(table.links.starts[pattern], table.links.starts[pattern + 1]):
        if table.links.links[link].target == symbols[index]:
            _add_link(linker, place, table.links.links[link].source, word)
    symbols[index] += 1


@kernel
def _link_all(linker: _Linker) -> None:
    linker.size = 0
    for index in range(len(linker.step_starts) - 1):
        steps = linker.steps[linker.step_starts[index] : linker.step_starts[index + 1]]
        word_steps = linker.word_steps[linker.word_starts[index] : linker.word_starts[index + 1]]
        for step in range(len(steps)):
            linker.symbols[step] = 0
        for word in range(len(word_steps)):
            _link_word(linker, steps, word_steps[word], word)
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
        symbols=np.empty(np.diff(found.step_starts).max(), np.int32),
        links=Links(
            links=np.empty(2 * len(found.word_steps), LINK), starts=np.zeros_like(found.step_starts)
        ),
    )
    _link_all(linker)
    if linker.size > len(linker.links.links):
        linker.links.links = np.empty(linker.size, LINK)
        _link_all(linker)
    return linker.links.replace(links=linker.links.links[: linker.size])
