"""Finding the amounts in a text, and what each may be worth.

An amount is digits of any script, with their separators and scales: `1,000.5`, `6 Mio.`, `3万5000`.
Text is often typed by another language's conventions, so each amount has every plausible value.
Two amounts agree if they share one. Signs and numbers that are spelt out are not read.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

import regex

from chiasm.text.scales import SIGNS, locale_of, scales_of
from chiasm.text.span import Span

_GAP = "[ \u00a0\u2009\u202f]"
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(
    rf"\d{{1,3}}(?:(?:{_GAP}|['’٬])\d{{3}}(?!\d)){{1,9}}(?:[.,٫]\d{{1,99}})?"
    r"|\d{1,99}(?:[.,．٫]\d{1,99}){0,9}"
)
_DIGITS = re.compile(r"\d+")
#: In threes, or in India's twos and a last three.
_GROUPED = re.compile(r"(?!0)\d{1,3}(?:(\D)(?:\d{2}\1)*\d{3}(?:\1\d{3})*)")
_SIGNS = re.compile(rf"{_GAP}?[多余餘여]?([{''.join(SIGNS)}]{{1,3}})")
#: `5千克` is 5 kg, `8兆` 8 MB, `3조` article 3, and `3만` "only 3" unless something is counted.
_MAY_BE_NO_SCALE = re.compile(
    r"千[克米瓦字赫卡伏焦]|百[分帕科]|[兆조만](?! ?[\d원명개달건년円元ド美])"
)
_WORDS = regex.compile(
    rf"(?:{_GAP}|-)?([\p{{L}}\p{{M}}]{{1,30}})(?!\w)(?:{_GAP}([\p{{L}}\p{{M}}]{{1,30}})(?!\w))?"
)
_WORD_BEFORE = regex.compile(rf"(?r)([\p{{L}}\p{{M}}]+){_GAP}")
#: Between the ends of a range, whose scale is written once: `3 to 5 million`.
_RANGE = re.compile(r" ?[-–~〜～到至] ?| [^\W\d]{1,4} ")


@dataclass(frozen=True)
class Amount:
    values: frozenset[Decimal]
    span: Span
    #: The powers of ten that its last scale may stand for. It is empty if there is no scale.
    powers: frozenset[int] = frozenset()
    #: It would say something else in other digits: it ends a range, or is "more than" (`600多万`).
    is_rough: bool = False

    @property
    def is_scaled(self) -> bool:
        """Whether it surely is worth more than its digits say."""
        return bool(self.powers) and 0 not in self.powers


def amounts_in(text: str, language: str | None) -> list[Amount]:
    """Return the amounts from left to right. A version or a date gives one for each number."""
    if not _DIGIT.search(text):
        return []
    amounts: list[Amount] = []
    for number in _numbers(text):
        amounts.append(_with_scale(text, number, language))
        while len(amounts) > 1 and (whole := _joined(text, *amounts[-2:])):
            amounts[-2:] = [whole]
    for place, (first, second) in enumerate(pairwise(tuple(amounts))):
        if (
            second.powers
            and not first.powers
            and _RANGE.fullmatch(text, first.span[1], second.span[0])
        ):
            amounts[place] = replace(
                first, values=first.values | _scaled(first.values, second.powers)
            )
            is_rising = min(first.values) * 10 ** max(second.powers) < max(second.values)
            amounts[place + 1] = replace(second, is_rough=second.is_rough or is_rising)
    return amounts


def likeliest_value(amount: Amount, typed: str, language: str | None) -> Decimal:
    """Choose between the readings of `1.500 million`, by the language's decimal mark."""
    from babel.numbers import get_decimal_symbol

    is_fraction = get_decimal_symbol(locale_of(language) or "en") in typed
    return min(amount.values) if is_fraction else max(amount.values)


def spellings_of(value: Decimal, language: str | None) -> list[str]:
    """Return the usual ways to write exactly this value: with a scale, and in digits alone."""
    from babel.numbers import format_compact_decimal, format_decimal

    if (locale := locale_of(language)) is None:
        return [f"{value.normalize():f}"]
    digits = format_decimal(value, locale=locale, decimal_quantization=False)
    compact = format_compact_decimal(value, format_type="long", locale=locale, fraction_digits=2)
    read = amounts_in(compact, language)
    if len(read) != 1 or not read[0].powers or value not in read[0].values:
        return [digits]
    return [compact] if value >= 10**6 else [compact, digits]


