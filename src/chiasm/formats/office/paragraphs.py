"""A paragraph's pieces as passages, in which formatting, links and fields follow their words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from chiasm.formats.office.joining import with_whole_words
from chiasm.formats.office.nesting import is_barrier, nested, trimmed
from chiasm.formats.office.pieces import (
    Code,
    Group,
    Look,
    Node,
    Piece,
    Text,
    is_text,
    text_of,
    written,
)
from chiasm.formats.passages import Passages
from chiasm.formats.segments import SegmentBuilder


def paragraph_template(pieces: Sequence[Piece], passages: Passages) -> str:
    """Add a passage for each stretch between barriers, and return the template of the content."""
    nodes = nested(list(with_whole_words(pieces)))
    return "".join(_stretch(list(stretch), passages) for _, stretch in groupby(nodes, is_barrier))


def _stretch(nodes: list[Node], passages: Passages) -> str:
    typed, opening, closing = written(nodes), "", ""
    while True:
        before, core, after = trimmed(nodes, trims_spaces=True)
        if not any(map(str.isalpha, text_of(core))):
            return typed
        opening, closing = opening + written(before), written(after) + closing
        if len(core) > 1 or not isinstance(group := core[0], Group):
            break
        opening, nodes, closing = opening + group.start, group.nodes, group.end + closing
    segment = _Segment(core)
    if not (source := segment.builder.segment):
        return typed
    return passages.add(source, 0, typed, partial(segment.spelled, opening, closing))


class _Pair(NamedTuple):
    """What a pair of tags stands for, beside its markup."""

    look: Look
    #: Put back if the translation leaves the pair empty, so that no link is lost.
    essential_text: str


class _Segment:
    def __init__(self, nodes: list[Node]) -> None:
        self.builder = SegmentBuilder()
        self._pairs: dict[str, _Pair] = {}
        self._look = _plainest(nodes)
        self._add(nodes, self._look)

    def _add(self, nodes: list[Node], plain: Look) -> None:
        for look, alike in groupby(_with_even_spaces(nodes, plain), _look_of):
            if look is None:
                for node in alike:
                    self._add_markup(node)
            elif look == plain:
                self.builder.add_text(text_of(alike), look.run)
            else:
                text = text_of(alike)
                self._open("", _Pair(look, text if look.has_meaning else ""))
                self.builder.add_text(text, look.run)
                self.builder.close("")

    def _add_markup(self, node: Node) -> None:
        if isinstance(node, Code):
            self.builder.add_atom(node.xml)
        elif isinstance(node, Group):
            look = _plainest(node.nodes)
            self._open(node.start, _Pair(look, text_of(node.nodes) if node.needs_text else ""))
            self._add(node.nodes, look)
            self.builder.close(node.end)

    def _open(self, markup: str, pair: _Pair) -> None:
        self.builder.open(markup)
        self._pairs[next(reversed(self.builder.markup))] = pair

    def spelled(self, opening: str, closing: str, target: str) -> str | None:
        parts = self.builder.parts(target)
        if parts is None or not (is_text("".join(parts[::2])) or self._keeps_text):
            return None
        return opening + "".join(self._written(parts)) + closing

    @property
    def _keeps_text(self) -> bool:
        return any(pair.essential_text for pair in self._pairs.values())

    def _written(self, parts: list[str]) -> Iterator[str]:
        looks = [self._look]
        for tag, text, following in zip(
            ["", *parts[1::2]], parts[::2], [*parts[1::2], ""], strict=True
        ):
            if pair := self._pairs.get(tag):
                looks.append(pair.look)
                if following.startswith("</") and not text.strip():
                    text = pair.essential_text or text
            elif tag.startswith("</"):
                looks.pop()
            yield self.builder.markup.get(tag, "")
            if text:
                yield looks[-1].run(text, is_translated=True)


def _look_of(node: Node) -> Look | None:
    return node.look if isinstance(node, Text) else None


def _plainest(nodes: list[Node]) -> Look:
    """Return the look that needs no tags: of those with words, the least formatted and longest."""
    letters: Counter[Look] = Counter()
    for node in nodes:
        if isinstance(node, Text):
            letters[node.look] += sum(map(str.isalnum, node.text))
    if not letters:
        return _plainest(next(node for node in nodes if isinstance(node, Group)).nodes)
    return min(
        letters, key=lambda k: (k.has_meaning, not letters[k], len(k.properties), -letters[k])
    )


def _with_even_spaces(nodes: list[Node], plain: Look) -> Iterator[Node]:
    """Give a space the look of the words around it if they agree, and else the plain one."""
    for index, node in enumerate(nodes):
        if isinstance(node, Text) and node.text.isspace():
            left = _look_of(nodes[index - 1]) if index else None
            right = _look_of(nodes[index + 1]) if index + 1 < len(nodes) else None
            node = node._replace(look=left if left and left == right else plain)
        yield node
