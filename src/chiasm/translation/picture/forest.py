"""A forest as SVG: nodes in rows above the words that they span, and a numbered dot for each edge.

Lengths are in pixels. Of a large forest it shows the edges with the best max-marginals.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from chiasm.model.rules import side_text
from chiasm.text.display import counted, ems, markup
from chiasm.translation.hypergraph import Edge, Hypergraph, Node

_MOST_EDGES, _MOST_WORDS = 48, 40
_LONGEST_TEXT, _LONGEST_RULE = 30, 64  # characters
_FONT, _LINE = 13, 20
_BOX, _ROW, _PADDING, _SPACE, _RADIUS = 38, 82, 8, 14, 9
_BEST, _OTHER = "#3577d4", "#8b929c"
_SMALL = 'text-anchor="middle" font-size="11" fill="{}"'


class _Box(NamedTuple):
    x: float  # of its middle
    row: int  # from the bottom
    width: float


def _ways_up(forest: Hypergraph) -> tuple[list[float], dict[int, Edge]]:
    """Return how far each node's best whole derivation is below the best, and its next edge."""
    losses, ways = [math.inf] * (len(forest.nodes) - 1) + [0.0], {}
    for edge in reversed(forest.edges):
        loss = losses[edge.head] + _loss(forest, edge)
        for tail in edge.tails:
            if loss <= losses[tail]:
                losses[tail], ways[tail] = loss, edge
    return losses, ways


def _loss(forest: Hypergraph, edge: Edge) -> float:
    nodes = forest.nodes
    return nodes[edge.head].score - edge.score - sum(nodes[tail].score for tail in edge.tails)


def _with_best_below(forest: Hypergraph, edges: list[Edge]) -> dict[int, Edge]:
    """Return these edges, and the best derivations of their tails, by `id`."""
    found: dict[int, Edge] = {}
    while edges:
        edge = edges.pop()
        if id(edge) not in found:
            found[id(edge)] = edge
            edges += [forest.nodes[tail].edges[0] for tail in edge.tails]
    return found


def _chosen(forest: Hypergraph, best: dict[int, Edge]) -> list[Edge]:
    """Return whole derivations, the best first, for as long as they fit."""
    (losses, ways), shown = _ways_up(forest), best
    for edge in sorted(forest.edges, key=lambda e: losses[e.head] + _loss(forest, e)):
        if id(edge) not in shown:
            path = [edge]
            while path[-1].head in ways:
                path.append(ways[path[-1].head])
            more = shown | _with_best_below(forest, path)
            if len(more) > _MOST_EDGES:
                break
            shown = more
    edges = (edge for edge in forest.edges if id(edge) in shown)
    return [edge for edge in edges if forest.nodes[edge.head].end <= _MOST_WORDS][:_MOST_EDGES]


