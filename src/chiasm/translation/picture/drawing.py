"""The linked trees and the alignment grid, as SVG. Lengths are in pixels.

Every word is a text element of its own, so the browser shapes it, and we alone order the words.
All that belongs to one step is in a group with that step's classes, which `fragment.css` tints.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from chiasm.text.display import ems, is_right_to_left, markup
from chiasm.translation.picture.explanation import Explanation, Node, Placed

_COLOURS = 8

_FONT = 16
_WORD_HEIGHT = 30
_WORD_PADDING = 7
_WORD_SPACE = 6
_WIDEST_SPREAD = 36
_LEVEL = 34  # from a node to its tallest child
_RADIUS = 11
_BAND = 84  # between the two sentences
_MARGIN = 4

_GRID_FONT = 13
_CELL = 24
_SLANT = 0.71  # the sine and cosine of the column labels' angle


def classes(node: Node) -> str:
    copy = " copy" if node.rule.is_copy else ""
    return f"step n{node.number} c{(node.number - 1) % _COLOURS}{copy}"


def _group(node: Node, shapes: str) -> str:
    return f'<g class="{classes(node)}"><title>{markup(node.rule.pair)}</title>{shapes}</g>'


def _svg(label: str, width: float, top: float, bottom: float, shapes: str) -> str:
    width, height = round(width) + 2 * _MARGIN, round(bottom - top) + 2 * _MARGIN
    return (
        f'<svg role="img" aria-label="{label}" width="{width}" height="{height}" '
        f'viewBox="{-_MARGIN} {round(top) - _MARGIN} {width} {height}">{shapes}</svg>'
    )


def _text(kind: str, x: float, y: float, text: str, turn: int = 0) -> str:
    turned = f' transform="rotate({turn} {x:.0f} {y:.0f})"' if turn else ""
    return f'<text class="{kind}" x="{x:.0f}" y="{y:.0f}"{turned}>{markup(text)}</text>'


def _word_width(word: str) -> float:
    return max(ems(word) * _FONT + 2 * _WORD_PADDING, 2 * _RADIUS + 4)


def _row_width(words: Sequence[str]) -> float:
    return sum(_word_width(word) + _WORD_SPACE for word in words)


@dataclass(frozen=True)
class _Point:
    x: float
    level: int  # words are at 0


class _Tree:
    """One sentence and its tree, which grows up (`direction` -1) or down (1) from the band."""

    def __init__(
        self, words: Sequence[str], side: Callable[[Node], Placed], direction: int
    ) -> None:
        self._words, self._side, self._direction = words, side, direction
        self._centres: list[float] = []
        self.shapes: list[str] = []
        self._levels = 0

    @property
    def extent(self) -> float:
        return self._y(self._levels) + self._direction * _WORD_HEIGHT / 2

    def foot(self, word: int) -> tuple[float, float]:
        """Where the word's links start."""
        return self._centres[word], self._direction * _BAND / 2

    def draw(self, explanation: Explanation, width: float) -> None:
        """The shorter sentence is spread out, so that linked words stay near each other."""
        spare, count = width - _row_width(self._words), len(self._words)
        spread = min(spare / max(count, 1), _WIDEST_SPREAD)
        indent = (spare - spread * count) / 2
        slots = [_word_width(word) + _WORD_SPACE + spread for word in self._words]
        centres = [indent + e - slot / 2 for e, slot in zip(accumulate(slots), slots, strict=True)]
        self._centres = [width - x for x in centres] if is_right_to_left(self._words) else centres
        tops = self._draw_nodes(explanation.roots)
        if explanation.glued and tops:
            self.shapes.append(f'<g class="glue">{self._fork("S", tops)[1]}</g>')
        self.shapes.reverse()  # a parent's branches go under its children's discs

    def _y(self, level: int) -> float:
        return self._direction * ((_BAND + _WORD_HEIGHT) / 2 + level * _LEVEL + 6 * (level > 0))

    def _word(self, place: int) -> str:
        word, x, y = self._words[place], self._centres[place], self._y(0)
        width = _word_width(word)
        corner = f'x="{x - width / 2:.0f}" y="{y - _WORD_HEIGHT / 2:.0f}"'
        box = f'<rect {corner} width="{width:.0f}" height="{_WORD_HEIGHT}" rx="5"/>'
        return box + _text("word", x, y, word)

    def _branch(self, parent: _Point, child: _Point) -> str:
        """Sideways and then straight to the child, so that no two branches cross."""
        y, reach = self._y(parent.level), _RADIUS if child.level else _WORD_HEIGHT / 2
        bend = max(-10.0, min(10.0, child.x - parent.x))
        return (
            f"M{parent.x:.0f} {y:.0f}H{child.x - bend:.0f}"
            f"Q{child.x:.0f} {y:.0f} {child.x:.0f} {y - self._direction * abs(bend):.0f}"
            f"V{self._y(child.level) + self._direction * reach:.0f}"
        )

    def _fork(self, label: str, children: Sequence[_Point]) -> tuple[_Point, str]:
        places = [child.x for child in children]
        middle = (min(places) + max(places)) / 2
        nearest = min(places, key=lambda x: abs(x - middle))
        x = nearest if abs(nearest - middle) < 2 * _RADIUS and len(places) > 2 else middle
        point = _Point(x, 1 + max(child.level for child in children))
        self._levels, y = max(self._levels, point.level), self._y(point.level)
        branches = "".join(self._branch(point, child) for child in children)
        disc = f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{_RADIUS}"/>' + _text("number", x, y, label)
        return point, f'<path class="branch" d="{branches}"/>{disc}'

    def _draw_nodes(self, nodes: Sequence[Node]) -> list[_Point]:
        """A step that has no words on this side is left out."""
        return [self._draw_node(node) for node in nodes if self._side(node).span]

    def _draw_node(self, node: Node) -> _Point:
        own = self._side(node).words
        children = self._draw_nodes(node.children) + [_Point(self._centres[i], 0) for i in own]
        point, fork = self._fork(str(node.number), children)
        self.shapes.append(_group(node, fork + "".join(map(self._word, own))))
        return point


