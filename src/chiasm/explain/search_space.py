"""What the decoder built on its way: the cells of the chart, or the stacks.

Both are read from the forest that the search of one sentence leaves behind.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from chiasm.explain.text import span_text
from chiasm.kernels.arrays import Record
from chiasm.model.model import Model
from chiasm.search.batch import COPY, NO_GRAMMAR
from chiasm.search.chart.chart import NO_CELL, Chart
from chiasm.search.chart.decoder import ChartDecoder
from chiasm.search.decoder import Decoder
from chiasm.search.forest import NONE
from chiasm.text.display import counted, visible
from chiasm.text.trees.tree import Tree
from chiasm.translation.decoding.batch import SentenceBatch
from chiasm.translation.decoding.line_decoder import LineDecoder

_ITEMS_SHOWN = 3
_SIDES_SHOWN = 4


class _Items:
    """A forest's nodes, each with its best derivation."""

    def __init__(self, model: Model, batch: SentenceBatch, decoder: Decoder) -> None:
        self.source, forest = batch.sentences[0].surfaces, decoder.forest
        self._grammars = decoder.scorer.grammars
        self._plain, self._word = model.target.language.plain, batch.targets.word
        self._edges = forest.edges[forest.nodes["edge"][: forest.node_count]]
        self.goal = forest.node_count - 1
        self.used = set(self.below(self.goal))

    def tails(self, node: int) -> list[int]:
        edge = self._edges[node]
        return [int(tail) for tail in (edge["first_tail"], edge["second_tail"]) if tail != NONE]

    def below(self, node: int) -> Iterator[int]:
        """The nodes of its derivation, itself included."""
        waiting = [node]
        while waiting:
            yield (node := waiting.pop())
            waiting += self.tails(node)

    def span(self, node: int) -> range:
        """The source words of its last rule."""
        edge = self._edges[node]
        return range(0) if edge["grammar"] == NO_GRAMMAR else range(edge["start"], edge["end"])

    def _parts(self, node: int) -> list[str | int]:
        """Words, and the nodes between them, in target order."""
        edge, tails = self._edges[node], self.tails(node)
        if edge["grammar"] == NO_GRAMMAR:
            return [*tails]
        if edge["grammar"] == COPY:
            return [*tails, self.source[edge["start"]]]
        table = self._grammars[edge["grammar"]].table
        target = table.targets_of(np.array([edge["rule"]])).words.tolist()
        parts = [tails[-s - 1] if s < 0 else self._plain(self._word(s)) for s in target]
        return parts if any(symbol < 0 for symbol in target) else [*tails, *parts]

    def score(self, node: int) -> float:
        return float(self._edges[node]["score"])

    def line(self, node: int, coverage: str = "") -> str:
        words = []
        waiting: list[str | int] = [node]
        while waiting:
            part = waiting.pop()
            if isinstance(part, str):
                words.append(part)
            else:
                waiting += reversed(self._parts(part))
        mark = "*" if node in self.used else " "
        return f"    {mark} {self.score(node):9.4f}  {coverage}{' '.join(words)}"

    def shown(self, ranked: Sequence[int]) -> list[int]:
        return [n for rank, n in enumerate(ranked) if rank < _ITEMS_SHOWN or n in self.used]

    def mark(self, nodes: Sequence[int]) -> str:
        return " " if self.used.isdisjoint(nodes) else "*"


def _source_side(chart: Chart, cell: Record, cube: Record, source: Sequence[str]) -> str:
    symbols: list[str] = []
    place = cell["start"]
    for number, gap in enumerate((cube["first_gap"], cube["second_gap"]), 1):
        if gap != NO_CELL:
            symbols += [*source[place : chart.cells[gap]["start"]], f"X{number}"]
            place = chart.cells[gap]["end"]
    return " ".join([*symbols, *source[place : cell["end"]]])


def _matches(chart: Chart, cell: Record, source: Sequence[str]) -> str:
    """One source side may match a span in several ways."""
    cubes = chart.cubes[cell["first_cube"] :][: cell["cube_count"]]
    sides = list(dict.fromkeys(_source_side(chart, cell, cube, source) for cube in cubes))
    listed = " | ".join(sides[:_SIDES_SHOWN] + ["…"] * (len(sides) > _SIDES_SHOWN))
    return f"{counted(len(sides), 'source side')}: {listed}"


def _cell_lines(chart: Chart, cell: Record, label: str, items: _Items) -> Iterator[str]:
    span = range(cell["start"], cell["end"])
    nodes = chart.items[cell["first_item"] :][: cell["item_count"]].tolist()
    words = " ".join(items.source[span.start : span.stop])
    yield f"{items.mark(nodes)} {label} {span_text(span)}  {words}"
    kept = counted(len(nodes), "item") if nodes else "pruned"
    if label == "X":
        yield f"    {kept}; {_matches(chart, cell, items.source)}"
    else:
        yield f"    {kept}; {counted(cell['cube_count'], 'way')} to glue"
    yield from map(items.line, items.shown(nodes))


def _chart_lines(chart: Chart, items: _Items) -> Iterator[str]:
    filled, first_s = chart.order[: chart.cell_count - 1], chart.length * chart.width
    x_cells = sorted(
        chart.cells[filled[filled < first_s]], key=lambda c: (c["end"] - c["start"], c["start"])
    )
    cells = [("X", cell) for cell in x_cells]
    cells += [("S", cell) for cell in chart.cells[filled[filled >= first_s]]]
    pruned = sum(cell["item_count"] == 0 for _, cell in cells)
    yield f"Chart: {counted(len(cells), 'cell')} that some rule matches, {pruned:,} of them pruned"
    yield "Short spans come first, and glue last. * marks what the best derivation uses."
    for label, cell in cells:
        yield ""
        yield from _cell_lines(chart, cell, label, items)


def _coverage(items: _Items, node: int) -> str:
    covered = {place for step in items.below(node) for place in items.span(step)}
    return "".join("●" if place in covered else "·" for place in range(len(items.source)))


def _stack_lines(items: _Items) -> Iterator[str]:
    stacks: dict[int, list[int]] = {}
    covered = {0: 0}  # node 0 is the empty hypothesis
    for node in range(1, items.goal):
        covered[node] = covered[items.tails(node)[0]] + len(items.span(node))
        stacks.setdefault(covered[node], []).append(node)
    yield "Stacks, by the number of source words translated (●)"
    yield "Hypotheses are kept by score plus future cost. * marks what the best derivation uses."
    for size, nodes in stacks.items():
        nodes.sort(key=items.score, reverse=True)
        yield ""
        yield f"{items.mark(nodes)} Stack {size}: {counted(len(nodes), 'hypothesis', 'hypotheses')}"
        yield from (items.line(n, f"{_coverage(items, n)}  ") for n in items.shown(nodes))


def search_lines(
    line_decoder: LineDecoder, line: str, trees: Sequence[Tree] | None = None
) -> Iterator[str]:
    """Translate the line, and describe the chart or the stacks."""
    batch, decoder = (
        line_decoder.batch(line_decoder.read([line], trees=trees)),
        line_decoder.new_decoder(),
    )
    assert isinstance(decoder, Decoder)  # `--chart` applies to no other
    decoder.search(batch.numbered)
    items = _Items(line_decoder.model, batch, decoder)
    if isinstance(decoder, ChartDecoder):
        yield from map(visible, _chart_lines(decoder.chart, items))
    else:
        yield from map(visible, _stack_lines(items))
    yield ""
    yield "* Goal: the whole sentence, with its end scored"
    yield visible(items.line(items.goal))
