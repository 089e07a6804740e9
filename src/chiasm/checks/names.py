"""Names that only machines read come through unchanged: code, options, paths and addresses.

Translators rightly change some that look alike, such as `/path/to/file` or a link to a page in
their own language. Those get a warning.
"""

import re
from collections.abc import Iterator

from chiasm.checks.dates import is_java_pattern
from chiasm.checks.fault import Fault, Severity, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.reading import Piece, readings_of
from chiasm.formats.unit import Unit
from chiasm.text.form.accelerators import MARKS
from chiasm.text.markup.placeholders import MarkupKind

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


def check_names(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    names = {piece.text: piece for piece in readings_of(unit)[0].markup}
    marks = knowledge.accelerator_marks or ""
    faults = [fault for piece in names.values() if (fault := _fault_of(piece, unit, marks))]
    yield from faults
    if not faults and unit.is_verbatim and _is_changed_value(unit):
        message = f"{quoted(unit.source)} looks like a value for a program. If so, copy it."
        yield Fault("warning", message, (0, len(unit.source)))


def _is_changed_value(unit: Unit) -> bool:
    """A pattern has no words either, but a translator may rearrange it."""
    source = unit.source.strip()
    is_pattern = "%" in source or "{" in source or is_java_pattern(source)
    return unit.target.strip() != source and not is_pattern


def _fault_of(piece: Piece, unit: Unit, marks: str) -> Fault | None:
    severity: Severity | None = None
    if piece.kind is MarkupKind.CODE and piece.text not in unit.target:
        severity = _of_code(piece.text, unit)
    elif piece.kind is MarkupKind.ADDRESS and not _has(unit.target, piece.text.rstrip("/")):
        severity = _of_address(piece.text, unit)
    elif piece.kind is MarkupKind.NAME and not _has(unit.target, piece.text):
        severity = _of_name(piece, unit, marks)
    if severity is None:
        return None
    remedy = "Copy it unchanged." if severity == "error" else "If a program reads it, copy it."
    return Fault(severity, f"{quoted(piece.text)} is missing or changed. {remedy}", piece.span)


def _has(text: str, name: str) -> bool:
    """A few letters may follow a name, as the ending of a case or plural."""
    if name not in text:
        return False
    before = "(?<![A-Za-z0-9])" if name[:1].isalnum() else ""
    return re.search(rf"{before}{re.escape(name)}(?![A-Za-z]{{4}})", text) is not None


def _of_code(text: str, unit: Unit) -> Severity | None:
    code = _CODE.fullmatch(text)
    if code is None or code["role"] in _PROSE_ROLES:
        return None
    if "'" in text and not (text.startswith("``") or code["role"] or code["link"]):
        return None  # two quotations in the style `this'
    name = _name_of(code)
    pieces = (p.text for p in readings_of(unit)[1].markup if p.kind is MarkupKind.CODE)
    theirs = [other for other in map(_CODE.fullmatch, pieces) if other]
    if name in map(_name_of, theirs):
        return None
    is_replaced = any(_may_replace(other, code) for other in theirs if other[0] not in unit.source)
    return "warning" if is_replaced or _has(unit.target, code["text"].lstrip("~!")) else "error"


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
    is_example = len(words) > 1 and _EXAMPLE.match(words[0]) or code.count("name") > 1
    return all(map(str.isidentifier, words)) and bool(is_phrase or is_example)


def _of_address(address: str, unit: Unit) -> Severity:
    """An example may give way to any other address, and a page to its translation."""
    others = [
        piece.text
        for piece in readings_of(unit)[1].markup
        if piece.kind is MarkupKind.ADDRESS and piece.text not in unit.source
    ]
    host = address.partition("://")[2].partition("/")[0] or address
    is_example = "." not in host or _EXAMPLE.search(host)
    is_replaced = any(is_example or _is_localised(address, other) for other in others)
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
