"""Filling the empty entries of a gettext PO file.

PO libraries write a whole file anew, in their own wrapping and order. Here entries are only
located, so that a diff shows the drafts and nothing else.
"""

import gettext
import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from chiasm.documents.bilingual import Filled
from chiasm.documents.edits import Edit, edited
from chiasm.documents.format_strings import as_brace_format, as_printf, count_arguments
from chiasm.documents.segments import Translate, TranslateOne, edges, in_one_batch
from chiasm.errors import ChiasmError

_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
_STRINGS = rf"{_STRING}(?:\s*{_STRING})*"
_COMMENTS = re.compile(r"\ufeff?\s*(?:#.*\s*)*")
_MSGSTR = re.compile(rf"msgstr\s*(?:\[\s*\d+\s*\])?\s*({_STRINGS})")
_ENTRY = re.compile(
    rf"(?P<context>msgctxt\s*{_STRINGS}\s*)?msgid\s*(?P<singular>{_STRINGS})"
    rf"(?:\s*msgid_plural\s*(?P<plural>{_STRINGS}))?(?P<targets>(?:\s*{_MSGSTR.pattern})+)"
)
_ESCAPED = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_ESCAPES = str.maketrans({character: "\\" + name for name, character in _ESCAPED.items()})
_BYTE = r"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]{1,2}))"
_PRINTF_FLAG = re.compile(r"(c|objc|python|php|perl|awk|javascript|java-printf|ruby|lua)-format")
_BRACE_FLAG = re.compile(r"(python-brace|csharp|java|rust|c\+\+)-format")
_MOST_FORMS = 20


@dataclass(frozen=True)
class _Entry:
    comments: str
    comments_start: int
    found: re.Match[str]
    singular: str
    plural: str | None
    #: Where the strings of each `msgstr` are, and their value.
    targets: list[Edit]

    @property
    def is_header(self) -> bool:
        return not self.singular and not self.found["context"]

    @property
    def flags(self) -> list[str]:
        return re.findall(r"[^\s,]+", " ".join(re.findall(r"(?m)^\W??#,(.*)", self.comments)))


@dataclass(frozen=True)
class _PluralForms:
    count: int
    form_of: Callable[[int], int]

    def source(self, entry: _Entry, form: int) -> str:
        """A form that serves 1 and also 21, as in Russian, cannot do without the number."""
        if entry.plural is None:
            return entry.singular
        if self.count == 1 or form != self.form_of(1):
            return entry.plural
        has_number = count_arguments(entry.singular) == count_arguments(entry.plural)
        if has_number or all(self.form_of(n) != form for n in range(2, 200)):
            return entry.singular
        return entry.plural


def fill_po(content: bytes, name: str, translate: Translate) -> Filled:
    """Each entry that gets a draft is marked fuzzy."""
    text, charset = _decoded(content, name)
    entries = list(_entries(text, name, charset))
    header = next((entry.targets[0].text for entry in entries if entry.is_header), "")
    entries = [entry for entry in entries if not entry.is_header]
    forms = _plural_forms(header, name) if any(entry.plural for entry in entries) else None
    newline = "\r\n" if "\r\n" in text else "\n"
    edits = in_one_batch(
        lambda one: [_fill(entry, forms, one, newline) for entry in entries], translate
    )
    try:
        content = edited(text, (edit for own in edits for edit in own)).encode(charset)
    except UnicodeEncodeError as error:
        raise ChiasmError(
            f"{name}: its charset, {charset}, cannot hold the translations' "
            f"{error.object[error.start]!r}. Convert the file with msgconv -t UTF-8."
        ) from None
    filled = sum(map(bool, edits))
    languages = _field(header, "X-Source-Language"), _field(header, "Language")
    return Filled(content, filled, len(entries) - filled, [languages])


def _decoded(content: bytes, name: str) -> tuple[str, str]:
    declared = re.search(rb'"Content-Type:[^"\n]*charset=(?!CHARSET)([\w.:-]+)', content)
    charset = declared[1].decode() if declared else "utf-8"
    if not _extends_ascii(charset):
        raise ChiasmError(
            f"{name}: there is no charset {charset:.40} for PO files. "
            "Correct the header's Content-Type."
        )
    try:
        return content.decode(charset), charset
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ChiasmError(
            f"{name}, line {line}: this is not {charset} text. Save the file as UTF-8, and say so "
            "in the header's Content-Type."
        ) from None


def _extends_ascii(charset: str) -> bool:
    """Python also has codecs, such as UTF-7 and IDNA, that read plain ASCII as something else."""
    plain = rb'msgid "+- \u0041"'
    try:
        read = plain.decode(charset, "replace")
    except (LookupError, UnicodeError):
        return False
    return read.startswith("msgid") and len(read) == len(plain)


