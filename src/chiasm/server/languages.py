"""How the server names, lists and compares the languages of its models."""

from babel import Locale

from chiasm.text.language_codes import LanguageCode

#: The language of a model that has no code.
UNDETERMINED = LanguageCode("und")

_NAMES = {**Locale("en").languages, "und": "und"}


def english_name(code: LanguageCode) -> str:
    """Return `German (AT)` for `de-AT`. An unknown language is named by its code."""
    name = _NAMES.get(code.language, code.language)
    return f"{name} ({', '.join(code.subtags)})" if code.subtags else name


def listed_codes(code: LanguageCode) -> list[LanguageCode]:
    """Return the code without and with its subtags, since Weblate looks for either."""
    return [LanguageCode(code.language), code] if code.subtags else [code]


def region_distance(own: LanguageCode, asked: LanguageCode) -> int:
    """Return 0 for equal codes, 1 if either has no subtags, and 2 for another region."""
    return 0 if own == asked else 1 + bool(own.subtags and asked.subtags)