def _numbers(text: str) -> Iterator[Amount]:
    for found in _NUMBER.finditer(text):
        start = found.start()
        if values := set(_readings(found[0])):
            if text[max(start - 2, 0) : start].lstrip(" (-") == "." and found[0].isdecimal():
                values.add(Decimal(f"0.{found[0]}"))
            yield Amount(frozenset(values), found.span())
        else:
            for part in _DIGITS.finditer(text, *found.span()):
                yield Amount(frozenset({Decimal(part[0])}), part.span())


def _readings(number: str) -> Iterator[Decimal]:
    """Yield the values of digits with separators: none, if they are not one number."""
    parts, marks = _DIGITS.findall(number), _DIGITS.split(number)[1:-1]
    if not marks or _GROUPED.fullmatch(number):
        yield Decimal("".join(parts))
    if marks and marks[-1] in ".,．٫" and marks[-1] not in marks[:-1]:
        whole = number[: -len(parts[-1]) - 1]
        if whole.isdecimal() or _GROUPED.fullmatch(whole):
            yield Decimal(f"{''.join(parts[:-1])}.{parts[-1]}")
    if set(marks) == {" "} and all(int(part[0]) for part in parts):
        yield from map(Decimal, parts)  # `640 480`


def _with_scale(text: str, number: Amount, language: str | None) -> Amount:
    start, end = number.span
    powers: set[int] = set()
    if signs := _SIGNS.match(text, end):
        powers, end = {sum(SIGNS[sign] for sign in signs[1])}, signs.end()
        if _MAY_BE_NO_SCALE.match(text, signs.start(1)):
            powers |= {0, 6} if signs[1] == "兆" else {0}
    elif words := _WORDS.match(text, end):
        scales = scales_of(language)
        if words[2] and (powers := scales.after.get(f"{words[1]} {words[2]}".lower(), set())):
            end = words.end()
        elif powers := scales.powers_of(words[1]):
            end = words.end(1)
            if more := scales.after.get((words[2] or "").lower(), {0}) - {0}:  # `2 hundred million`
                powers, end = {a + b for a in powers for b in more}, words.end()
    if not powers and language and (before := scales_of(language).before):
        word = _WORD_BEFORE.match(text, max(start - 30, 0), start)
        powers = before.get(word[1].lower(), set()) if word else set()
    is_rough = signs is not None and signs[0].strip() != signs[1]
    return Amount(_scaled(number.values, powers or {0}), (start, end), frozenset(powers), is_rough)


def _scaled(values: frozenset[Decimal], powers: set[int] | frozenset[int]) -> frozenset[Decimal]:
    return frozenset(v * 10**power if power else v for v in values for power in powers)


def _joined(text: str, first: Amount, second: Amount) -> Amount | None:
    """Return the one amount that two neighbours are, as in `3万5000` or `2 lakh 50 thousand`."""
    if not first.powers:
        return None
    gap, sign = text[first.span[1] : second.span[0]], text[first.span[1] - 1]
    if sign in SIGNS:
        is_near = gap in ("", "零") or (gap == " " and ("가" <= sign <= "힣" or second.is_scaled))
    else:
        is_near = gap == " " and first.is_scaled and second.is_scaled
    if not is_near:
        return None
    ours, theirs = max(first.values), max(second.values)
    power, span = max(first.powers), (first.span[0], second.span[1])
    if theirs < 10**power:
        values = {ours + theirs}
        if not gap and theirs < 10:  # `3万5` is said for 35,000
            values.add(ours + theirs * 10 ** (power - 1))
        return Amount(frozenset(values), span, (second.powers or first.powers) - {0})
    last = SIGNS.get(text[span[1] - 1], 0)
    if sign in SIGNS and SIGNS[sign] < 4 <= last:  # the last sign multiplies both: `3千5百万`
        head = ours % 10**4  # of `1億3千`, only the thousands
        return Amount(frozenset({ours - head + head * 10**last + theirs}), span, frozenset({last}))
    return None
