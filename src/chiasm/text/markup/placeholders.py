"""Finding the parts of a segment that are not language: placeholders, tags and line breaks.

Every repeat in the patterns is bounded, or stops at a character that must start another match, so
the time is linear in the length of a line. Possessive repeats need `regex` before Python 3.11.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache

import regex

from chiasm.errors import ChiasmError
from chiasm.text.segmentation import UNSPACED_LETTERS

#: The token that a model sees for any placeholder. Like a number, it is a word without case.
PLACEHOLDER = "⓿"

_DEEPEST_BRACES = 8
#: Masking, the accelerator, the checks and the passes of training all ask about the same texts.
_CACHED_TEXTS = 1 << 12
_MAY_HOLD_MARKUP = re.compile(
    rf"[%{{<&`@\[\t\n\r$~|\\/°{PLACEHOLDER}]|\.\w|-(?<!\w-)[-\w]|_(?<=[A-Za-z0-9]_)"
    r"|\(\)|:[:A-Za-z]|   |[a-z][A-Z]"
)

_FORMAT = r"[-+#0']{0,5}(?:\d{1,4}|\*)?(?:\.(?:\d{1,4}|\*))?(?:hh|ll|[hlL]|[qjzt](?=[diux]))?"
_CONVERSION = rf"{_FORMAT}[A-Za-z@]"
#: What follows `~%` where that is "about" and a number of printf, and not Lisp's line break.
AFTER_TILDE = r"(?:\d|[{(<%]|[-+#']?(?:\.\d+)?(?:l{0,2}|z)[sdifu@](?![A-Za-z]))"
#: A run of a terminal's codes, also as source code spells them. Those that end a style come first.
_ESC = r"(?:\x1b|\\(?:e|033|x1[bB]|u001[bB]))"
_RESET = re.compile(rf"(?:{_ESC}(?:\[(?:0{{0,2}}|2[2-9]|[34]9)m|\]8;;(?:\x07|{_ESC}\\)))+")
_ESCAPES = re.compile(
    rf"{_RESET.pattern}|(?:(?!{_RESET.pattern}){_ESC}"
    rf"(?:\[[0-9;:?]{{0,40}}[A-Za-z]|\][^\x07\x1b\\]{{1,2000}}(?:\x07|{_ESC}\\)))+"
)
_UNNUMBERED = regex.compile(rf"(?<!%)(?:%%)*+%{_CONVERSION}|\{{(?:[:!][^{{}}]*)?\}}")
_LETTER = rf"[^\W\p{{M}}\p{{Cf}}{UNSPACED_LETTERS}{PLACEHOLDER}]"
_ATTRIBUTE = r"""[\w:.@-]++ (?: \s*+=\s*+ (?: "[^"<]*+" | '[^'<]*+' | [^\s<>"']++ ) )?"""
_PIECE = r"[A-Za-z0-9_*+~-]{1,80}+"
_DOTTED = rf"{_PIECE} (?:\.{_PIECE}){{0,12}}+"
#: Names that only a machine reads, and numbers that tokenising would take apart.
_NAME = rf"""
    (?<! {_LETTER} | [.\\/*~-] )
    (?: (?: ~ | \.{{1,2}} )? (?: /\.?{_DOTTED} ){{1,40}}+ /?+  # a path
      | (?: [A-Za-z]: | \\ ) (?: \\{_DOTTED} ){{1,40}}+ \\?+
      | --[A-Za-z][A-Za-z0-9_-]{{0,80}}+ | (?<![^\s(\["'«»“„]) -[A-Za-z] (?![\w-])  # an option
      | (?: {_PIECE} / ){{0,20}} {_PIECE} (?:\.{_PIECE}){{0,12}}  # a file or domain
        \. (?: [a-z][a-z0-9_]{{1,30}}+ | (?<=\w\w\w\.) [cho] ) (?: \(\) )?+
      | \*?+ \. (?: [a-z][a-z0-9_]{{1,30}}+ | \d{{1,20}}+ )  # .png and .5
      | v?\d{{1,4}}+ (?: \.\d{{1,4}}+ ){{2,3}}+ (?<! \.\d{{3}} ) | \d{{1,4}}+ (?:\.\d{{1,4}})?+ \.x
      | -?+ \d{{1,9}}+ (?:[.,]\d{{1,9}})?+ [ \u00a0\u202f]?+ °[CF]
      | [A-Za-z_]\w{{0,80}}+ (?: (?: ::[A-Za-z_]\w{{0,80}}+ ){{1,9}}+ (?:\(\))?+ | \(\) )
      | _{{0,2}}+ [A-Za-z][A-Za-z0-9]{{0,80}}+
        (?: _{{1,2}}+[A-Za-z0-9]{{1,80}}+ ){{1,20}}+ _{{0,2}}+
      | __ (?: [a-z][A-Za-z0-9]{{0,80}}+ | [A-Z0-9]{{1,80}}+ ) __
      | [A-Z]{{1,4}}+ & [A-Z]{{1,4}}+
      | [a-z]{{2,40}}+ (?: [A-Z][a-z0-9]{{1,40}}+ ){{1,12}}+ )
    (?! {_LETTER} )
"""


class MarkupKind(Enum):
    #: These stand for a word.
    VARIABLE = auto()
    CODE = auto()
    ADDRESS = auto()
    NAME = auto()
    #: Weblate's `[X12X]`, which may hide anything.
    MASK = auto()
    TAG = auto()
    #: A terminal's code, such as one that sets a colour.
    ESCAPE = auto()
    #: Markdown's marks, which only `emphasis.py` finds.
    EMPHASIS = auto()
    END_OF_EMPHASIS = auto()
    #: A line break, a tab or the spaces between columns, with the white space around it.
    BREAK = auto()


@dataclass(frozen=True)
class MarkupMatch:
    start: int
    end: int
    kind: MarkupKind


def _braces() -> str:
    nested = r"\{[^{}]*+\}"
    for _ in range(_DEEPEST_BRACES - 1):
        nested = rf"\{{(?:[^{{}}]++|{nested})*+\}}"
    return nested


@cache
def _built_in() -> regex.Pattern[str]:
    return regex.compile(
        rf"""
        (?P<TAG>
            </?[A-Za-z0-9][\w:.-]*+ (?: (?=[^<>=]*+=) (?:\s++{_ATTRIBUTE})++ )? \s*+/?>
          | <!-- [^<>]* --> | <\? [^<>]* \?> )
      | (?P<CODE>
            (?: (?::[A-Za-z0-9_.+-]{{1,30}}){{1,3}}: )?
            (?: `` (?! (?>[^`]*?'') [^`]*+ (?<=\s)`` )                  # not ``one'' or ``two''
                (?:[^`]|`(?!`))++ ``
              | (?<![A-Za-z0-9`]) `(?!\s)[^`]++(?<!\s)` ) _{{0,2}} )
      | (?P<ADDRESS>
            (?i:[a-z]{{2,10}}://|(?<!{_LETTER})www\.)
            (?: [.,;:!?'*]{{0,8}}
                (?: {_LETTER} | [/\#@%&=+~$|-] | \([\w%.,-]{{0,100}}\)
                  | \{{{{1,2}}[^\s{{}}]*+\}}{{1,2}} ) )+
          | (?<!{_LETTER}) {_LETTER} (?:{_LETTER}|[.+-]){{0,63}}+
            @ (?:{_LETTER}|-){{1,63}}+ (?:\.(?:{_LETTER}|-)+)+ )
      | (?P<MASK> \[X\d++X\] )
      | (?P<BREAK>
            (?<![ ]) [ ]*+
            (?: [\t\n\r] [ \t\n\r]*+ | (?: \\[nt] (?![a-z]*+\\[^nt]) )++
              | (?: (?<!~) ~ (?: % (?!{AFTER_TILDE}) | &(?![a-z]*+;) ) )++ | (?<=[ ]{{3}}) ) )
      | (?P<VARIABLE>
            %% | %L\d{{1,2}}+ | %\#@\w++@
          | % (?: \d{{1,3}}\$ | \([^\s()]++\) ) {_CONVERSION}
          | %[A-Z][A-Z_0-9]{{3,40}}+ %?+ (?![a-z])                        # %PRODUCTNAME
          | (?! (?<=\d)%[A-Za-z]{{2}} ) %{_CONVERSION}                  # not 50%off
          | (?<!\d) %[1-9] (?![\d$])
          | (?<!{_LETTER}) \$ (?: [A-Za-z_][A-Za-z0-9_]{{0,80}}+ \$?+ | \( [\w-]{{1,80}}+ \) )
          | (?<!{_LETTER}|~) ~ [:@]{{0,2}}+ [ASDasd] (?!{_LETTER}) | &&
          | (?<!{_LETTER}|:) : (?: [a-z] | (?<![{UNSPACED_LETTERS}]:) [A-Z] )       # Laravel's
            [A-Za-z0-9_]{{0,80}}+ (?! \p{{Latin}} | :// | [.@][a-z] | :` )
          | (?: \$ | (?<!\d)% )?
            (?= \{{ (?: \s*+[^\s{{}}]*+\s*+[{{}}] | %
                      | \s*+\w++\s*+,\s*+(?:plural|select|choice|number|date|time) ) )
            {_braces()}
          | & (?: [A-Za-z][A-Za-z0-9]{{1,30}} | \#\d{{1,7}} | \#[xX][0-9A-Fa-f]{{1,6}} ) ;
          | (?<![^\s(]) \| [A-Za-z][\w.-]{{0,80}}+ \| (?!\w)              # reStructuredText's
          | {PLACEHOLDER} )
      | (?P<NAME> {_NAME} )
        """,
        regex.VERBOSE,
    )


def compile_patterns(protect: Sequence[str]) -> tuple[re.Pattern[str], ...]:
    patterns = []
    for pattern in [protect] if isinstance(protect, str) else protect:
        try:
            patterns.append(re.compile(pattern))
        except (re.error, OverflowError) as error:
            raise ChiasmError(
                f"The pattern to protect, {pattern}, is not a regular expression: {error}. "
                "Put a backslash before a character that stands for itself."
            ) from None
    return tuple(patterns)


def find_markup(
    text: str, patterns: Sequence[re.Pattern[str]] = (), built_in: bool = True
) -> list[MarkupMatch]:
    """Return the markup in the text, in order.

    Matches that overlap become one, and a user's pattern wins a tie, except with a tag, which
    must still pair, and with `~%`, which must still break the line.
    """
    found = [
        MarkupMatch(*match.span(), MarkupKind.VARIABLE)
        for pattern in patterns
        for match in pattern.finditer(text)
        if match[0]
    ]
    if built_in and _MAY_HOLD_MARKUP.search(text) and (own := _built_in_markup(text)):
        found = [*(item for item in own if _wins_ties(text, item)), *found, *own]
    elif found:
        found += [
            MarkupMatch(*match.span(), MarkupKind.VARIABLE)
            for match in re.finditer(PLACEHOLDER, text)
        ]
    if len(found) < 2:
        return found
    merged: list[MarkupMatch] = []
    for item in sorted(found, key=lambda item: (item.start, -item.end)):
        if not merged or item.start >= merged[-1].end:
            merged.append(item)
        elif item.end > merged[-1].end:
            merged[-1] = MarkupMatch(merged[-1].start, item.end, MarkupKind.VARIABLE)
    return merged


@lru_cache(_CACHED_TEXTS)
def _built_in_markup(text: str) -> Sequence[MarkupMatch]:
    """A terminal's code ends in a letter, which must not seem to be part of what follows."""
    own = [MarkupMatch(*match.span(), MarkupKind.ESCAPE) for match in _ESCAPES.finditer(text)]
    matches = _built_in().finditer(blanked(text, own))
    return own + [MarkupMatch(*match.span(), MarkupKind[str(match.lastgroup)]) for match in matches]


def _wins_ties(text: str, item: MarkupMatch) -> bool:
    is_lisps = item.kind is MarkupKind.BREAK and text[item.start] == "~"
    return is_lisps or item.kind in (MarkupKind.TAG, MarkupKind.ESCAPE)


def blanked(text: str, items: Iterable[MarkupMatch]) -> str:
    """Return the text with a mark that is no markup for each character of these items."""
    parts, done = [], 0
    for item in sorted(items, key=lambda item: item.start):
        parts += [text[done : item.start], '"' * (item.end - item.start)]
        done = item.end
    return "".join(parts) + text[done:]


def has_words(text: str) -> bool:
    """Tell whether a text has a letter outside its markup."""
    return any(map(str.isalpha, blanked(text, find_markup(text))))


def ends_style(escape: str) -> bool:
    """Tell whether a terminal's code goes back to plain text."""
    return _RESET.fullmatch(escape) is not None


def is_spelt(character: str) -> bool:
    """Tell whether a character is of a script in which a word touches markup only on purpose."""
    return character.isdigit() or character.lower() != character.upper()


def takes_next_argument(text: str) -> bool:
    """Return whether the text holds a variable such as `%s` or `{}`, which only its turn tells from
    others.
    """
    return _UNNUMBERED.search(text) is not None
