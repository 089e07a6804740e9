"""Copying a source's new units into its translation, at the places that the source gives them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from html import escape

from lxml import etree

from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.xml.edits import XmlText, with_attributes, with_content
from chiasm.formats.xml.parsing import Element, local_name


@dataclass(frozen=True)
class UnitTree:
    xml: XmlText
    root: Element
    #: The elements that are copied whole, by the names that they have in both files.
    units: Mapping[str, Element]

    @cached_property
    def names(self) -> dict[Element, str]:
        return {element: name for name, element in self.units.items()}

    @cached_property
    def holders(self) -> set[Element]:
        return {holder for unit in self.units.values() for holder in unit.iterancestors()}


@dataclass(frozen=True)
class Merge:
    target: UnitTree
    source: UnitTree
    #: Names an element that holds units, such as a group. None is for one that has no name.
    name_of: Callable[[Element], str | None]

    def insertions(self) -> Iterator[Edit]:
        if self.source.units.keys() - self.target.units.keys():
            yield from self._into(self.target.root, self.source.root)

    def copied(self, element: Element, parent: Element, edits: Iterable[Edit] = ()) -> str:
        """Spell an element of the source, with any edits inside it, for a place in the target."""
        start, tag, end = self.source.xml.places[element]
        shifted = [Edit(edit.start - start, edit.end - start, edit.text) for edit in edits]
        text = apply_edits(self.source.xml.text[start:end], shifted)
        declared, own = {}, etree.QName(parent).namespace
        for prefix, uri in element.nsmap.items():
            is_needed = f"{prefix}:" in text if prefix else uri == own
            if is_needed and parent.nsmap.get(prefix) != uri:
                declared[f"xmlns:{prefix}" if prefix else "xmlns"] = escape(uri)
        text = with_attributes(tag, declared) + text[len(tag) :]
        return re.sub(r"\r?\n", self.target.xml.newline, text)

    def _into(self, holder: Element, model: Element) -> Iterator[Edit]:
        """Yield what `holder` lacks of its counterpart in the source."""
        xml, anchor, first = self.target.xml, None, list[Element]()
        named = {(local_name(child), self.name_of(child)): child for child in holder}
        for child, twin in self._with_twins(model, named):
            if twin is not None:
                if child not in self.source.names:
                    yield from self._into(twin, child)
                anchor = twin if twin.getparent() is holder else anchor
            elif anchor is None:
                first.append(child)
            else:
                end = xml.places[anchor].end
                yield Edit(end, end, xml.indent_of(anchor) + self.copied(child, holder))
        if first:
            yield self._at_start(holder, first)

    def _with_twins(
        self, model: Element, named: Mapping[tuple[str, str | None], Element]
    ) -> Iterator[tuple[Element, Element | None]]:
        """Pair each unit and holder with the target's. A holder is also known by its units."""
        for child in model:
            if child in self.source.names:
                yield child, self.target.units.get(self.source.names[child])
            elif child in self.source.holders:
                name = self.name_of(child)
                twin = None if name is None else named.get((local_name(child), name))
                shared = (self.target.units.get(self.source.names.get(e, "")) for e in child.iter())
                if (
                    twin is None
                    and (unit := next((u for u in shared if u is not None), None)) is not None
                ):
                    twin = next(unit.iterancestors(f"{{*}}{local_name(child)}"), None)
                    if twin is None:  # the target has its units, but no such holder
                        yield from self._with_twins(child, named)
                        continue
                yield child, twin

    def _at_start(self, holder: Element, new: list[Element]) -> Edit:
        xml, target = self.target.xml, self.target
        present = (child for child in holder if child in target.names or child in target.holders)
        if (first := next(present, None)) is not None:
            start, indent = xml.places[first].start, xml.indent_of(first)
            return Edit(start, start, "".join(self.copied(e, holder) + indent for e in new))
        indent = re.sub(r"\r?\n", xml.newline, self.source.xml.indent_of(new[0]))
        text = "".join(indent + self.copied(element, holder) for element in new)
        start, tag, end = xml.places[holder]
        if tag.endswith("/>"):
            return Edit(start, end, with_content(tag, text + xml.indent_of(holder)))
        place = start + len(xml.text[start : xml.text.rindex("<", 0, end)].rstrip())
        return Edit(place, place, text)
