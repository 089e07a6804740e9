"""YAML, read as a stream of events: no object is built, and no alias is followed."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import yaml

from chiasm.errors import ChiasmError
from chiasm.formats.keyed.entries import (
    MAX_DEPTH,
    Key,
    Member,
    PlacedEntry,
    Span,
    StringsFile,
    line_finder,
    too_deep,
)
from chiasm.formats.messages.plurals import plural_rule, with_categories

#: libyaml, which Ruby uses too. Only a PyYAML that was built from source may lack it.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TYPED = yaml.resolver.Resolver.yaml_implicit_resolvers
#: What PyYAML takes for a string, but YAML 1.2 or Ruby does not.
_TYPED_ELSEWHERE = re.compile(
    r"(?i)y|n|yes|no|on|off|true|false|null|:.+|0o[0-7]+|[-+]?[.,]?\d[\d.,_]*(?:e[-+]?\d+)?"
)
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+(?:#.*\s+)*)*")
_BLOCK_HEADER = re.compile(r"[|>][-+\d]*([^\r\n]*)")
#: Rails writes `[:day, :month]`, which libyaml refuses. While it reads, a character that Unicode
#: reserves for such uses takes the place of the colon.
_SYMBOL_COLON = re.compile(r"([\[,][ \t]*):(?=[A-Za-z])")
_COLON_STAND_IN = "\ufdd0"
_LOCALE = re.compile(r"([a-z]{2,3})(?:[-_][A-Za-z0-9]{2,4}){0,2}")
UNPRINTABLE = re.compile("[^\t\n\r -~\x85\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


@dataclass
class _Collection:
    key: Key
    is_mapping: bool
    is_flow: bool
    is_in_key: bool
    #: Of the nodes so far. A mapping's keys count too.
    count: int = 0
    name: tuple[str, Span] = ("", (0, 0))
    strings: list[PlacedEntry] = field(default_factory=list)

    @property
    def expects_key(self) -> bool:
        return self.is_mapping and self.count % 2 == 0

    def next_key(self) -> Key:
        return (*self.key, self.name[0] if self.is_mapping else str(self.count))


def is_string(plain: str) -> bool:
    """Tell whether every reader takes a scalar without quotes for a string."""
    is_typed = any(pattern.match(plain) for _, pattern in _TYPED.get(plain[:1], ()))
    return not is_typed and not _TYPED_ELSEWHERE.fullmatch(plain)


def parse_yaml(text: str, name: str) -> StringsFile:
    line_of = line_finder(text)
    if fault := UNPRINTABLE.search(text):
        raise ChiasmError(
            f"{name}, line {line_of(fault.start())}: YAML does not allow the character "
            f"{fault[0]!r}. Remove it, or write it as an escape in double quotes."
        )
    walk = _Walk(text, name, line_of)
    try:
        entries = sorted(walk.strings(), key=lambda entry: entry.span)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ChiasmError(
            f"{name}, line {line}: this is not valid YAML ({error.problem!s:.200}). "
            "Mend that line, or export the file again."
        ) from None
    except UnicodeDecodeError:  # in the %-escapes of a tag
        raise ChiasmError(f"{name}: a tag has an escape that is not UTF-8. Mend it.") from None
    if len(walk.roots) != 1 or not all(len(e.key) > 1 for e in entries):
        return StringsFile(text, entries)
    return StringsFile(text, entries, walk.roots[0])


def without_root_locale(file: StringsFile, name: str) -> StringsFile:
    """Take a file's only root key for Rails' locale if it is English or in the file's name.

    Keys such as `id` and `os` are language codes too, so being one is not enough.
    """
    code = _LOCALE.fullmatch(file.locale.text) if file.locale else None
    words = re.split(r"[\W_]", " ".join(PurePath(name).parts[-2:]))
    if not code or not plural_rule(code[1]) or code[1] not in ("en", *words):
        return replace(file, locale=None)
    return replace(file, entries=[replace(entry, key=entry.key[1:]) for entry in file.entries])


@dataclass
class _Walk:
    text: str
    name: str
    line_of: Callable[[int], int]
    #: The keys at the top of every document.
    roots: list[PlacedEntry] = field(default_factory=list)
    stack: list[_Collection] = field(default_factory=list)

    def strings(self) -> Iterator[PlacedEntry]:
        text = _SYMBOL_COLON.sub(rf"\1{_COLON_STAND_IN}", self.text.removeprefix("\ufeff"))
        for event in yaml.parse(text, _LOADER):
            if isinstance(event, yaml.CollectionStartEvent):
                self._open(event)
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                done = self.stack.pop()
                separator = "," if done.is_flow else ""
                yield from with_categories(self.text, done.strings, done.count // 2, separator)
            elif isinstance(event, yaml.ScalarEvent) and self.stack:
                event.value = event.value.replace(_COLON_STAND_IN, ":")
                self._scalar(event, self.stack[-1])
            if self.stack:
                self.stack[-1].count += 1

    def _span(self, event: Any) -> Span:
        mark = self.text.startswith("\ufeff")
        return event.start_mark.index + mark, event.end_mark.index + mark

    def _starts_line(self, place: int) -> bool:
        while place and self.text[place - 1] == " ":
            place -= 1
        return self.text.endswith(("\n", "\r"), 0, place)

    def _open(self, event: yaml.CollectionStartEvent) -> None:
        if len(self.stack) == MAX_DEPTH:
            raise too_deep(self.name, self.line_of(self._span(event)[0]))
        parent = self.stack[-1] if self.stack else None
        is_mapping = isinstance(event, yaml.MappingStartEvent)
        is_in_key = bool(parent and (parent.is_in_key or parent.expects_key))
        key = parent.next_key() if parent else ()
        self.stack.append(_Collection(key, is_mapping, bool(event.flow_style), is_in_key))

    def _scalar(self, event: yaml.ScalarEvent, parent: _Collection) -> None:
        start, end = self._span(event)
        if (event.anchor or event.tag) and (found := _PROPERTIES.match(self.text, start, end)):
            start = found.end()
        span = start, start + len(self.text[start:end].rstrip(" \t\r\n"))
        entry = PlacedEntry(key=(), text=event.value, line=self.line_of(start), span=span)
        if header := _BLOCK_HEADER.match(self.text, *span):
            entry = replace(entry, comment=header[1])
        if parent.expects_key:
            parent.name = event.value, span
            if len(self.stack) == 1:
                self.roots.append(entry)
        elif not parent.is_in_key and _holds_text(event):
            name = parent.name[1]
            is_apart = parent.is_flow or self._starts_line(name[0])
            is_movable = parent.is_mapping and is_apart and not event.anchor
            member = Member((name[0], span[1]), name) if is_movable else None
            key = parent.next_key()
            parent.strings.append(replace(entry, key=key, member=member, is_in_flow=parent.is_flow))


def _holds_text(event: yaml.ScalarEvent) -> bool:
    if event.tag:
        return event.tag in ("!", "tag:yaml.org,2002:str")
    return bool(event.style) or is_string(event.value)