def _links(explanation: Explanation) -> Iterator[tuple[Node, int, int]]:
    writer = {place: node for node in explanation.nodes for place in node.target.words}
    return ((writer[j], i, j) for i, j in explanation.translation.alignment)


def _curve(start: tuple[float, float], end: tuple[float, float]) -> str:
    (x1, y1), (x2, y2) = start, end
    path = f"M{x1:.0f} {y1:.0f}C{x1:.0f} 0 {x2:.0f} 0 {x2:.0f} {y2:.0f}"
    return f'<path class="link" d="{path}"/>'


def linked_trees(explanation: Explanation) -> str:
    """The source tree over the target tree, with the word links between the two sentences."""
    sentences = explanation.translation.source_words, explanation.translation.target_words
    source = _Tree(sentences[0], lambda node: node.source, -1)
    target = _Tree(sentences[1], lambda node: node.target, 1)
    width = max(map(_row_width, sentences))
    source.draw(explanation, width)
    target.draw(explanation, width)
    links = [_group(n, _curve(source.foot(i), target.foot(j))) for n, i, j in _links(explanation)]
    shapes = "".join([*links, *source.shapes, *target.shapes])
    return _svg("Source and target trees", width, source.extent, target.extent, shapes)


class _Grid:
    """A column for each source word, in its reading order, and a row for each target word."""

    def __init__(self, source: Sequence[str], target: Sequence[str]) -> None:
        self._source, self._target = source, target
        self._mirrored = is_right_to_left(source)
        self._indent = 10 + _GRID_FONT * max(map(ems, target), default=0)
        rises = [_SLANT * _GRID_FONT * (ems(word) + 1) for word in source]
        self.top = -8 - max(rises, default=0)
        self.bottom = _CELL * len(target)
        ends = [_CELL * column + rise for column, rise in enumerate(rises, 1)]
        self.width = self._indent + max(ends, default=0)

    def _x(self, columns: float) -> float:
        """So many columns from the edge at which the row labels stand."""
        x = self._indent + _CELL * columns
        return self.width - x if self._mirrored else x

    def ruling(self) -> str:
        edges = [self._x(column) for column in range(len(self._source) + 1)]
        lines = [f"M{x:.0f} 0v{self.bottom}" for x in edges]
        lines += [f"M{edges[0]:.0f} {y}H{edges[-1]:.0f}" for y in range(0, self.bottom + 1, _CELL)]
        return f'<path class="ruling" d="{"".join(lines)}"/>'

    def _outline(self, node: Node) -> str:
        near, far = self._x(node.source.span.start), self._x(node.source.span.stop)
        top, bottom = _CELL * node.target.span.start, _CELL * node.target.span.stop
        return f"M{near:.0f} {top}H{far:.0f}V{bottom}H{near:.0f}z"

    def block(self, node: Node) -> str:
        """The phrase pair that the step translates, with holes for its gaps, and its own words."""
        column, row, turn = ("end", "start", 45) if self._mirrored else ("start", "end", -45)
        outlines = "".join(map(self._outline, (node, *node.children)))
        shapes = [f'<path class="block" d="{outlines}"/>']
        for i in node.source.words:
            shapes.append(_text(column, self._x(i + 0.5), -9, self._source[i], turn))
        for j in node.target.words:
            shapes.append(_text(row, self._x(-0.3), _CELL * (j + 0.5), self._target[j]))
        return "".join(shapes)

    def dot(self, column: int, row: int) -> str:
        return f'<circle cx="{self._x(column + 0.5):.0f}" cy="{_CELL * (row + 0.5):.0f}" r="6.5"/>'


def alignment_grid(explanation: Explanation) -> str:
    grid = _Grid(explanation.translation.source_words, explanation.translation.target_words)
    shapes = [grid.ruling(), *(_group(node, grid.block(node)) for node in explanation.nodes)]
    shapes += [_group(node, grid.dot(i, j)) for node, i, j in _links(explanation)]
    return _svg("Word alignment", grid.width, grid.top, grid.bottom, "".join(shapes))
