"""Names that only machines read come through unchanged: code, options, paths and addresses.

Translators rightly change some that look alike, such as `/path/to/file` or a link to a page in
their own language. Those get a warning.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from typing_extensions import Self

from chiasm.checks.dates import is_java_pattern
from chiasm.checks.fault import Fault, Severity, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.reading import Piece, readings_of
from chiasm.formats.unit import Unit
from chiasm.text.form.accelerators import MARKS
from chiasm.text.markup.placeholders import MarkupKind

_KINDS = (MarkupKind.CODE, MarkupKind.ADDRESS, MarkupKind.NAME)
_MOST_COMPARED = 20
_CODE = re.compile(r"(?P<role>:[\w.+:-]+:)?`+(?P<text>.*?)`+(?P<link>_*)", re.DOTALL)
_LINKED = re.compile(r"<([^<>]+)>\Z")
#: The roles of reStructuredText whose text is for people.
_PROSE_ROLES = (":dfn:", ":abbr:", ":guilabel:", ":menuselection:", ":kbd:", ":samp:", ":sup:")
#: What an example keeps when its variables and strings are translated: its calls and its marks.
_OUTLINE = re.compile(r"""(?<!\w)\w+\(|[][{}=*"']""")
_EXAMPLE = re.compile(
    r"example|\b(?:path|my|your|some|foo|user|host)|name\b|\bfile\d?\.", re.IGNORECASE
)
_SURE = re.compile(
    r"""--[a-z].* | (?: ~ | \.\.? )? /.+/.+ | ~/.+ | [A-Za-z]:\\.+ | .*\(\) | .+::.+
      | _* [a-z][a-z0-9]* (?: _+[a-z0-9]+ )+ _* | [A-Z][A-Z0-9]* (?: _[A-Z0-9]+ )+
      | .+ \. (?: cfg|conf|css|csv|dll|exe|html?|ini|js|json|log|md|pdf|php|png|py|sh|toml|txt|xml
                | ya?ml|zip )""",
    re.VERBOSE,
)
#: Abbreviations, units after a slash, and words with an accelerator.
_WORDS = re.compile(r"\w+&\w+|\w\.\w+|/\w+/?|[\W_]+|[A-Z][a-z]*_[a-z]+|[A-Z][a-z]+\.[a-z]{5,}")
_NO_MARKS = str.maketrans("", "", MARKS)


@dataclass(frozen=True)
class _Target:
    """What a translation has that may stand for a name of its source."""

    text: str
    code_names: frozenset[str]
    #: The first few that the source lacks.
    new_code: list[re.Match[str]]
    new_addresses: list[str]

    @classmethod
    def of(cls, unit: Unit) -> Self:
        markup = readings_of(unit)[1].markup
        matches = (_CODE.fullmatch(p.text) for p in markup if p.kind is MarkupKind.CODE)
        code = [match for match in matches if match]
        addresses = (p.text for p in markup if p.kind is MarkupKind.ADDRESS)
        return cls(
            unit.target,
            frozenset(map(_name_of, code)),
            [match for match in code if match[0] not in unit.source][:_MOST_COMPARED],
            [address for address in addresses if address not in unit.source][:_MOST_COMPARED],
        )


def check_names(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    names = {piece.text: piece for piece in readings_of(unit)[0].markup}.values()
    lost = [p for p in names if p.kind in _KINDS and not _has(unit.target, p.text.rstrip("/"))]
    faults = list(_faults(lost, unit, knowledge.accelerator_marks or "")) if lost else []
    yield from faults
    if not faults and unit.is_verbatim and _is_changed_value(unit):
        message = f"{quoted(unit.source)} looks like a value for a program. If so, copy it."
        yield Fault("warning", message, (0, len(unit.source)))


def _is_changed_value(unit: Unit) -> bool:
    """A pattern has no words either, but a translator may rearrange it."""
    source = unit.source.strip()
    is_pattern = "%" in source or "{" in source or is_java_pattern(source)
    return unit.target.strip() != source and not is_pattern


def _faults(lost: Sequence[Piece], unit: Unit, marks: str) -> Iterator[Fault]:
    target = _Target.of(unit)
    for piece in lost:
        if piece.kind is MarkupKind.CODE:
            severity = _of_code(piece.text, target)
        elif piece.kind is MarkupKind.ADDRESS:
            severity = _of_address(piece.text, target)
        else:
            severity = _of_name(piece, unit, marks)
        if severity:
            remedy = (
                "Copy it unchanged" if severity == "error" else "If a program reads it, copy it"
            )
            message = f"{quoted(piece.text)} is missing or changed. {remedy}."
            yield Fault(severity, message, piece.span)


def _has(text: str, name: str) -> bool:
    """A few letters may follow a name, as the ending of a case or plural."""
    if name not in text or name.endswith(("`", "`_")):
        return name in text
    before = "(?<![A-Za-z0-9])" if name[:1].isalnum() else ""
    return re.search(rf"{before}{re.escape(name)}(?![A-Za-z]{{4}})", text) is not None


def _of_code(text: str, target: _Target) -> Severity | None:
    if (code := _CODE.fullmatch(text)) is None or _name_of(code) in target.code_names:
        return None
    if code["role"] in _PROSE_ROLES:
        return None if any(new["role"] == code["role"] for new in target.new_code) else "warning"
    if "'" in text and not (text.startswith("``") or code["role"] or code["link"]):
        return None  # two quotations in the style `this'
    is_replaced = any(_may_replace(new, code) for new in target.new_code)
    return "warning" if is_replaced or _has(target.text, code["text"].lstrip("~!")) else "error"


def _name_of(code: re.Match[str]) -> str:
    """Of a link or role, only where it leads must stay: `:term:`octet <byte>`` keeps `byte`."""
    linked = _LINKED.search(code["text"]) if code["role"] or code["link"] else None
    name = "".join((linked[1] if linked else code["text"]).split())
    return name.lower() if code["role"] == ":term:" else name.lstrip("~!").removesuffix("()")


def _may_replace(other: re.Match[str], code: re.Match[str]) -> bool:
    """Links and terms have versions in other languages. So do the variables of an example."""
    if code["link"] or code["role"]:
        is_alike = (other["role"], bool(other["link"])) == (code["role"], bool(code["link"]))
        return is_alike and code["role"] in (None, ":term:", ":file:")
    if _is_schematic(code["text"]):
        return len(code["text"].split()) == len(other["text"].split())
    outline = _OUTLINE.findall(code["text"])
    return bool(outline) and outline == _OUTLINE.findall(other["text"])


def _is_schematic(code: str) -> bool:
    """Tell whether code is a few bare words, some of which stand for names: `from a import b`."""
    words = re.split("[ .]", code)
    is_phrase = " " in code and len(words) > 2
    is_example = (len(words) > 1 and _EXAMPLE.match(words[0])) or code.count("name") > 1
    return all(map(str.isidentifier, words)) and bool(is_phrase or is_example)


def _of_address(address: str, target: _Target) -> Severity:
    """An example may give way to any other address, and a page to its translation."""
    host = address.partition("://")[2].partition("/")[0] or address
    is_example = "." not in host or _EXAMPLE.search(host)
    is_replaced = any(is_example or _is_localised(address, new) for new in target.new_addresses)
    return "warning" if is_replaced else "error"


def _is_localised(address: str, other: str) -> bool:
    """Tell whether the two differ in a code of a language or country, or in their protocol."""
    ours, theirs = (set(re.split(r"[/.?=&#:]+", text)) for text in (address, other))
    return any(re.fullmatch(r"[a-z]{2}(?:[-_]\w{2,4})?|https?", part) for part in theirs - ours)


def _of_name(piece: Piece, unit: Unit, marks: str) -> Severity | None:
    name, start = piece.text, piece.span[0]
    if _WORDS.fullmatch(name) or ("_" in marks and "_" in name and unit.source.count("_") == 1):
        return None
    if name.translate(_NO_MARKS) in unit.target.translate(_NO_MARKS) and marks:
        return None
    # What a user replaces with a value: `<file_name>`, `[file_name]`, `--output=FILE_NAME`.
    is_slot = unit.source[start - 1 : start] in tuple("<[=") and not name.startswith("-")
    is_doubtful = is_slot or name == unit.source.strip() or name.lower() in unit.target.lower()
    is_example = ("/" in name or "." in name) and (
        _EXAMPLE.search(name) or "example" in unit.source.lower()
    )
    return "error" if _SURE.fullmatch(name) and not (is_doubtful or is_example) else "warning"
