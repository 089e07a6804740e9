"""Writing values into their slots: in place, or as new members where the source has them.

A new key goes after the key that the source has before it, in the target's indentation. Metadata,
such as ARB's, is copied only as a part of a new object.
"""

from collections.abc import Callable, Collection, Iterator
from itertools import takewhile

from chiasm.formats.edits import Edit
from chiasm.formats.keyed.layout import inserted, removed
from chiasm.formats.keyed.nodes import Node
from chiasm.formats.keyed.slots import Slot
from chiasm.formats.keyed.tree import Tree

#: Spells a slot's new value in the style of an old one, inside commas or not.
Spell = Callable[[Slot, str, bool], str]


class Editor:
    """Makes the edits to a target. That may be the source itself, to make a new translation."""

    def __init__(self, source: Tree, target: Tree, named: Collection[Slot], spell: Spell) -> None:
        self._source, self._target, self._named, self._spell = source, target, named, spell

    def edits(self, root: Slot) -> list[Edit]:
        edits = list(self._within(root))
        return edits + self._target.preamble(self._source, [edit.text for edit in edits])

    def _is_named(self, slot: Slot) -> bool:
        return slot in self._named or any(own in self._named for own in slot.strings())

    def _within(self, container: Slot) -> Iterator[Edit]:
        parent, slots, text = container.target, container.children or [], self._target.text
        assert parent is not None
        gap, after, new = self._target.gap_in(parent), None, dict[Node | None, list[str]]()
        # A list cannot have holes.
        fills_all = parent.is_list and any(not s.target and self._is_named(s) for s in slots)
        for slot in slots:
            if slot.target:
                yield from self._present(slot, slot.target, gap, parent.has_commas)
                after = slot.target
            elif fills_all or self._is_named(slot):
                new.setdefault(after, []).append(self._member(slot, gap, parent.has_commas))
        for after, members in new.items():
            yield from inserted(text, parent, after, members, gap)
        if self._source is self._target and (unwanted := self._unwanted_forms(parent, slots)):
            yield from removed(text, parent, unwanted)

    def _unwanted_forms(self, parent: Node, slots: list[Slot]) -> set[Node]:
        """Return the forms that the target language lacks, of the plurals that are written."""
        stems = {slot.source.stem for slot in slots if slot.category and slot in self._named}
        wanted = {slot.name for slot in slots} if stems else ()
        forms = (child for child in parent.children or () if stems and child.category)
        return {form for form in forms if form.stem in stems and form.name not in wanted}

    def _present(self, slot: Slot, node: Node, gap: str, is_in_commas: bool) -> Iterator[Edit]:
        if node.is_blank and slot.source is not node:
            if self._is_named(slot):
                yield Edit(*node.span, self._member(slot, gap, is_in_commas))
        elif slot.children is not None and not slot.is_blocked:
            yield from self._within(slot)
        elif slot in self._named:
            old = self._target.spelled(node)
            if (new := self._spell(slot, old, is_in_commas)) != old:
                yield Edit(*node.value, new)

    def _member(self, slot: Slot, gap: str, is_in_commas: bool) -> str:
        """Spell a new member. Of a container, only the strings that are named come with it."""
        source, target, node = self._source, self._target, slot.source
        if slot.children is None:
            old = source.spelled(node)
            value = old if node.text is None else self._spell(slot, old, is_in_commas)
            return target.member(source, node, slot.name, value, gap, is_in_commas)
        inner, in_commas = target.deeper(gap), target.holds_in_commas(node, is_in_commas)
        members = [
            self._member(own, inner, in_commas)
            for own in slot.children
            if node.is_list or self._is_named(own) or _needs_no_translating(own)
        ]
        return target.container(source, node, members, gap, inner, is_in_commas)


def _needs_no_translating(slot: Slot) -> bool:
    strings = [slot] if slot.source.text is not None else slot.strings()
    is_copyable = slot.source.is_movable or slot.source.text is not None
    return is_copyable and all(own.source.is_locked for own in strings)


def without(text: str, parent: Node, gone: Collection[Node]) -> Iterator[Edit]:
    """Yield the edits that remove some strings, and the containers that held nothing else."""
    children = parent.children or []
    own = {child for child in children if _is_emptied(text, child, gone)}
    if parent.is_list:  # the others keep their places
        own = set(takewhile(own.__contains__, reversed(children)))
    yield from removed(text, parent, own) if own else ()
    for child in children:
        if child.children and child not in own:
            yield from without(text, child, gone)


def _is_emptied(text: str, node: Node, gone: Collection[Node]) -> bool:
    if not node.children:
        return node in gone
    if not all(_is_emptied(text, child, gone) for child in node.children):
        return False
    bounds = [node.value[0], *(end for child in node.children for end in child.span), node.value[1]]
    between = (text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))
    return not "".join(between).replace(",", "").strip()  # or it has a comment