def _short(text: str, length: int) -> str:
    """Leave out the middle, by whole words if that leaves any."""
    if len(text) <= length:
        return text
    opening, closing = text[: length // 2], text[-length // 2 :]
    return f"{opening.rpartition(' ')[0] or opening} … {closing.partition(' ')[2] or closing}"


def _lines(node: Node) -> tuple[str, str]:
    title = f"{node.label} {node.start}:{node.end} ({node.score:.2f})"
    return title, _short(" ".join(node.words), _LONGEST_TEXT)


def _width(*lines: str) -> float:
    return max(map(ems, lines)) * _FONT * 0.9 + 2 * _PADDING


def _boxes(forest: Hypergraph, edges: Sequence[Edge], bounds: Sequence[float]) -> dict[int, _Box]:
    """Put each node in the row above its tails, as near to the middle of its span as fits."""
    boxes: dict[int, _Box] = {}
    for head in dict.fromkeys(edge.head for edge in edges):
        node, own = forest.nodes[head], [edge for edge in edges if edge.head == head]
        width = max(_width(*_lines(node)), len(own) * (2 * _RADIUS + 3))
        x = max((bounds[node.start] + bounds[node.end]) / 2 if node.end else 0, width / 2)
        lowest = int(node.end - node.start > 1)
        row = max([lowest, *(boxes[tail].row + 1 for edge in own for tail in edge.tails)])
        beside = [(b.x, (b.width + width + _SPACE) / 2) for b in boxes.values() if b.row == row]
        places = [x, *(other + side * room for other, room in beside for side in (-1, 1))]
        free = [p for p in places if all(abs(p - other) >= room - 1 for other, room in beside)]
        _, x = min((abs(place - x), place) for place in free if place >= width / 2)
        boxes[head] = _Box(x, row, width)
    return boxes


def _text(x: float, y: float, text: str, style: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:.0f}" y="{y + 4:.0f}" {style}>{markup(text)}</text>'


def _dot(x: float, y: float, number: int, colour: str) -> str:
    circle = f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{_RADIUS}" fill="{colour}"/>'
    return circle + _text(x, y, str(number), _SMALL.format("#fff"))


def _described(forest: Hypergraph, edge: Edge) -> str:
    if rule := edge.rule:
        what = _short(f"⟨ {side_text(rule.source)} , {side_text(rule.target)} ⟩", _LONGEST_RULE)
    else:
        is_last = edge.head == len(forest.nodes) - 1
        what = "the end" if is_last else "glue" if edge.tails else "the start"
    return f"{what} ({round(edge.score, 2) + 0.0:.2f})"


def _summary(forest: Hypergraph, shown: int) -> str:
    count = forest.derivation_count
    many = f"about 10^{math.log10(count):.0f} derivations"
    sizes = f"{counted(len(forest.nodes), 'node')}, {counted(len(forest.edges), 'edge')}"
    summary = f"{sizes}, {counted(count, 'derivation') if count < 10**15 else many}."
    part = f" Only {shown} edges, of the best derivations, are shown."
    return f"{summary}{part * (shown < len(forest.edges))} The best derivation is blue."


def _hypergraph(
    forest: Hypergraph, edges: Sequence[Edge], colours: Sequence[str], boxes: dict[int, _Box]
) -> Iterator[str]:
    """Yield lines, and then what must lie over them. The top of the highest row is at 0."""
    highest = max(box.row for box in boxes.values())
    tops = {head: (highest - box.row) * _ROW for head, box in boxes.items()}
    dots = []
    for number, (edge, colour) in enumerate(zip(edges, colours, strict=True), 1):
        rivals = [id(other) for other in edges if other.head == edge.head]
        shift = (rivals.index(id(edge)) - (len(rivals) - 1) / 2) * (2 * _RADIUS + 3)
        x, y = boxes[edge.head].x + shift, tops[edge.head] + _BOX + _RADIUS
        for tail in edge.tails:
            end, top, bend = boxes[tail].x, tops[tail], 26.0
            if forest.nodes[tail].label == "S":  # round the S nodes that lie between
                bend = max(bend, top - y - _BOX)
            yield (
                f'<path d="M{x:.0f} {y}C{x:.0f} {y + 26} {end:.0f} {top - bend} {end:.0f} {top}" '
                f'fill="none" stroke="{colour}" stroke-width="{2 if colour == _BEST else 1}"/>'
            )
        dots.append(_dot(x, y, number, colour))
    used = {edge.head for edge, colour in zip(edges, colours, strict=True) if colour == _BEST}
    for head, box in boxes.items():
        node, paint = forest.nodes[head], ("#e4eefb", _BEST) if head in used else ("#fff", _OTHER)
        title, words = _lines(node)
        yield (
            f'<rect x="{box.x - box.width / 2:.0f}" y="{tops[head]}" width="{box.width:.0f}" '
            f'height="{_BOX}" rx="6" fill="{paint[0]}" stroke="{paint[1]}"/>'
        )
        yield _text(box.x, tops[head] + 11, title, _SMALL.format("#555"))
        yield _text(box.x, tops[head] + 27, words)
    yield from dots


def _columns(forest: Hypergraph, edges: Sequence[Edge], words: Sequence[str]) -> list[float]:
    """Return where each word starts. The start of the sentence has a column before them."""
    widths = [_width(word, "S 0:0 (0.00)") for word in ("", *words)]
    for node in (forest.nodes[edge.head] for edge in edges):
        if node.end - node.start == 1:
            widths[node.end] = max(widths[node.end], _width(*_lines(node)))
    return list(accumulate(width + _SPACE for width in widths))


def picture(forest: Hypergraph) -> str:
    best = _with_best_below(forest, [forest.nodes[-1].edges[0]])
    edges = _chosen(forest, best)
    colours = [_BEST if id(edge) in best else _OTHER for edge in edges]
    reach = max(forest.nodes[edge.head].end for edge in edges)
    words = [_short(word, _LONGEST_TEXT) for word in forest.source_words[:reach]]
    bounds = _columns(forest, edges, words)
    boxes = _boxes(forest, edges, bounds)
    shapes = list(_hypergraph(forest, edges, colours, boxes))

    y = (max(box.row for box in boxes.values()) + 1) * _ROW - 8
    for place, word in enumerate(words):
        x = (bounds[place] + bounds[place + 1]) / 2
        shapes.append(_text(x, y, word, 'text-anchor="middle" font-size="15" font-weight="600"'))
    summary, notes = _summary(forest, len(edges)), [_described(forest, edge) for edge in edges]
    column = _width(*notes) + 4 * _RADIUS
    right = max(bounds[-1], column, _width(summary), *(b.x + b.width / 2 for b in boxes.values()))
    rows = math.ceil(len(notes) / (right // column))
    shapes.append(_text(0, y + 2 * _LINE, summary, ""))
    for place, (note, colour) in enumerate(zip(notes, colours, strict=True)):
        x, own = place // rows * column, y + (3.5 + place % rows) * _LINE
        shapes += [_dot(x + _RADIUS, own, place + 1, colour), _text(x + 3 * _RADIUS, own, note, "")]
    width, height = round(right) + 2 * _SPACE, round(y + (4 + rows) * _LINE) + _SPACE
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{markup(summary)}" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-size="{_FONT}" '
        'font-family="system-ui, sans-serif" fill="#1c2026" style="max-width:none;direction:ltr"'
        f'><rect width="100%" height="100%" fill="#fff"/>'
        f'<g transform="translate({_SPACE} {_SPACE})">{"".join(shapes)}</g></svg>'
    )
