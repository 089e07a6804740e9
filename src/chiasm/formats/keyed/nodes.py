"""The tree that each keyed format is parsed into, with the place of every key and value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from chiasm.errors import ChiasmError
from chiasm.formats.messages.plurals import CATEGORIES
from chiasm.text.span import Span

MAX_DEPTH = 100

_SUFFIXED = re.compile(rf"(.+)(?<!_ordinal)_({'|'.join(CATEGORIES)})")


@dataclass(eq=False, slots=True)
class Node:
    """A key with its value, an item of a list, or the whole file."""

    #: Its key, or its place in its list.
    name: str
    #: Of all of it, and of its key as the file spells it. A list's item has an empty key.
    span: Span
    key: Span
    #: Of a scalar, with any quotes; or of all that is between a container's brackets.
    value: Span
    #: That of a string, without the file's escapes.
    text: str | None = None
    children: list["Node"] | None = None
    parent: "Node | None" = field(default=None, repr=False)
    is_list: bool = False
    #: Whether its children are parted by commas.
    has_commas: bool = False
    #: Whether it stands for nothing, as `null` does.
    is_blank: bool = False
    #: Whether the file or its format says that it is not to be translated.
    is_locked: bool = False
    #: False if it means something only where it stands, as YAML's anchors and aliases do.
    is_movable: bool = True
    #: CLDR's name of a plural form, such as `few`. Its own name ends in that.
    category: str | None = None

    def add(self, child: "Node") -> "Node":
        assert self.children is not None
        child.parent = self
        self.children.append(child)
        return child

    def leaves(self) -> Iterator["Node"]:
        for child in self.children or ():
            yield from [child] if child.children is None else child.leaves()

    @property
    def dotted_path(self) -> str:
        above = self.parent.dotted_path if self.parent else ""
        return f"{above}.{self.name}" if above else self.name

    @property
    def stem(self) -> str:
        """The name without its plural category."""
        return self.name.removesuffix(self.category or "")


def mark_plural_forms(mapping: Node) -> None:
    """Give plural forms their category. Rails gives them a mapping, and i18next a suffix."""
    children = [] if mapping.is_list else mapping.children or []
    strings = [child for child in children if child.text is not None]
    names = {child.name for child in strings}
    is_rails = "other" in names and names <= set(CATEGORIES) and len(strings) == len(children)
    for child in strings:
        if is_rails:
            child.category = child.name
        elif "_" in child.name and (suffixed := _SUFFIXED.fullmatch(child.name)):
            child.category = suffixed[2] if f"{suffixed[1]}_other" in names else None


def id_in(parent_id: str, name: str) -> str:
    """Return the path of a key, as in `menu/file/open`."""
    escaped = name.replace("\\", "\\\\").replace("/", "\\/") or '""'
    return f"{parent_id}/{escaped}" if parent_id else escaped


def too_deep(name: str, line: int) -> ChiasmError:
    return ChiasmError(
        f"{name}, line {line}: values are nested more than {MAX_DEPTH} deep. "
        "Look for a bracket that is not closed."
    )
