"""Changing the data of a JSON text, while all that stays keeps its spelling and its order."""

import json
import re
from heapq import merge
from typing import Any, NamedTuple, TypeAlias

Json: TypeAlias = dict[str, Any]

_KEY = re.compile(r'(?P<gap>\s*)(?P<key>"[^"\\]*(?:\\.[^"\\]*)*")(?P<colon>\s*:\s*)')
_COMMA = re.compile(r"\s*,")
_DECODER = json.JSONDecoder()


class Member(NamedTuple):
    #: Its key, with the white space before it and the colon after it. Its value comes next.
    head: re.Match[str]
    value: Any
    end: int


def members_at(text: str, start: int) -> list[Member]:
    """List the members of the object that opens at `start`, in valid JSON."""
    members, place = [], start + 1
    while head := _KEY.match(text, place):
        members.append(Member(head, *_DECODER.raw_decode(text, head.end())))
        if not (comma := _COMMA.match(text, members[-1].end)):
            break
        place = comma.end()
    return members


def starts_at(text: str, start: int) -> dict[str, int]:
    """Return where each value of that object starts."""
    return {json.loads(own.head["key"]): own.head.end() for own in members_at(text, start)}


def with_data(text: str, data: Json) -> str:
    """Respell a text whose root has members. New keys are sorted in, as Xcode sorts them."""
    start, end = text.index("{"), text.rindex("}") + 1
    first = members_at(text, start)[0].head
    step = first["gap"].lstrip("\r\n") if "\n" in first["gap"] else None
    speller = _Speller(text, first["colon"], step)
    return text[:start] + speller.changed(start, end, data, "") + text[end:]


class _Speller(NamedTuple):
    text: str
    colon: str
    #: The indentation of one level, or None if the text is on one line.
    step: str | None

    def changed(self, start: int, end: int, new: object, gap: str) -> str:
        """Spell what replaces the value at this place. `gap` is the white space before its key."""
        text = self.text
        members = members_at(text, start) if text[start] == "{" else []
        if not (members and new and isinstance(new, dict)):
            return self._new(new, gap)
        keys, inner = [json.loads(own.head["key"]) for own in members], members[-1].head["gap"]
        last = dict(zip(keys, members, strict=True))  # of keys that repeat, the last counts
        kept = [
            (key, self._kept(own, new[key] if own is last[key] else own.value))
            for key, own in zip(keys, members, strict=True)
            if key in new
        ]
        added = [
            (key, inner + self._new(key, "") + self.colon + self._new(new[key], inner))
            for key in sorted(new.keys() - last.keys(), key=lambda key: (key.casefold(), key))
        ]
        both = merge(kept, added, key=lambda member: member[0].casefold())
        return "{" + ",".join(spelled for _, spelled in both) + text[members[-1].end : end]

    def _kept(self, member: Member, new: object) -> str:
        head, old, end = member
        comma = _COMMA.match(self.text, end)
        own = self.text[head.end() : end]
        value = own if new == old else self.changed(head.end(), end, new, head["gap"])
        return head[0] + value + (comma[0][:-1] if comma else "")

    def _new(self, value: object, gap: str) -> str:
        step = self.step if "\n" in gap else None
        return json.dumps(
            value, ensure_ascii=False, indent=step, separators=(",", self.colon), sort_keys=True
        ).replace("\n", gap)
