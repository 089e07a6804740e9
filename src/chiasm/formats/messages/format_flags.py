"""The syntax of each format flag that gettext knows, after its `format-*.c` files.

A source is taken to be valid in its language. So an expression may accept more than the language
does, and need only find where each directive ends.
"""

import re
from collections.abc import Iterable
from dataclasses import replace

from chiasm.formats.messages.format_strings import Directives, FormatSyntax, MessageFormat
from chiasm.text.markup.icu import parse_message

_NUMBER = r"(?:\d+|\*(?:\d+\$)?)"
_WIDTH = rf"(?:(?!0){_NUMBER})?(?:\.{_NUMBER}?)?"
_PLACE = r"(?P<place>\d+\$)?"
_FLAGS = r"[-+#0 ]*"
_SIZED = r"(?:hh|ll|[hlLqjzZt]|wf?\d+)[bBdiouxXeEfFgGaAcsn]"
_LETTER = "[A-Za-z]"


def _printf(after_sign: str, free: str = "%%", needed: str | None = None) -> Directives:
    return Directives(
        rf"(?P<free>{free})|%(?:{after_sign})?", lambda s: s.replace("%", "%%"), needed
    )


def _numbered(directive: str) -> Directives:
    """Return a syntax in which a per cent sign is plain text unless it starts a directive."""
    return Directives(rf"(?P<name>{directive})", lambda stray: "% " + stray[1:])


def _tildes(more: str = "") -> Directives:
    directive = rf"~(?:(?:[-+\d,vV#]|'.)*[:@]*(?:{more}.))?"
    return Directives(
        rf"(?P<free>~[~%&])|{directive}",
        lambda stray: stray.replace("~", "~~"),
        needed="~",
        optional="~:[pP]",  # an English plural's "s"
    )


_C = _printf(rf"{_PLACE}[-+#0' I]*{_WIDTH}(?:{_SIZED}|<PRI\w+>|[A-Za-z@])")
_UNSIZED = _printf(rf"{_PLACE}[-+#0 ^]*{_WIDTH}{_LETTER}")
_BRACES = Directives(
    r"(?P<free>\{\{|\}\})|\{(?P<name>[^{}:!])?(?:[^{}]|\{[^{}]*\})*\}|[{}]",
    lambda stray: re.sub("[{}]", r"\g<0>\g<0>", stray),
)
_ONE_DIGIT = _printf(r"(?P<name>[1-9])")
_KDE = r"%[1-9]\d*"

SYNTAXES: dict[str, FormatSyntax] = {
    "awk": _UNSIZED,
    "boost": _printf(
        rf"(?P<name>[1-9]\d*%)|\|[^|\s]*\||{_PLACE}[-+#0 '_=hl]*{_WIDTH}[hlL]*(?:T.|{_LETTER})"
    ),
    "c": _C,
    "c++": _BRACES,
    "csharp": _BRACES,
    "d": _printf(
        rf"(?P<place>\d+(?::\d*)?\$)?[-+#0 =]*{_WIDTH}(?:,(?:\d+|\*)?\??)?(?:\.\d+)?[A-Za-z(|)]",
        needed="%",
    ),
    "elisp": _UNSIZED,
    "gcc-internal": _printf(rf"[<>{{}}']|{_PLACE}[q+#lwzt]*(?:\.{_NUMBER})?[A-Za-z@{{]"),
    "gfc-internal": _printf(rf"{_PLACE}l?{_LETTER}"),
    "go": _printf(
        rf"{_FLAGS}(?:(?:\[\d+\])?\*|[1-9]\d*)?(?:\.(?:(?:\[\d+\])?\*|\d*))?"
        rf"(?P<place>\[\d+\])?{_LETTER}",
        needed="%",
    ),
    "java": MessageFormat(),
    "java-printf": _printf(rf"{_PLACE}<?[-+#0 ,(]*{_WIDTH}[tT]?{_LETTER}", free="%[%n]"),
    "javascript": _printf(rf"{_PLACE}[-0 I]*{_WIDTH}{_LETTER}"),
    "kde": _numbered(_KDE),
    "kde-kuit": Directives(
        rf"(?P<free></?[A-Za-z][^<>]*>)|(?P<name>{_KDE})|<",
        lambda stray: "&lt;" if stray == "<" else "% " + stray[1:],
    ),
    "librep": _UNSIZED,
    "lisp": _tildes(r"/[^/\s]*/|"),
    "lua": replace(_UNSIZED, needed="%"),
    "modula2": replace(_UNSIZED, needed="%"),
    "objc": _C,
    "object-pascal": _printf(rf"(?P<place>(?:\d*|\*):)?-?0*{_WIDTH}{_LETTER}"),
    "ocaml": _printf(rf"[!@,{{}}()]|{_PLACE}{_FLAGS}{_WIDTH}(?:[lnL][diuxXo]|{_LETTER})"),
    "perl": _printf(rf"{_PLACE}{_FLAGS}(?:{_NUMBER}?v)?{_WIDTH}(?:ll|I32|I64|[hlLqVI])?[A-Za-z_]"),
    "perl-brace": Directives(r"(?P<name>\{[A-Za-z_][A-Za-z0-9_]*\})", str),
    "php": _printf(rf"{_PLACE}(?:[-+0 ]|'.)*{_WIDTH}l?{_LETTER}"),
    "python": _printf(
        rf"(?P<name>\((?:[^()]|\([^()]*\))*\))?{_FLAGS}{_WIDTH}[hlL]?{_LETTER}", needed=r"%(?!\()"
    ),
    "python-brace": _BRACES,
    "qt": replace(_numbered(r"%L?\d\d?"), needed="%"),
    "qt-plural": _numbered(r"%L?n"),
    "ruby": _printf(
        rf"{_PLACE}{_FLAGS}{_WIDTH}"
        rf"(?:(?P<name>\{{[^{{}}]*\}}|<[^<>]*>{_FLAGS}{_WIDTH}{_LETTER})|{_LETTER})",
        needed="%(?![<{])",
    ),
    "rust": _BRACES,
    "scheme": _tildes(),
    # `envsubst` has no way to spell a dollar sign.
    "sh": Directives(r"\$(?P<name>[A-Za-z_][A-Za-z0-9_]*|\{\w+\})?", lambda stray: None),
    "sh-printf": Directives(
        rf"(?P<free>%%|\\[\\abfnrtv0-7])|%(?:{_PLACE}{_FLAGS}{_WIDTH}{_LETTER})?|\\",
        lambda stray: stray[0] + stray,
    ),
    "smalltalk": _ONE_DIGIT,
    "tcl": _C,
    "ycp": _ONE_DIGIT,
}

_FLAG = re.compile(r"(?:possible-)?(.+)-format")


def syntaxes_of(flags: Iterable[str], source: str) -> list[FormatSyntax]:
    """Return the syntaxes that an entry's flags name. An ICU message has its own use for braces."""
    names = (found[1] for found in map(_FLAG.fullmatch, flags) if found)
    syntaxes = list(dict.fromkeys(SYNTAXES[name] for name in names if name in SYNTAXES))
    if syntaxes and parse_message(source):
        return [syntax for syntax in syntaxes if syntax not in (_BRACES, SYNTAXES["java"])]
    return syntaxes


def count_arguments(message: str, flags: Iterable[str]) -> int:
    """Count a message's directives. With no flag, those of printf and braces count."""
    syntaxes = syntaxes_of(flags, message) or [_C, _BRACES]
    return sum(syntax.arguments(message).total() for syntax in syntaxes)
