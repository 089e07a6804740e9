"""A translation has the tags of its source, well nested. Attributes that people read may change."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from chiasm.checks.fault import Fault, Severity, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.reading import Piece, Reading, readings_of
from chiasm.formats.unit import Unit
from chiasm.text.markup.nesting import nested_pairs
from chiasm.text.markup.placeholders import MarkupKind

#: Weblate's masks and a terminal's escapes count as tags, whose names are their whole text.
_KINDS = (MarkupKind.TAG, MarkupKind.MASK, MarkupKind.ESCAPE)
_NAME = re.compile(r"<(/?)([\w:.-]+)|[^<].*")
_ATTRIBUTE = re.compile(r"""\s([\w:.@-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_FOR_PEOPLE = re.compile(r"alt|title|label|placeholder|value|summary|content|lang|dir|aria-.*")
#: A translator may point these at a page in the reader's language.
_ADDRESSES = ("href", "src")
#: Tags even when nothing closes them. Any other lone `<word>` is a word for the reader.
_KNOWN = re.compile(r"br|wbr|hr|img|p|li|b|i|u|em|strong|span|div|g\d+|\W.*")
#: Translators add and drop these, as in the French `1<sup>er</sup>`.
_TYPOGRAPHIC = ("br", "wbr", "sup")


class _Tag(NamedTuple):
    name: str
    closes: bool
    piece: Piece


def check_tags(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    source, target = readings_of(unit)
    if not source.markup and not target.markup:
        return
    ours, theirs = _tags(source), _tags(target)
    names = {tag.name for tag in ours + theirs if _is_surely_tag(tag)}
    ours, theirs = ([tag for tag in tags if tag.name in names] for tags in (ours, theirs))
    bars = unit.source.count("|"), unit.target.count("|")
    is_counted = not (source.has_branches or target.has_branches or 0 < bars[0] != bars[1])
    lost, added = _surplus(ours, theirs, is_counted), _surplus(theirs, ours, is_counted)
    for tag in lost:
        message = f"The tag {quoted(tag.piece.text)} is missing. Copy it from the source."
        yield Fault(_severity(tag), message, tag.piece.span)
    for tag in added:
        message = f"The tag {quoted(tag.piece.text)} is one more than the source has. Remove it."
        is_repeat = any(own.piece.text == tag.piece.text for own in ours)
        yield Fault(_severity(tag), message, None, tag.piece.span, is_repeat=is_repeat)
    if not lost and not added:
        yield from _bad_nesting(ours, theirs)
        yield from _changed_attributes(ours, theirs)


def _tags(reading: Reading) -> list[_Tag]:
    return [
        _Tag((name[2] or "").lower() or name[0], bool(name[1]), piece)
        for piece in reading.markup
        if piece.kind in _KINDS and (name := _NAME.match(piece.text))
    ]


def _is_surely_tag(tag: _Tag) -> bool:
    text = tag.piece.text
    return tag.closes or text.endswith("/>") or "=" in text or bool(_KNOWN.fullmatch(tag.name))


def _severity(tag: _Tag) -> Severity:
    return "warning" if tag.name in _TYPOGRAPHIC else "error"


def _surplus(ours: Sequence[_Tag], theirs: Sequence[_Tag], is_counted: bool) -> list[_Tag]:
    left = defaultdict(list)
    for tag in ours:
        left[tag.name, tag.closes].append(tag)
    for tag in theirs:
        del left[tag.name, tag.closes][-1 if is_counted else 0 :]
    return [tag for own in left.values() for tag in own]


def _unpaired_closings(tags: Sequence[_Tag]) -> list[_Tag]:
    paired = set(nested_pairs((tag, tag.name, tag.closes) for tag in tags).values())
    return [tag for tag in tags if tag.closes and tag not in paired]


def _bad_nesting(ours: Sequence[_Tag], theirs: Sequence[_Tag]) -> Iterator[Fault]:
    if len(unpaired := _unpaired_closings(theirs)) > len(_unpaired_closings(ours)):
        piece = unpaired[0].piece
        message = (
            f"The tag {quoted(piece.text)} is out of place. Close each tag after it opens, and "
            "the inner one first."
        )
        yield Fault("error", message, None, piece.span)


def _attributes(tags: Sequence[_Tag]) -> Iterator[tuple[tuple[str, str, str], Piece]]:
    """Yield the tag's name, the attribute's and its value, for those that programs read."""
    for tag in tags:
        for name, *values in _ATTRIBUTE.findall(tag.piece.text):
            if not _FOR_PEOPLE.fullmatch(name.lower()):
                value = re.sub(r"\s|(?<=%)\d+\$", "", "".join(values))
                yield (tag.name, name.lower(), value), tag.piece


def _changed_attributes(ours: Sequence[_Tag], theirs: Sequence[_Tag]) -> Iterator[Fault]:
    kept = {attribute for attribute, _ in _attributes(theirs)}
    linked = {(tag, name) for tag, name, value in kept if name in _ADDRESSES and "/" in value}
    for (tag, name, value), piece in _attributes(ours):
        if (tag, name, value) not in kept:
            message = f"The {name} of {quoted(piece.text)} has changed. Copy it from the source."
            yield Fault("warning" if (tag, name) in linked else "error", message, piece.span)
