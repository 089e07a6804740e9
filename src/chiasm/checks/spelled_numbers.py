"""The numbers that a text may give without digits: as words, months or Roman numerals.

Words are known for English, Chinese and Japanese. Months are known for any language.
"""

import re
from functools import cache

from babel import Locale, localedata

from chiasm.text.language_codes import base_language

_UNITS = (
    "zero,no,none,midnight one,first,once,single,a,an,per,each two,second,twice,double,both,half "
    "three,third,triple four,fourth,quarter five,fifth six,sixth seven,seventh eight,eighth "
    "nine,ninth ten,tenth,decade eleven,eleventh twelve,twelfth,dozen,noon thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty,twentieth thirty,half forty fifty,half sixty seventy eighty ninety hundred,century"
_ENGLISH = [
    *(
        (word, value)
        for words, values in ((_UNITS, range(20)), (_TENS, range(20, 101, 10)))
        for value, spellings in zip(values, words.split(), strict=True)
        for word in spellings.split(",")
    ),
    ("thousand", 10**3),
    ("million", 10**6),
    ("billion", 10**9),
]
_HAN_DIGITS = dict(
    zip("零〇一二两兩三四五六七八九", (0, 0, 1, 2, 2, 2, *range(3, 10)), strict=True)
)
_HAN_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_HAN = re.compile(f"[{''.join([*_HAN_DIGITS, *_HAN_SCALES])}]{{1,20}}")
_ROMAN = re.compile(r"(?<![A-Za-z])(?=[IVX])(X{0,3})(IX|IV|V?I{0,3})(?=e?(?![A-Za-z]))")
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")


def spelled_numbers(text: str, language: str | None) -> set[int]:
    """Return every number that some words of the text may stand for."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    known = {form for word in words for form in (word, word.removesuffix("th"))}
    is_english = base_language(language) in ("en", None)
    found = {value for word, value in _ENGLISH if word in known} if is_english else set()
    found |= {ten + unit for ten in found if 20 <= ten <= 90 for unit in found if unit < 10}
    found |= {n * scale for scale in found if scale >= 100 for n in found if n < scale}
    found |= {month for name, month in _months(base_language(language) or "en") if name in known}
    found |= {10 * len(tens) + _ROMAN_UNITS.index(units) for tens, units in _ROMAN.findall(text)}
    for numeral in _HAN.findall(text):
        found |= {_han_value(numeral), *(_HAN_DIGITS.get(sign, 10) for sign in numeral)}
    return found


@cache
def _months(language: str) -> frozenset[tuple[str, int]]:
    if not (language.isalpha() and localedata.exists(language)):
        return frozenset()
    return frozenset(
        (spelling.lower().rstrip("."), month)
        for names in Locale.parse(language).months.values()
        for width in ("wide", "abbreviated")
        for month, name in names[width].items()
        for spelling in (name, name[:4])  # Sept.
    )


def _han_value(numeral: str) -> int:
    total = group = digits = 0
    for sign in numeral:
        if sign in _HAN_DIGITS:
            digits = 10 * digits + _HAN_DIGITS[sign]
        elif (scale := _HAN_SCALES[sign]) < 10**4:
            group, digits = group + (digits or 1) * scale, 0
        else:
            total, group, digits = total + (group + digits or 1) * scale, 0, 0
    return total + group + digits
