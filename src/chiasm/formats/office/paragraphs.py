"""Translating a paragraph's pieces, so that formatting, links and fields follow their words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from chiasm.formats.office.joining import with_whole_words
from chiasm.formats.office.nesting import is_barrier, nested, trimmed
from chiasm.formats.office.pieces import Code, Group, Look, Node, Piece, Text, text_of, written
from chiasm.formats.segments import SegmentBuilder, TranslateOne


def translated_paragraph(pieces: Sequence[Piece], translate: TranslateOne) -> str | None:
    """Return the XML of the paragraph's content, or None if translating changes nothing."""
    nodes = nested(list(with_whole_words(pieces)))
    stretches = [list(stretch) for _, stretch in groupby(nodes, is_barrier)]
    translations = [_translated(stretch, translate) for stretch in stretches]
    if not any(translations):
        return None
    return "".join(new or written(old) for old, new in zip(stretches, translations, strict=True))


def _translated(nodes: list[Node], translate: TranslateOne) -> str | None:
    before, core, after = trimmed(nodes, trims_spaces=True)
    if not text_of(core).strip():
        return None
    if len(core) == 1 and isinstance(group := core[0], Group):
        inner = _translated(group.nodes, translate)
        xml = inner and group.start + inner + group.end
    else:
        xml = _Segment(core).translated(translate)
    return xml and written(before) + xml + written(after)


class _Pair(NamedTuple):
    """What a pair of tags stands for, beside its markup."""

    look: Look
    #: Put back if the translation leaves the pair empty, so that no link is lost.
    essential_text: str


class _Segment:
    def __init__(self, nodes: list[Node]) -> None:
        self._builder = SegmentBuilder()
        self._pairs: dict[str, _Pair] = {}
        self._look = _plainest(nodes)
        self._add(nodes, self._look)

    def _add(self, nodes: list[Node], plain: Look) -> None:
        for look, alike in groupby(_with_even_spaces(nodes, plain), _look_of):
            if look is None:
                for node in alike:
                    self._add_markup(node)
            elif look == plain:
                self._builder.add_text(text_of(alike), look.run)
            else:
                text = text_of(alike)
                self._open("", _Pair(look, text if look.has_meaning else ""))
                self._builder.add_text(text, look.run)
                self._builder.close("")

    def _add_markup(self, node: Node) -> None:
        if isinstance(node, Code):
            self._builder.add_atom(node.xml)
        elif isinstance(node, Group):
            look = _plainest(node.nodes)
            self._open(node.start, _Pair(look, text_of(node.nodes) if node.needs_text else ""))
            self._add(node.nodes, look)
            self._builder.close(node.end)

    def _open(self, markup: str, pair: _Pair) -> None:
        self._builder.open(markup)
        self._pairs[next(reversed(self._builder.markup))] = pair

    def translated(self, translate: TranslateOne) -> str | None:
        parts = self._builder.translated(translate)
        return (parts and "".join(self._written(parts))) or None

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
            yield self._builder.markup.get(tag, "")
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
