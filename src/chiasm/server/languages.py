"""How the server names, lists and compares the languages of its models."""

from functools import cache

from babel import Locale
from babel.core import get_global

from chiasm.api.serving import LanguageCode, parse_code

#: The language of a model that has no code.
UNDETERMINED = LanguageCode("und")

_NAMES = {**Locale("en").languages, "und": "und"}
#: CLDR's full code for a short one, as `zh_Hant_TW` for `zh_TW`.
_LIKELY: dict[str, str] = dict(get_global("likely_subtags"))


def english_name(code: LanguageCode) -> str:
    """Return `German (AT)` for `de-AT`. An unknown language is named by its code."""
    name = _NAMES.get(code.language, code.language)
    return f"{name} ({', '.join(code.subtags)})" if code.subtags else name


def _region(code: LanguageCode) -> str | None:
    return next((tag for tag in code.subtags if len(tag) == 2 or tag.isdigit()), None)


def _script(code: LanguageCode) -> str | None:
    """Return the script that the code names, or else the usual one of its language and region."""
    likely = _LIKELY.get(f"{code.language}_{_region(code)}") or _LIKELY.get(code.language, "")
    return next((tag for tag in (*code.subtags, *likely.split("_")[1:]) if len(tag) == 4), None)


@cache
def _script_varies(language: str) -> bool:
    """Tell whether some region writes the language in another script than most do."""
    codes = (parse_code(short) for short in _LIKELY if short.startswith(f"{language}_"))
    usual = _script(LanguageCode(language))
    return any(_region(code) and _script(code) != usual for code in codes)


def listed_codes(code: LanguageCode) -> list[LanguageCode]:
    """Return the code without and with its subtags, since Weblate looks for either.

    `zh-TW` is listed as `zh-Hant` too, or Weblate would ask for `zh`, which is Simplified.
    """
    codes = [LanguageCode(code.language), code]
    if code.subtags and _script_varies(code.language) and (script := _script(code)):
        codes.append(LanguageCode(code.language, (script,)))
    return list(dict.fromkeys(codes))


def code_distance(own: LanguageCode, asked: LanguageCode) -> int:
    """Return 0 for equal codes, and more for the same region, for none, and for another.

    Another script is further than any region, even on both sides of a pair.
    """
    if own == asked:
        return 0
    regions = _region(own), _region(asked)
    by_region = 2 if None in regions else 1 if regions[0] == regions[1] else 3
    return by_region + 10 * (_script(own) != _script(asked))
