"""JSON, with the conventions of ARB, Chrome's `messages.json`, FormatJS and i18next.

Comments and trailing commas are allowed. The standard parser checks the syntax and reads each
string, but gives no places, so those come from a pass over the tokens.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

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
from chiasm.formats.messages.plurals import with_categories

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"?'
_COMMENT = re.compile(rf"({_STRING})|\A\ufeff|//[^\r\n]*|/\*.*?\*/|(/\*.*)", re.DOTALL)
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])", re.DOTALL)
_TOKEN = re.compile(rf"{_STRING}|[\[\]{{}},]", re.DOTALL)
_DECODER = json.JSONDecoder(strict=False, parse_int=str)
#: The field that has the text, in formats that describe each message with an object.
_MESSAGE_FIELDS = {"message", "defaultMessage"}
_OTHER_FIELDS = {"description", "placeholders"}


@dataclass
class _Container:
    key: Key
    is_object: bool
    count: int = 0
    #: The key whose value comes next, and its place.
    name: tuple[str, Span] | None = None
    strings: list[PlacedEntry] = field(default_factory=list)

    def next_key(self) -> Key:
        return (*self.key, self.name[0] if self.name else str(self.count))


def parse_json(text: str, name: str) -> StringsFile:
    bare = _LAST_COMMA.sub(_blanked, _COMMENT.sub(_blanked, text))
    try:
        _DECODER.decode(bare)
    except json.JSONDecodeError as error:
        is_space = bare.startswith("\xa0", error.pos)
        cause = "a no-break space, where only a plain one may be" if is_space else error.msg
        raise ChiasmError(
            f"{name}, line {error.lineno}: this is not valid JSON ({cause}: column "
            f"{error.colno}). Mend that line, or export the file again."
        ) from None
    except RecursionError:
        raise too_deep(name, 1) from None
    entries = sorted(_strings(bare, name), key=lambda entry: entry.span)
    locale = next((entry for entry in entries if entry.key == ("@@locale",)), None)
    return StringsFile(text, _without_metadata([e for e in entries if e is not locale]), locale)


def _blanked(found: re.Match[str]) -> str:
    """Keep what a group matched, and turn anything else into spaces on the same lines."""
    return found[0] if found.lastindex else re.sub(r"[^\r\n]", " ", found[0])


def _strings(text: str, name: str) -> Iterator[PlacedEntry]:
    line_of, stack = line_finder(text), list[_Container]()
    for token in _TOKEN.finditer(text):
        if token[0] in "[{":
            if len(stack) == MAX_DEPTH:
                raise too_deep(name, line_of(token.start()))
            stack.append(_Container(stack[-1].next_key() if stack else (), token[0] == "{"))
        elif token[0] in "]}":
            done = stack.pop()
            yield from with_categories(text, done.strings, done.count + 1, ",")
        elif not stack:
            value = _DECODER.decode(token[0])
            yield PlacedEntry(key=(), text=value, line=line_of(token.start()), span=token.span())
        elif token[0] == ",":
            stack[-1].count += 1
            stack[-1].name = None
        elif stack[-1].is_object and stack[-1].name is None:
            stack[-1].name = _DECODER.decode(token[0]), token.span()
        else:
            stack[-1].strings.append(_entry(token, stack, line_of(token.start())))


def _entry(token: re.Match[str], stack: list[_Container], line: int) -> PlacedEntry:
    key, name = stack[-1].next_key(), stack[-1].name
    is_record_id = key[-1] == "id" and len(stack) > 1 and not stack[-2].is_object
    return PlacedEntry(
        key=key,
        text=_DECODER.decode(token[0]),
        line=line,
        span=token.span(),
        member=Member((name[1][0], token.end()), name[1]) if name else None,
        is_translatable=not is_record_id and not any(part.startswith("@") for part in key),
    )


def _without_metadata(entries: list[PlacedEntry]) -> list[PlacedEntry]:
    """If every string belongs to an object that describes a message, protect all but its text."""
    messages = {e.key[0] for e in entries if len(e.key) == 2 and e.key[1] in _MESSAGE_FIELDS}
    fields = _MESSAGE_FIELDS | _OTHER_FIELDS
    if not all(len(e.key) > 1 and e.key[0] in messages and e.key[1] in fields for e in entries):
        return entries
    return [replace(e, is_translatable=False) if e.key[1] in _OTHER_FIELDS else e for e in entries]
