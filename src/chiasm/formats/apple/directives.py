"""The directives of Foundation's format strings: `%@`, `%1$lld`, `%#@files@` and `%arg`."""

from chiasm.formats.messages.format_strings import Directives, FormatSyntax
from chiasm.formats.messages.values import is_language

#: Xcode may name an argument, as in `%(count)lld`. A space is no flag here: "50% off" is text.
_CONVERSION = r"(?:\(\w+\))?[-+#0']{0,5}\d*(?:\.\d+)?(?:hh|ll|[hlqLztj])?[@dDiuUxXoOfFeEgGcCsSpaA]"
_FOUNDATION = Directives(
    rf"(?P<free>%%)|%(?:(?P<place>\d+\$)?(?:(?P<name>#@[^@\s]+@|arg)|{_CONVERSION}))?",
    lambda stray: stray.replace("%", "%%"),
)


def apple_syntaxes(text: str) -> list[FormatSyntax]:
    """A string with no directive is not formatted, so its per cent signs are plain text."""
    return [_FOUNDATION] if directives_in(text) else []


def directives_in(text: str) -> list[str]:
    found = (own[0] for own in _FOUNDATION.pattern().finditer(text))
    return [directive for directive in found if directive.strip("%")]


def has_words(text: str) -> bool:
    return is_language(text) and any(map(str.isalpha, _FOUNDATION.pattern().sub("", text)))
