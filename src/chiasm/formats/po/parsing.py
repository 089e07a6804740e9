"""Parsing gettext's PO files, to read them as memories and to fill them.

PO libraries write a whole file anew, in their own wrapping and order. This parser keeps the
position of every string, so that a diff of a filled file shows the drafts and nothing else.
"""

import gettext
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from chiasm.errors import ChiasmError
from chiasm.formats.decoding import decode
from chiasm.formats.line_ends import check_line_ends
from chiasm.formats.messages.fitting import fitted, readable
from chiasm.formats.messages.format_flags import count_arguments, syntaxes_of
from chiasm.formats.messages.format_strings import FormatSyntax

_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
_STRINGS = rf"{_STRING}(?:\s*{_STRING})*"
#: Files that were concatenated have byte order marks on later lines too.
_COMMENTS = re.compile(r"[\s\ufeff]*(?:#.*[\s\ufeff]*)*")
_FLAGS = re.compile(r"(?m)^[ \t\ufeff]*#,(.*)")
_MSGSTR = re.compile(rf"msgstr\s*(?:\[\s*\d+\s*\])?\s*({_STRINGS})")
_ENTRY = re.compile(
    rf"(?:msgctxt\s*(?P<context>{_STRINGS})\s*)?msgid\s*(?P<singular>{_STRINGS})"
    rf"(?:\s*msgid_plural\s*(?P<plural>{_STRINGS}))?(?P<targets>(?:\s*{_MSGSTR.pattern})+)"
)
_BEFORE_MSGSTR = re.compile(
    "".join(rf"(?:{keyword}\s*{_STRINGS}\s*)?" for keyword in ("msgctxt", "msgid", "msgid_plural"))
)
#: Quotation marks are not paired here: in Shift JIS a character may end in a backslash's byte.
_UNDECODED_HEADER = re.compile(rb'(?m)^(?:\xef\xbb\xbf)?[ \t]*msgid\s*""\s*msgstr((?:\s*".*)+)')
_CHARSET = re.compile(rb"(?i)Content-Type:[^\\]*charset=(?!CHARSET)([\w.:-]+)")
_ESCAPED = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_ESCAPES = str.maketrans({character: "\\" + name for name, character in _ESCAPED.items()})
_BYTE = r"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]{1,2}))"
_MOST_FORMS = 20
#: Counts whose forms translate `msgid` and `msgid_plural`. Five is past any dual or paucal.
ONE, MANY = 1, 5
_OFTEN = 5


class Msgstr(NamedTuple):
    """One translation: where its quoted strings are in the file's text, and their value."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class PoEntry:
    #: Where its first keyword is.
    line: int
    context: str | None
    singular: str
    plural: str | None
    #: One for each plural form.
    targets: list[Msgstr]
    #: The text between the previous entry and this one, and where that starts.
    comments: str
    comments_start: int
    #: Each word of its `#,` lines.
    flags: list[str]

    @property
    def is_header(self) -> bool:
        return not self.singular and self.context is None

    @property
    def key(self) -> tuple[str | None, str]:
        """What gettext looks it up by."""
        return self.context, self.singular

    @property
    def end(self) -> int:
        return self.targets[-1].end

    @property
    def is_fuzzy(self) -> bool:
        return "fuzzy" in self.flags

    @cached_property
    def syntaxes(self) -> list[FormatSyntax]:
        return syntaxes_of(self.flags, self.singular)

    def read(self, message: str) -> str:
        """Return one of the entry's strings without the escapes that its format flags call for."""
        return readable(message, self.syntaxes)

    def target_of(self, form: int) -> str:
        return self.targets[form].text if form < len(self.targets) else ""

    def fitted(self, target: str, form: int, forms: "PluralForms") -> str | None:
        """Make a text fit to be one of the forms. Return None if it lacks some arguments."""
        source = self.source_of(form, forms)
        text = fitted(target, self.read(source), ())
        for syntax in self.syntaxes:
            sources = [source]
            if text and self.plural and forms.is_rare(form):  # it may spell the number out
                fewer = (s for s in (self.singular, "") if syntax.may_stand_for(s, self.plural))
                sources += [self.plural, *fewer]
                arguments = syntax.arguments(text)
                sources.sort(key=lambda source: syntax.arguments(source) != arguments)
            text = text and syntax.fit(text, sources[0])
        return text

    def source_of(self, form: int, forms: "PluralForms") -> str:
        """Choose `msgid` or `msgid_plural` as the source of one plural form.

        A form that serves 1 and also 21, as in Russian, needs a source that has the number. In
        some formats every form does.
        """
        if self.plural is None:
            return self.singular
        if forms.count == 1 or form != forms.form_of(ONE):
            return self.plural
        if not all(s.may_stand_for(self.singular, self.plural) for s in self.syntaxes):
            return self.plural
        counts = {count_arguments(text, self.flags) for text in (self.singular, self.plural)}
        return self.singular if len(counts) == 1 or forms.is_rare(form) else self.plural

    @property
    def flag_lines(self) -> list[re.Match[str]]:
        """Each `#,` line in `comments`, with its words in group 1. gettext heeds only the last."""
        return list(_FLAGS.finditer(self.comments))