def _entries(text: str, name: str, charset: str) -> Iterator[_Entry]:
    end = 0
    while (comments := _COMMENTS.match(text, end)) and comments.end() < len(text):
        found = _ENTRY.match(text, comments.end())
        if found is None:
            line = text.count("\n", 0, comments.end()) + 1
            raise ChiasmError(
                f"{name}, line {line}: this is not a PO entry, which is a msgid and a msgstr with "
                "quoted strings. msgfmt -c says more."
            )
        # Comments before an obsolete entry are its own.
        start = end + max((m.end() for m in re.finditer(r"(?m)^#~.*", comments[0])), default=0)
        targets = _MSGSTR.finditer(text, *found.span("targets"))
        yield _Entry(
            text[start : found.start()],
            start,
            found,
            _value(found["singular"], charset),
            found["plural"] and _value(found["plural"], charset),
            [Edit(*target.span(1), _value(target[1], charset)) for target in targets],
        )
        end = found.end()


def _value(strings: str, charset: str) -> str:
    def unescape(escape: re.Match[str]) -> str:
        if escape["character"]:
            return _ESCAPED.get(escape["character"], escape["character"])
        codes = re.findall(_BYTE, escape[0])
        numbers = (int(octal, 8) % 256 if octal else int(hexa, 16) for octal, hexa in codes)
        return bytes(numbers).decode(charset, "replace")

    joined = "".join(string[1:-1] for string in re.findall(_STRING, strings))
    return re.sub(rf"(?:{_BYTE})+|\\(?P<character>.)", unescape, joined)


def _field(header: str, name: str) -> str | None:
    found = re.search(rf"(?mi)^{name}:(.*)", header)
    return (found and found[1].strip()) or None


def _plural_forms(header: str, name: str) -> _PluralForms | None:
    field = _field(header, "Plural-Forms") or ""
    found = re.match(r"nplurals\s*=\s*(\d+)\s*;\s*plural\s*=([^;]+)", field)
    if found is None:
        logging.getLogger("chiasm").warning(
            f"{name}: the header states no Plural-Forms, so plurals keep the forms that they have. "
            "msginit writes the line for a language."
        )
        return None
    try:
        forms = _PluralForms(int(found[1]), gettext.c2py(found[2].strip()))
        if forms.count <= _MOST_FORMS and all(forms.form_of(n) < forms.count for n in range(200)):
            return forms
    except (ValueError, ZeroDivisionError):
        pass
    raise ChiasmError(
        f"{name}: the header's Plural-Forms ({field:.200}) does not give a form for each number. "
        "msginit writes the line for a language."
    )


def _fill(
    entry: _Entry, forms: _PluralForms | None, translate: TranslateOne, newline: str
) -> list[Edit]:
    targets = entry.targets
    count = forms.count if forms and entry.plural is not None else len(targets)
    forms = forms or _PluralForms(count, lambda n: int(n != 1))
    end = entry.found.end()
    edits = []
    for form in range(count):
        if form < len(targets) and targets[form].text:
            continue
        draft = _draft(forms.source(entry, form), entry, translate)
        if not draft:
            return []
        strings = _quoted(draft, newline)
        if form < len(targets):
            edits.append(targets[form]._replace(text=strings))
        else:
            edits.append(Edit(end, end, f"{newline}msgstr[{form}] {strings}"))
    if not edits:
        return []
    if len(targets) > count and not any(target.text for target in targets[count:]):
        edits.append(Edit(targets[count - 1].end, end, ""))
    return edits if "fuzzy" in entry.flags else [*edits, _fuzzy_mark(entry, newline)]


def _draft(source: str, entry: _Entry, translate: TranslateOne) -> str | None:
    before, core, after = edges(source)
    draft: str | None = before + translate(core).strip() + after if core else source
    if draft and any(map(_PRINTF_FLAG.fullmatch, entry.flags)):
        draft = as_printf(draft, source)
    if draft and any(map(_BRACE_FLAG.fullmatch, entry.flags)):
        draft = as_brace_format(draft, source)
    if draft is None:
        logging.getLogger("chiasm").warning(
            f"Left empty, because its translation has other placeholders: {core}"
        )
    return draft


def _quoted(text: str, newline: str) -> str:
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    lines = lines if len(lines) == 1 else ["", *lines]
    return newline.join(f'"{line.translate(_ESCAPES)}"' for line in lines)


def _fuzzy_mark(entry: _Entry, newline: str) -> Edit:
    """gettext heeds the last line of flags only, and wants it before any previous msgid."""
    if flags := list(re.finditer(r"(?m)^\W??#,", entry.comments)):
        place = entry.comments_start + flags[-1].end()
        return Edit(place, place, " fuzzy,")
    previous = re.search(r"(?m)^#\|", entry.comments)
    place = entry.comments_start + previous.start() if previous else entry.found.start()
    return Edit(place, place, "#, fuzzy" + newline)
