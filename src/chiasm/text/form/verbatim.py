"""What a rule must carry from its source side to its target side: numbers, placeholders, marks.

Each token has a *signature*, which is 0 for an ordinary word. A rule keeps all that it must if the
signatures of its two sides have the same sum. A closing mark cancels its opening one, so a rule may
add or drop a whole pair of marks, but not half of one.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from zlib import crc32

from chiasm.text.form.paired_marks import side_of
from chiasm.text.markup.placeholders import PLACEHOLDER

_GROUP_SEPARATOR = re.compile(r"(?<=\d)[,.\u00a0\u2009\u202f](?=\d{3}(?!\d))")
_DIGITS = re.compile(r"\d+")
#: Beside these a number is rightly rewritten: `10 月` is October, and `3 万` is 30,000.
_CHANGES_NUMBERS = re.compile("[月万萬亿億千百兆월만억]")


def _hash(text: str) -> int:
    return 1 + crc32(text.encode())


def number_signature(token: str) -> int:
    """Return a signature that `1,000.5` shares with `1.000,5`, in whatever script."""
    if token.isalpha():
        return 0
    runs = _DIGITS.findall(_GROUP_SEPARATOR.sub("", token))
    return sum(_hash("".join(str(unicodedata.decimal(digit)) for digit in run)) for run in runs)


def mark_signature(token: str) -> int:
    if side := side_of(token):
        kind, closes = side
        return -_hash(kind) if closes else _hash(kind)
    return _hash(token) if token == PLACEHOLDER else 0


def changes_numbers(token: str) -> bool:
    return _CHANGES_NUMBERS.search(token) is not None


@lru_cache(1 << 12)
def _signature(token: str) -> int:
    return number_signature(token) + mark_signature(token)


def keeps_verbatim(source: Iterable[str | int], target: Iterable[str | int]) -> bool:
    """Say whether a rule's sides have the same numbers, placeholders and unpaired marks."""
    ours, theirs = (
        sum(_signature(s) for s in side if isinstance(s, str)) for side in (source, target)
    )
    return ours == theirs


def spelt_numbers(source: Sequence[str], target: Sequence[str]) -> set[str]:
    """Return a pair's numbers that its other side has in words, or in another scale.

    A pair with a number left over on each side has changed one, and so has none.
    """
    ours, theirs = ({t: n for t in side if (n := number_signature(t))} for side in (source, target))
    lost = {token for token, number in ours.items() if number not in theirs.values()}
    new = {token for token, number in theirs.items() if number not in ours.values()}
    is_scaled = any(map(changes_numbers, (*source, *target)))
    return lost | new if is_scaled or not (lost and new) else set()
