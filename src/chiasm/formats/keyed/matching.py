"""A source's strings matched with a target's: as units, and as the edits that write them."""

from collections.abc import Callable, Iterator
from functools import cache

from chiasm.errors import ChiasmError
from chiasm.formats.draft import Draft
from chiasm.formats.edits import Edit
from chiasm.formats.file import Targets, UniqueIds
from chiasm.formats.keyed.editing import Editor
from chiasm.formats.keyed.layout import line_finder
from chiasm.formats.keyed.nodes import Node, id_in
from chiasm.formats.keyed.slots import Matcher, Slot
from chiasm.formats.keyed.tree import Tree
from chiasm.formats.messages.fitting import fitted, patterns_of, readable
from chiasm.formats.messages.icu_plurals import with_all_branches
from chiasm.formats.messages.plurals import plural_rule
from chiasm.formats.messages.values import has_directive, is_language, without_count
from chiasm.formats.unit import WHOLE, State, Unit


class Matching:
    """If the target is the source itself, the units are empty: those of a new translation."""

    def __init__(
        self, source: Tree, target: Tree, names: tuple[str, str], language: str | None
    ) -> None:
        self._source, self._target, self._names = source, target, names
        self._rule = plural_rule(language)
        self._root = Matcher(self._rule, source.marks_plurals).slot(
            "", "", source.root, target.root
        )
        unique = UniqueIds()
        self.slots = {unique(slot.id): slot for slot in self._root.strings()}
        self._fitted = cache(self._fit)

    def units(self) -> Iterator[Unit]:
        source, target = self._source, self._target
        lines = line_finder(source.text), line_finder(target.text)
        for id, slot in self.slots.items():
            node, theirs = slot.source, None if source is target else slot.target
            message, syntaxes = source.message(node), source.syntaxes(node)
            has_text = theirs is not None and bool(theirs.text) and not slot.is_blocked
            side = int(theirs is not None)
            yield Unit(
                readable(message, syntaxes),
                readable(target.message_beside(theirs, source, node), syntaxes)
                if theirs and has_text
                else "",
                source.context(_context_names(node, source.root)),
                self._rule.form_of(slot.category) if self._rule and slot.category else None,
                patterns_of(message, syntaxes) if source.has_words(node) else (WHOLE,),
                self._state(slot),
                id,
                slot.group,
                self._names[side],
                lines[side]((theirs or node).value[0]),
                (theirs.text or "") if theirs and has_text else "",
            )

    def orphans(self) -> Iterator[Unit]:
        line_of = line_finder(self._target.text)
        for id, node in strings_by_id(self._target.root).items():
            if id not in self.slots and not node.is_locked and is_language(text := node.text or ""):
                line = line_of(node.value[0])
                yield Unit("", text, state=State.REVIEWED, id=id, file=self._names[1], line=line)

    def doubts(self) -> Iterator[str]:
        line_of, slots = line_finder(self._target.text), [self._root]
        for slot in slots:
            if not slot.is_blocked:
                slots += slot.children or ()
            elif slot.target and (slot.children is not None or slot.target.children is not None):
                yield (
                    f"{self._names[1]}, line {line_of(slot.target.span[0])}: `{slot.id:.80}` holds "
                    "another kind of value than in the source, and is left alone. Delete it, to "
                    "have it drafted."
                )

    def accepts(self, id: str, text: str) -> bool:
        slot = self.slots[id]
        if slot.is_blocked or (message := self._fitted(slot, text)) is None:
            return False
        return self._target.fits(message, self._source, slot.source)

    def edits(self, targets: Targets, misfit: Callable[[str], ChiasmError]) -> list[Edit]:
        messages = {}
        for id, target in targets.items():
            if not self.accepts(id, str(target)):
                raise misfit(id)
            message = self._fitted(slot := self.slots[id], str(target)) or ""
            is_completed = isinstance(target, Draft) and self._source.has_icu and "{" in message
            messages[slot] = with_all_branches(message, self._rule) if is_completed else message

        def spell(slot: Slot, old: str, is_in_commas: bool) -> str:
            source, target, node = self._source, self._target, slot.source
            message = messages.get(slot, source.message(node))
            present = slot.target if slot.target and slot.target.text is not None else None
            if present and message == target.message_beside(present, source, node):
                return old
            if source is target and message == source.message(node):
                return source.spelled(node)
            return target.value(message, source, node, old, is_in_commas)

        return Editor(self._source, self._target, messages, spell).edits(self._root)

    def _fit(self, slot: Slot, text: str) -> str | None:
        """A plural form may leave out its count, or have it where its own source spells it out."""
        source, node = self._source, slot.source
        message, syntaxes = source.message(node), source.syntaxes(node)
        if not source.has_words(node):
            return message if text == readable(message, syntaxes) else text
        if slot.category and has_directive(text) and not has_directive(node.text or ""):
            forms = node.parent.children or () if node.parent else ()
            other = next((form for form in forms if form.name == f"{node.stem}other"), node)
            message, syntaxes = source.message(other), source.syntaxes(other)
        found = fitted(text, message, syntaxes)
        if found is None and slot.category:
            return fitted(text, without_count(message), syntaxes)
        return found

    def _state(self, slot: Slot) -> State:
        theirs = None if self._source is self._target else slot.target
        if slot.source.is_locked or slot.is_blocked:
            return State.LOCKED
        if theirs is None or theirs.is_blank:
            return State.EMPTY
        if not self._target.identity(theirs) and self._target.has_empty_stand_ins:
            return State.EMPTY
        return State.STALE if slot.is_shifted else State.REVIEWED


def strings_by_id(root: Node, id: str = "") -> dict[str, Node]:
    strings = {}
    for child in root.children or ():
        if child.text is not None:
            strings[id_in(id, child.name)] = child
        elif child.children:
            strings |= strings_by_id(child, id_in(id, child.name))
    return strings


def _context_names(node: Node, root: Node) -> list[str]:
    """Return the keys from the root down, without a plural category."""
    name = node.stem.removesuffix("_") if node.category else node.name
    names, parent = [name] if name or not node.category else [], node.parent
    while parent and parent is not root:
        names.append(parent.name)
        parent = parent.parent
    return names[::-1]
