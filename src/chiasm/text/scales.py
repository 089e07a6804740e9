"""The words that multiply a number, such as `million`, `Mio.` and `万`, from CLDR's patterns."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from chiasm.text.language_codes import parse_code

if TYPE_CHECKING:
    from babel import Locale

#: Each character's power of ten. They are read in any language, since a draft may keep them.
SIGNS = {
    sign: power
    for power, signs in {2: "百백", 3: "千천", 4: "万萬만", 8: "亿億억", 12: "兆조"}.items()
    for sign in signs
}
#: English that CLDR's patterns lack.
_WORDS = {"hundred": 2, "lakh": 5, "crore": 7}
_ABBREVIATIONS = {"m": 6, "mn": 6, "mln": 6, "bn": 9, "tn": 12}
#: Text of no known language may be in any of these.
_LIKELY = "ar cs da de es fi fr hi hu id it nl pl pt ro ru sv tr uk vi"
_SHORTEST_STEM, _LONGEST_ENDING = 5, 4
_PATTERN = re.compile(r"([^0]*)(0+)([^0]*)")


class Scales(NamedTuple):
    """The powers of ten that each word may stand for, by the word in lower case.

    A word that may also be no scale, such as `M`, has 0 among them.
    """

    after: dict[str, set[int]]
    before: dict[str, set[int]]  # as in Swahili's `milioni 6`

    def powers_of(self, word: str) -> set[int]:
        """Look up a word that follows a number. It may have an ending that CLDR does not list."""
        word = word.lower()
        if word in self.after:
            return self.after[word]
        stems = (word[:-ending] for ending in range(1, _LONGEST_ENDING + 1))
        known = (self.after[s] for s in stems if len(s) >= _SHORTEST_STEM and s in self.after)
        return next(({0, *powers} for powers in known), set())


@lru_cache
def locale_of(language: str | None) -> "Locale | None":
    """Return CLDR's data for a language code, or None if it has none."""
    from babel import Locale, UnknownLocaleError

    code = parse_code(language or "")
    for name in (str(code), code.language):
        try:
            return Locale.parse(name, sep="-")
        except (UnknownLocaleError, ValueError):
            continue
    return None


@lru_cache
def scales_of(language: str | None) -> Scales:
    """Return a language's scales, and those of English that it does not use otherwise."""
    own = _listed(language)
    after = {word: {0, power} for word, power in _ABBREVIATIONS.items()}
    after |= {word: {power} for word, power in _WORDS.items()} | _listed("en").after | own.after
    if locale_of(language) is None:
        for other in _LIKELY.split():
            for word, powers in _listed(other).after.items():
                after[word] = after.get(word, {0}) | powers
    return Scales(after, own.before)


def language_of_scales(words: Container[str]) -> str | None:
    """Return the likely language that has the most of its scales among these words, if any has."""

    def count(language: str) -> int:
        scales = (word for word, powers in _listed(language).after.items() if 0 not in powers)
        signs = SIGNS.keys() & _listed(language).after.keys()
        return sum(word in words or word.title() in words for word in {*scales, *signs})

    best = max(["en", *_LIKELY.split(), "zh", "ja", "ko"], key=count)
    return best if count(best) else None


def _listed(language: str | None) -> Scales:
    scales = Scales(defaultdict(set), defaultdict(set))
    for before, after, power in _patterns(language):
        if after and not before:
            is_unsure = len(after) < 3 or after in ("mil", "bin", "bio")  # also units and words
            scales.after[after] |= {0, power} if is_unsure else {power}
        elif before and not after:
            scales.before[before] |= {0, power}
    return Scales(dict(scales.after), dict(scales.before))


def _patterns(language: str | None) -> Iterator[tuple[str, str, int]]:
    """Yield what stands before and after the number in each compact pattern, and its power."""
    locale = locale_of(language)
    for by_plural in locale.compact_decimal_formats.values() if locale else ():
        for by_size in by_plural.values():
            for size, pattern in by_size.items():
                text = re.sub("['.\u200e\u200f]", "", pattern.pattern.partition(";")[0]).lower()
                if parts := _PATTERN.fullmatch(" ".join(text.split())):
                    yield parts[1].strip(), parts[3].strip(), len(size) - len(parts[2])
