"""Java's `.properties`, by the rules of `java.util.Properties.load`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from chiasm.errors import ChiasmError
from chiasm.formats.keyed.entries import PlacedEntry, StringsFile, line_finder

_JOIN = r"\\(?:\r\n?|\n)[ \t\f]*"
_BLANKS = rf"(?:[ \t\f]|{_JOIN})*"
_LINE = re.compile(
    rf"\A\ufeff|[ \t\f\r\n]+|{_JOIN}|[#!](?P<comment>[^\r\n]*)"
    rf"|(?P<key>(?:{_JOIN}|\\.|[^\\=: \t\f\r\n])*){_BLANKS}[=:]?{_BLANKS}"
    rf"(?P<value>(?:{_JOIN}|\\.|[^\\\r\n])*)"
)
_ESCAPE = re.compile(r"\\(?:u([0-9A-Fa-f]{4})|(.))")
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f"}


@dataclass
class _Directives:
    """The Okapi Framework's comments: `#_skip` or `#_text` for one entry, `#_bskip` to `#_eskip`
    and `#_btext` to `#_etext` for many."""

    blocks: list[bool] = field(default_factory=list)
    once: bool | None = None

    def read(self, comment: str) -> None:
        if comment in ("_skip", "_text"):
            self.once = comment == "_text"
        elif comment in ("_bskip", "_btext"):
            self.blocks.append(comment == "_btext")
        elif comment in ("_eskip", "_etext"):
            del self.blocks[-1:]

    def admits_next(self) -> bool:
        once, self.once = self.once, None
        return all(self.blocks[-1:]) if once is None else once


def parse_properties(text: str, name: str) -> StringsFile:
    return StringsFile(text, list(_entries(text, name)))


def _entries(text: str, name: str) -> Iterator[PlacedEntry]:
    line_of, directives = line_finder(text), _Directives()
    for found in _LINE.finditer(text):
        if found["comment"]:
            directives.read(found["comment"].strip())
        elif found[0] and found["key"] is not None:
            line = line_of(found.start())
            yield PlacedEntry(
                key=(_unescaped(found["key"], name, line),),
                text=_unescaped(found["value"], name, line),
                line=line,
                span=found.span("value"),
                is_translatable=directives.admits_next(),
            )


def _unescaped(spelled: str, name: str, line: int) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[2] == "u":
            raise ChiasmError(
                f"{name}, line {line}: \\u is not followed by four hexadecimal digits. "
                "For a backslash, write two."
            )
        return chr(int(escape[1], 16)) if escape[1] else _CONTROLS.get(escape[2], escape[2])

    return with_pairs_joined(_ESCAPE.sub(character, re.sub(_JOIN, "", spelled)))


def with_pairs_joined(text: str) -> str:
    """Join the surrogates by which Java's escapes spell a character such as an emoji."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
