"""Pairing the starts and ends among a paragraph's pieces.

A range that is empty, or that overlaps other markup, may move or widen as far as the paragraph's
edge. So may the anchor of a floating shape.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby

from chiasm.formats.office.pieces import Code, End, Group, Node, Piece, Role, Start, Text, written

#: Starts that lie deeper are not paired, which bounds all recursion over groups.
_DEEPEST = 40


def nested(pieces: Sequence[Piece]) -> list[Node]:
    """Make a group of each start and end that nest, and that have no barrier between them.

    Any other becomes a barrier, so that it keeps its place, or if of a range, may only widen it.
    """
    levels = _Levels()
    for piece in _with_ends_in_order(pieces):
        if isinstance(piece, Start):
            levels.open(piece)
        elif isinstance(piece, End):
            levels.close(piece)
        else:
            levels.add(piece)
    return levels.nodes


def is_barrier(node: Node) -> bool:
    return isinstance(node, Code) and node.role is Role.BARRIER


class _Levels:
    def __init__(self) -> None:
        self.nodes: list[Node] = []
        #: Each open start, and where in `nodes` it stands as a code until its end is found.
        self._open: list[tuple[Start, int]] = []

    def add(self, node: Node) -> None:
        self.nodes.append(node)
        if is_barrier(node):
            self._open.clear()

    def open(self, start: Start) -> None:
        if len(self._open) == _DEEPEST:
            self._open.clear()
        self._open.append((start, len(self.nodes)))
        self.nodes.append(Code(start.xml, Role.LEADING if start.is_range else Role.BARRIER))

    def close(self, end: End) -> None:
        for depth, (start, index) in reversed(list(enumerate(self._open))):
            if start.key == end.key:
                del self._open[depth:]
                self.nodes[index:] = [_enclosed(start, self.nodes[index + 1 :], end)]
                return
            if not start.is_range:
                break
        self.add(Code(end.xml, Role.TRAILING if end.is_range else Role.BARRIER))


def _enclosed(start: Start, nodes: list[Node], end: End) -> Node:
    if all(isinstance(node, Code) for node in nodes):
        roles = {node.role for node in nodes if isinstance(node, Code)}
        role = start.role
        if start.is_range and roles:
            role = Role.WORD if Role.WORD in roles else Role.MARK
        return Code(start.xml + written(nodes) + end.xml, role)
    before, core, after = trimmed(nodes, trims_spaces=False)
    opening, closing = start.xml + written(before), written(after) + end.xml
    needs_text = start.role is Role.WORD
    if len(core) == 1 and isinstance(inner := core[0], Group):
        opening, core, closing = opening + inner.start, inner.nodes, inner.end + closing
        needs_text |= inner.needs_text
    return Group(opening, core, closing, needs_text)


def _with_ends_in_order(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Make ranges that end at one place nest. Word ends them in the order that it starts them."""
    starts: dict[Hashable, int] = {p.key: i for i, p in enumerate(pieces) if isinstance(p, Start)}
    for is_end, group in groupby(pieces, lambda piece: isinstance(piece, End) and piece.is_range):
        if is_end:
            ends = [piece for piece in group if isinstance(piece, End)]
            yield from sorted(ends, key=lambda end: -starts.get(end.key, -1))
        else:
            yield from group


def trimmed(nodes: list[Node], trims_spaces: bool) -> tuple[list[Node], list[Node], list[Node]]:
    """Split nodes into what goes before the words, the words, and what goes after them.

    Codes that take no room are taken from among the words, where they would mislead a translator.
    White space at either end is set aside too if `trims_spaces`.
    """
    kept = [index for index, node in enumerate(nodes) if _is_read(node, trims_spaces)]
    if not kept:
        return nodes, [], []
    before, after = nodes[: kept[0]], nodes[kept[-1] + 1 :]
    core: list[Node] = []
    trailing: list[Node] = []
    for node in _attached(nodes[kept[0] : kept[-1] + 1]):
        role = node.role if isinstance(node, Code) else None
        (before if role is Role.LEADING else trailing if role is Role.TRAILING else core).append(
            node
        )
    return before, core, trailing + after


def _is_read(node: Node, trims_spaces: bool) -> bool:
    if isinstance(node, Code):
        return node.role is Role.WORD
    return not (trims_spaces and isinstance(node, Text) and node.text.isspace())


def _attached(nodes: Iterable[Node]) -> list[Node]:
    """Keep a comment's mark with the range before it, and a deletion with what replaces it."""
    kept: list[Node] = []
    for node in nodes:
        match kept[-1] if kept else None, node:
            case Group() as group, Code(xml, Role.TRAILING):
                kept[-1] = group._replace(end=group.end + xml)
            case Code(xml, Role.LEADING), Group() as group:
                kept[-1] = group._replace(start=xml + group.start)
            case _:
                kept.append(node)
    return kept
