"""Brackets and quotation marks. A model sees one pair of quotation marks for all their styles."""

import re
from collections.abc import Iterator, Sequence

from chiasm.text.markup.nesting import nested_pairs
from chiasm.text.tokenizer import JOINER, plain

OPENING_QUOTE, CLOSING_QUOTE = "“" + JOINER, JOINER + "”"
#: The closing bracket of each opening one.
BRACKETS = dict(zip("([{（【", ")]}）】", strict=True))

#: The marks that may close each opening one. Some languages turn the guillemets around.
_QUOTES = {
    '"': '"', "“": "”", "„": "“”", "”": "”", "«": "»", "»": "«»", "'": "'’", "‘": "’'",
    "‚": "‘’", "’": "’", "`": "'", "‹": "›", "›": "‹", "「": "」", "『": "』",
}  # fmt: skip
_ALL_QUOTES = frozenset("".join([*_QUOTES, *_QUOTES.values()]))
ANY_QUOTE = re.compile("[" + "".join(_QUOTES) + "]")
_APOSTROPHES = "'’"


def quotation_pairs(tokens: Sequence[str]) -> dict[int, int]:
    """Return the place of each closing quotation mark, by that of its opening one."""
    pairs: dict[int, int] = {}
    opened: list[int] = []
    for place, token in enumerate(tokens):
        if (mark := token.strip(JOINER)) not in _ALL_QUOTES:
            continue
        leans_left, leans_right = token.startswith(JOINER), token.endswith(JOINER)
        if mark in _APOSTROPHES and leans_left and leans_right:
            continue
        if opened and mark in _QUOTES[plain(tokens[opened[-1]])] and leans_left >= leans_right:
            pairs[opened.pop()] = place
        elif mark in _QUOTES and leans_right >= leans_left:
            opened.append(place)
    return pairs


def with_plain_quotes(tokens: list[str], pairs: dict[int, int]) -> list[str]:
    """Return the tokens with the model's own quotation marks at these places."""
    quotes = dict.fromkeys(pairs, OPENING_QUOTE) | dict.fromkeys(pairs.values(), CLOSING_QUOTE)
    return [quotes.get(place, token) for place, token in enumerate(tokens)] if pairs else tokens


_SIDES = {OPENING_QUOTE: ("quote", False), CLOSING_QUOTE: ("quote", True)}
_SIDES |= {"*" + JOINER: ("emphasis", False), JOINER + "*": ("emphasis", True)}
_SIDES |= {
    left + mark + right: (name, closes)
    for name, pair in zip("([{((", BRACKETS.items(), strict=True)
    for closes, mark in zip((False, True), pair, strict=True)
    for left in ("", JOINER)
    for right in ("", JOINER)
}


def side_of(token: str) -> tuple[str, bool] | None:
    """Return the kind of pair that a model's token is half of, and whether it closes it."""
    return _SIDES.get(token)


def halves(tokens: Sequence[str]) -> Iterator[tuple[int, str, bool]]:
    """Yield each bracket and quotation mark: its place, its kind, and whether it closes."""
    for place, token in enumerate(tokens):
        if side := _SIDES.get(token):
            yield place, side[0], side[1]


def unpaired(tokens: Sequence[str]) -> set[int]:
    """Return the places of the marks that lack a partner, or whose pair does not nest."""
    if _SIDES.keys().isdisjoint(tokens):
        return set()
    marks = list(halves(tokens))
    pairs = nested_pairs(marks)
    return {place for place, _, _ in marks}.difference(pairs, pairs.values())