@dataclass(frozen=True)
class PluralForms:
    count: int
    form_of: Callable[[int], int]

    @classmethod
    def assumed(cls, count: int) -> "PluralForms":
        """Return the rule that gettext takes where a header has none."""
        return cls(count, lambda n: int(n != 1 and count > 1))

    def is_rare(self, form: int) -> bool:
        """Tell whether a form serves so few numbers that gettext lets it leave the number out."""
        return 0 < self.by_number.count(form) < _OFTEN

    @cached_property
    def by_number(self) -> list[int]:
        return list(map(self.form_of, range(200)))


@dataclass(frozen=True)
class Catalogue:
    name: str
    text: str
    charset: str
    header: str
    #: Without the header and the obsolete entries.
    entries: list[PoEntry]
    #: The header's string, if there is one and `charset` did not come from it.
    header_without_charset: Msgstr | None
    #: Where the header ends, or 0.
    header_end: int

    @property
    def languages(self) -> tuple[str | None, str | None]:
        """The source and the target language, as the header spells them."""
        return self._field("X-Source-Language"), self._field("Language")

    @cached_property
    def newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    @cached_property
    def stated_forms(self) -> PluralForms | None:
        """The header's plural rule, unless it is missing or faulty."""
        try:
            return self.plural_forms()
        except ChiasmError:
            return None

    def forms_of(self, entry: PoEntry) -> PluralForms:
        is_plural = entry.plural is not None
        return (is_plural and self.stated_forms) or PluralForms.assumed(len(entry.targets))

    def plural_forms(self) -> PluralForms | None:
        """Return the header's plural rule, or None if it has none. Refuse a faulty rule."""
        field = self._field("Plural-Forms") or ""
        found = re.match(r"nplurals\s*=\s*(\d+)\s*;\s*plural\s*=([^;]+)", field)
        if found is None:
            return None
        try:
            count, form_of = int(found[1]), gettext.c2py(found[2].strip())
            if count <= _MOST_FORMS and all(0 <= form_of(n) < count for n in range(200)):
                return PluralForms(count, form_of)
        except (ValueError, SyntaxError, ZeroDivisionError):
            pass
        raise ChiasmError(
            f"{self.name}: the header's Plural-Forms ({field:.200}) does not give a form for each "
            "number. msginit writes the line for a language."
        )

    def _field(self, name: str) -> str | None:
        found = re.search(rf"(?mi)^{name}:(.*)", self.header)
        return (found and found[1].strip()) or None


