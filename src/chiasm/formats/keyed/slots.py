"""Slots: the strings that a translation is to have, each with its source and its present value.

A plural keeps any form that comes after `other`. JSON and YAML do not mark plurals, so they lose
forms only if `other` has a placeholder. If the target language is unknown, all forms stay.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from chiasm.formats.keyed.nodes import Node, id_in
from chiasm.formats.messages.plurals import CATEGORIES, PluralRule
from chiasm.formats.messages.values import has_directive

#: The forms of one plural, by category.
Forms = dict[str, Node]


@dataclass(eq=False, slots=True)
class Slot:
    """A node of the source, or one of the forms that a plural is to have."""

    #: Its key in the target, and that key's path.
    name: str
    id: str
    source: Node
    #: What the target has under that key.
    target: Node | None
    children: list["Slot"] | None = None
    #: These two are a plural form's. The second is the id of the whole plural.
    category: str | None = None
    group: str = ""
    #: Whether the target has something else in its way, which a person wrote.
    is_blocked: bool = False
    #: Whether it is in a list of another length in the target, and so may be shifted.
    is_shifted: bool = False

    def strings(self) -> Iterator["Slot"]:
        for child in self.children or ():
            if child.children is not None:
                yield from child.strings()
            elif child.source.text is not None:
                yield child


@dataclass(frozen=True)
class Matcher:
    """Finds the slots. A target that is the source itself stands for a new translation."""

    rule: PluralRule | None
    #: Whether the syntax marks plurals. If not, keys that end in `one` may be no such thing.
    marks_plurals: bool

    def slot(self, name: str, id: str, source: Node, target: Node | None) -> Slot:
        slot = Slot(name, id, source, target)
        if target is None or target.is_blank or _is_alike(source, target):
            if source.children is not None:
                slot.children = list(self._children(source, target, id))
                if target and source.is_list and not target.is_blank:
                    _mark_shifted(slot, len(source.children) != len(target.children or ()))
        elif source.text is not None and _is_plural(target):  # only the target inflects
            slot.children = list(_as_forms(source, _by_name(target), "", id))
        elif target.text is not None and _is_plural(source):  # only the source does
            slot.source = _by_name(source)["other"]
        else:
            slot = self.slot(name, id, source, None)
            slot.target = target
            for own in (slot, *slot.strings()):
                own.is_blocked = True
        return slot

    def _children(self, source: Node, target: Node | None, id: str) -> Iterator[Slot]:
        """Of keys that repeat, a program reads the last. A new translation has all of them."""
        is_new, ours = source is target, _by_name(source)
        present = _by_name(target) if target and not is_new else {}
        children = (source.children or []) if is_new else list(ours.values())
        plurals: dict[str, Forms] = {}
        for child in children:
            if child.category:
                plurals.setdefault(child.stem, {})[child.category] = child
        for child in children:
            if child.category:
                if forms := plurals.pop(child.stem, None):
                    yield from self._plural(forms, None if is_new else present, ours, id)
                continue
            own, stem = child if is_new else present.get(child.name), f"{child.name}_"
            if not own and child.text and f"{stem}other" in present and f"{stem}other" not in ours:
                yield from _as_forms(child, present, stem, id)
            else:
                yield self.slot(child.name, id_in(id, child.name), child, own)

    def _plural(
        self, forms: Forms, present: dict[str, Node] | None, siblings: dict[str, Node], id: str
    ) -> Iterator[Slot]:
        """Yield the forms that the target has, and those that it needs beside them."""
        other = forms["other"]
        stem, bare = other.stem, other.stem.removesuffix("_")
        wanted, theirs = self._wanted(forms), forms
        if present is not None:
            theirs = {c: present[stem + c] for c in CATEGORIES if stem + c in present}
            if not theirs and bare and bare not in siblings and bare in present:
                yield self.slot(bare, id_in(id, bare), other, present[bare])
                return
            if any(form.text for form in theirs.values()):
                wanted = [c for c in wanted if self._is_needed(c, forms)]
            wanted = [c for c in CATEGORIES if c in wanted or c in theirs]
        for category in wanted:
            name, source = stem + category, self._source_of(category, forms)
            slot = self.slot(name, id_in(id, name), source, theirs.get(category))
            slot.category, slot.group = category, id_in(id, bare) if bare else id or "/"
            yield slot

    def _is_sure(self, forms: Forms) -> bool:
        return self.marks_plurals or has_directive(forms["other"].text or "")

    def _wanted(self, forms: Forms) -> list[str]:
        """Return the categories of a new translation. Rails and i18next use `zero` anywhere."""
        rule, is_sure = self.rule, self._is_sure(forms)
        if not rule or not all(form.is_movable for form in forms.values()):
            return list(forms)
        last = forms["other"].span
        kept = {c for c, form in forms.items() if not is_sure or c == "zero" or form.span > last}
        added = rule.numbers.keys() if is_sure or "one" in forms else ()
        return [category for category in CATEGORIES if category in kept or category in added]

    def _is_needed(self, category: str, forms: Forms) -> bool:
        """Beside a translator's forms, add none for millions: their `other` is better than ours."""
        if self.rule is None:
            return category == "other"
        return category == "other" or (
            self._is_sure(forms) and bool(self.rule.numbers.get(category))
        )

    def _source_of(self, category: str, forms: Forms) -> Node:
        own, other = forms.get(category), forms["other"]
        if own is None:
            return other
        lacks_number = has_directive(other.text or "") and not has_directive(own.text or "")
        needs_number = self.rule is not None and self.rule.serves_several(category)
        return other if lacks_number and needs_number and not own.is_locked else own


def _by_name(parent: Node) -> dict[str, Node]:
    return {child.name: child for child in parent.children or ()}


def _is_alike(source: Node, target: Node) -> bool:
    if source.children is None:
        return source.text is None or target.text is not None
    return target.children is not None and source.is_list == target.is_list


def _is_plural(node: Node) -> bool:
    forms = node.children or ()
    return (
        bool(forms)
        and all(f.name in CATEGORIES and f.text is not None for f in forms)
        and ("other" in _by_name(node))
    )


def _as_forms(source: Node, present: dict[str, Node], stem: str, id: str) -> Iterator[Slot]:
    """Yield a slot for each form that a translator has given a string that has but one."""
    for category in CATEGORIES:
        if (form := present.get(name := stem + category)) and form.text is not None:
            group = id_in(id, source.name) if stem else id
            yield Slot(name, id_in(id, name), source, form, category=category, group=group)


def _mark_shifted(items: Slot, is_shifted: bool) -> None:
    for slot in items.strings() if is_shifted else ():
        slot.is_shifted = True
