"""Telling the values that people read from those that programs do, and finding directives."""

import re

from chiasm.formats.messages.format_flags import SYNTAXES
from chiasm.formats.messages.format_strings import Directives, FormatSyntax
from chiasm.text.markup.icu import parse_message
from chiasm.text.markup.placeholders import AFTER_TILDE

_FOR_MACHINES = re.compile(
    r"""(?: [a-zA-Z][\w+.-]*:// | mailto: | tel: | urn: | data: | www\. ) \S+
      | [\w.+-]+ @ [\w-]+ (?:\.[\w-]+)+
      | (?: ~ | \.{1,2} )? / \S+ | (?: [A-Za-z]: | \\ ) \\ \S*
      | (?: [\w.-]+ [/\\] )* [\w-]+ (?: \.[\w-]+ )+                   # a file, or a dotted name
      | (?: application | audio | font | image | text | video ) / [\w.+-]+
      | \#[0-9A-Fa-f]{3,8} | (?: rgb | hsl ) a? \( [^()]* \)
      | [a-z0-9]+ (?: _+[a-z0-9]+ )+ | [A-Z0-9]+ (?: _+[A-Z0-9]+ )+
      | [A-Z]?[a-z]{2,} (?: [A-Z][a-z0-9]+ )+ | [a-z]+\d+ | \d+ (?: px | dp | sp | pt | em )
      | (?: (?: Ctrl | Alt | Shift | Meta | Cmd ) \+ )+ \S+
      | true | false | null""",
    re.VERBOSE | re.ASCII,
)
_PRINTF = rf"(?:(?<!~)%|%(?={AFTER_TILDE}))" + r"(?:\d+\$)?[-#+0,]{0,5}\d*(?:\.\d+)?[A-Za-z@]"
_REFERENCES = r"\$t\([^()]*\)|@(?:\.\w+)?:\w+(?:\.\w+)*|\$\w+\$|\$\d"
_VARIABLES = r"\{\{[^{}]*\}\}|[%$]?\{[\w.$-]*\}|%<\w+>[\d.]*[a-z]"
#: Those of i18next, Vue, Chrome, Rails and ICU. No one way of escaping suits them all.
_INTERPOLATION = Directives(
    rf"(?P<free>%%)|(?P<name>{_REFERENCES}|{_VARIABLES})|(?<!\d){_PRINTF}", lambda stray: None
)
_COUNT = re.compile(
    r"%\d+\$[,\d]*d|(?P<turn>%[,\d]*d)|\{\{\s*count\b[^{}]*\}\}|%?\{(?:count|n)\}|%<count>d"
)
#: The keys of Rails' own locale files whose values are Ruby's names, and not words.
_RAILS_SETTING = re.compile(r"(?:.+\.)?(?:date\.order\.\d+|round_mode|i18n\.plural\.keys\.\d+)")
_SURROGATE = re.compile("[\ud800-\udfff]")


def is_language(text: str) -> bool:
    """Tell whether a value has words, and is not just an address, path, colour or identifier."""
    if _FOR_MACHINES.fullmatch(text.strip()) or _SURROGATE.search(text):
        return False
    return any(map(str.isalpha, _INTERPOLATION.pattern().sub("", text)))


def is_setting(key: str, text: str) -> bool:
    """Tell whether a word is one that a program reads, by the dotted path of its key."""
    return text.removeprefix(":").isidentifier() and _RAILS_SETTING.fullmatch(key) is not None


def has_directive(text: str) -> bool:
    return bool(_INTERPOLATION.arguments(text))


def without_count(message: str) -> str:
    """Leave out the directive of a plural's number, unless that would shift other arguments."""
    count = _COUNT.search(message)
    if not count or (count["turn"] and has_directive(message[count.end() :])):
        return message
    return message[: count.start()] + message[count.end() :]


def web_syntaxes(text: str) -> list[FormatSyntax]:
    """Return the syntaxes of a JSON or YAML value. The translator itself takes ICU apart."""
    return [] if parse_message(text) else [_INTERPOLATION]


def android_syntaxes(text: str) -> list[FormatSyntax]:
    """A string with no directive is not formatted, so its per cent signs are plain text."""
    return [SYNTAXES["java-printf"]] if re.search(rf"(?<!\d){_PRINTF}", text) else []


def java_syntaxes(text: str) -> list[FormatSyntax]:
    if re.search(r"(?<![{$])\{\d+[,}]", text) and not parse_message(text):
        return [SYNTAXES["java"]]
    return android_syntaxes(text) or web_syntaxes(text)


def dotnet_syntaxes(text: str) -> list[FormatSyntax]:
    """Only a string that is formatted doubles its braces."""
    is_formatted = re.search(r"\{\d+ *[,:}]", text) and not parse_message(text)
    return [SYNTAXES["csharp"]] if is_formatted else web_syntaxes(text)


def qt_syntaxes(is_plural: bool) -> list[FormatSyntax]:
    return [SYNTAXES["qt"], SYNTAXES["qt-plural"]] if is_plural else [SYNTAXES["qt"]]