def parse_po(content: bytes, name: str, encoding: str) -> Catalogue:
    """Parse the file called `name`. `encoding` applies if its header names no charset."""
    declared = _declared_charset(content, name)
    text, charset, _ = decode(content, name, encoding, declared)
    if not _extends_ascii(charset):  # gettext reads no UTF-16
        text, charset = text.removeprefix("\ufeff"), "utf-8"
    check_line_ends(text, name)
    entries = list(entries_of(text, name, charset))
    header = next((entry.targets[0] for entry in entries if entry.is_header), None)
    messages = [entry for entry in entries if not entry.is_header]
    fields, end = (header.text, header.end) if header else ("", 0)
    return Catalogue(name, text, charset, fields, messages, None if declared else header, end)


def quoted(text: str, newline: str) -> str:
    """Spell `text` as PO strings, one for each of its lines."""
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    lines = lines if len(lines) == 1 else ["", *lines]
    return newline.join(f'"{line.translate(_ESCAPES)}"' for line in lines)


def _declared_charset(content: bytes, name: str) -> str | None:
    header = _UNDECODED_HEADER.search(content)
    return charset_in(re.sub(rb'"\s*"', b"", header[1]), name) if header else None


def charset_in(header: bytes, name: str) -> str | None:
    """Return the charset of a header whose lines end in escapes. `CHARSET` names none."""
    declared = _CHARSET.search(header)
    charset = declared[1].decode() if declared else None
    if charset and not _extends_ascii(charset):
        raise ChiasmError(
            f"{name}: there is no charset {charset:.40} for PO files. "
            "Correct the header's Content-Type."
        )
    return charset


def _extends_ascii(charset: str) -> bool:
    """Tell whether this codec reads ASCII as itself, which UTF-16, UTF-7 and IDNA do not."""
    plain = rb'msgid "+- \u0041"'
    try:
        read = plain.decode(charset, "replace")
    except (LookupError, UnicodeError):
        return False
    return read.startswith("msgid") and len(read) == len(plain)


def entries_of(text: str, name: str, charset: str) -> Iterator[PoEntry]:
    end, line, counted = 0, 1, 0
    while (comments := _COMMENTS.match(text, end)) and comments.end() < len(text):
        found = _ENTRY.match(text, comments.end())
        if found is None:
            raise _malformed(text, name, comments.end())
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        # Comments before an obsolete entry are its own.
        start = end + max((m.end() for m in re.finditer(r"(?m)^#~.*", comments[0])), default=0)
        targets = _MSGSTR.finditer(text, *found.span("targets"))
        yield PoEntry(
            line,
            found["context"] and _unquoted(found["context"], charset),
            _unquoted(found["singular"], charset),
            found["plural"] and _unquoted(found["plural"], charset),
            [Msgstr(*target.span(1), _unquoted(target[1], charset)) for target in targets],
            text[start : found.start()],
            start,
            re.findall(r"[^\s,]+", " ".join(_FLAGS.findall(text[start : found.start()]))),
        )
        end = found.end()


def _malformed(text: str, name: str, start: int) -> ChiasmError:
    """Return the error for the entry at `start`, naming the line where it stops making sense."""
    sound = _BEFORE_MSGSTR.match(text, start)
    line = text.count("\n", 0, sound.end() if sound and sound.end() < len(text) else start) + 1
    return ChiasmError(
        f"{name}, line {line}: this is not a PO entry, which is a msgid and a msgstr with quoted "
        "strings. Mend that line; msgfmt -c checks the rest."
    )


def _unquoted(strings: str, charset: str) -> str:
    """Join PO strings and resolve their escapes. Octal and hex ones are bytes in `charset`."""

    def unescape(escape: re.Match[str]) -> str:
        if escape["character"]:
            return _ESCAPED.get(escape["character"], escape["character"])
        codes = re.findall(_BYTE, escape[0])
        numbers = (int(octal, 8) % 256 if octal else int(hexa, 16) for octal, hexa in codes)
        return bytes(numbers).decode(charset, "replace")

    joined = "".join(string[1:-1] for string in re.findall(_STRING, strings))
    return re.sub(rf"(?:{_BYTE})+|\\(?P<character>.)", unescape, joined)
