"""Whole strings that only a machine reads: patterns of dates and times, and names.

A translator may adapt one, as `h:mm a` to `HH:mm`, but translating its words would break it.
"""

import re

#: The letters of Java's and CLDR's patterns, and those that PHP, Moment, Qt and .NET add.
_FIELD = re.compile(
    r"([GyYuQqMLwWdDFEecabBhHKkmsSAzZOvVXxnNjlgiPTft])\1{0,8}|Do|jS|AP|ap|LTS?|mma"
    r"|(?:y{4}|yy|Y{4}|YY|M{2,4}|dd|DD|T?HH|hh|mm|ss|SSS){2,7}(?:Z+|X+)?|(?:DD|dd)THH|ss[ZX]+"
    r"|y?M{3,4}E?d?"
)
#: No word looks like one of these, so that one is enough.
_SURE_FIELD = re.compile(r"yy+|Y{4}|M{3,}|E{3,}|d{3,}|(?:yy|YY|MM|HH)[A-Za-z]{2,}")
_MAY_BE_FIELD = re.compile(r"[^\W\d_]+|[%{<_&~]")
_USUAL_LETTERS = "yYMmdDjHhisaFNE"
_LITERAL = re.compile(
    r"""'[^']*'|\[[^\[\]]*\]|"[^"]*"|\\.|(?<=[A-Za-z])[年月日時时分秒년월일시분초]"""
)
_DATE_WITH_TIME = re.compile(r"\{[01]\},? '[^']+' \{[01]\}")
_LONGEST = 120

_DIRECTIVE = r"%[-_0^#:]{0,3}\d?[EO]?[A-Za-z]"
_DIRECTIVES = re.compile(rf"{_DIRECTIVE}(?:(?:[-:/., ]{{0,3}}|T){_DIRECTIVE})*Z?")
#: What printf seldom has, and a pattern of `strftime` seldom lacks.
_OF_STRFTIME = re.compile(r"(?<![\d%])%[-_0^]?[aAbBHIMYy](?![A-Za-z])")

_JOINING_WORDS = "a|an|and|as|at|by|for|in|non|of|on|or|the|to|de|du|en|et|la|le|und|zu"
_PART = rf"(?!(?:{_JOINING_WORDS})\b)[a-z][a-z0-9]+"
_MEDIUM = "application|audio|font|image|multipart|text|video"
_NAME = re.compile(
    rf"""{_PART} (?: -{_PART} ){{2,}}                                 # not drag-and-drop
      | (?: sans-serif | serif | ui | utf | iso ) (?: -[a-z0-9]+ )+
      | (?: {_MEDIUM} ) / (?! (?: {_MEDIUM} ) s? $ ) [a-z0-9][a-z0-9.+-]+
      | [a-z]{{2}} (?: -[A-Z][a-z]{{3}} )? -[A-Z]{{2}}                  # a locale
      | \#[0-9A-Fa-f]{{6}} (?: [0-9A-Fa-f]{{2}} )? | (?: rgb | hsl ) a? \( [^()]* \)
    """,
    re.VERBOSE,
)


def is_machine_value(text: str) -> bool:
    """Tell whether a whole string is a date pattern with no word to translate, or a name."""
    text = text.strip()
    if len(text) > _LONGEST:
        return False
    is_strftime = any(pattern.fullmatch(text) for pattern in strftime_patterns(text))
    return is_strftime or _NAME.fullmatch(text) is not None or _is_date_pattern(text)


def strftime_patterns(text: str) -> tuple[re.Pattern[str], ...]:
    """Return what finds `%l:%M %p` as one placeholder, if the text is a pattern of `strftime`."""
    return (_DIRECTIVES,) if "%" in text and _OF_STRFTIME.search(text) else ()


def _is_date_pattern(text: str) -> bool:
    if _DATE_WITH_TIME.fullmatch(text):
        return True
    fields = _MAY_BE_FIELD.findall(_LITERAL.sub(" ", text))
    if not all(_FIELD.fullmatch(field) or field == "_" for field in fields):
        return False
    usual = {field[0] for field in fields}.intersection(_USUAL_LETTERS)
    is_plain = "_" not in fields  # and so not `A_dd`, with an accelerator
    return (is_plain and len(usual) > 1) or any(map(_SURE_FIELD.fullmatch, fields))
