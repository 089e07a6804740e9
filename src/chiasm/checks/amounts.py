"""An amount keeps its value, however it is written.

A number may rightly become a word that we cannot read. So one that is only missing or added gets a
warning, and it is an error only if another stands in its place.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.reading import Reading, readings_of
from chiasm.checks.spelled_numbers import spelled_numbers
from chiasm.formats.unit import Unit
from chiasm.text.amounts import Amount, amounts_in

_DIGITS = re.compile(r"\d+")
_HALF_DAY = re.compile(
    r"(?<![a-z])[ap]\.?\s?m\b|o.clock|afternoon|evening|night|[下中]午|午[後前]|[晚夜]|오후", re.I
)
#: Decades and short years: `80年代` for `1980s`, `'98`, `2019-20`.
_CENTURIES = (1800, 1900, 2000)
#: Beside these, a translator converts: units, Japanese eras, and Chinese tenths and discounts.
_CONVERTED = re.compile(
    r"\d[\s-]?(?:miles?|mph|f[eo]{2}t|ft|inch(?:es)?|yards?|pounds?|lbs?|ounces?|oz|gallons?|acres?"
    r"|°\s?F|degrees)\b|\d\s?[万多余]*[成折割斤亩里]|(?:明治|大正|昭和|平成|令和|民[国國])\s?\d"
)
#: An example of a telephone number, which a translator replaces with a local one.
_TELEPHONE = re.compile(r"(?:\be\.?g|\bex|[Ee]xample)\b.{0,30}?(?:\d{10}|\b0\d{3})")


@dataclass(frozen=True)
class _Side:
    text: str
    amounts: Sequence[Amount]
    language: str | None

    def spelling(self, amount: Amount) -> str:
        return self.text[slice(*amount.span)]

    def letter_before(self, amount: Amount) -> str:
        before = self.text[amount.span[0] - 1 : amount.span[0]]
        return before.lower() if before.isascii() and before.isalpha() else ""

    def digits(self, amount: Amount) -> str:
        """Return the digits that matter, which `600万` shares with `6 million`."""
        return "".join(str(int(d)) for d in self.spelling(amount) if d.isdecimal()).strip("0")


def check_amounts(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    if not (_DIGITS.search(unit.source) or _DIGITS.search(unit.target)):
        return
    readings = readings_of(unit)
    source = _side(readings[0], knowledge.source_language)
    target = _side(readings[1], knowledge.target_language)
    source, target = _split(source, target), _split(target, source)
    has_clock = any(_HALF_DAY.search(side.text) for side in (source, target))
    lost = _only_in(source, target, readings[1], has_clock)
    added = _only_in(target, source, readings[0], has_clock)
    if unit.plural_form is not None or any(reading.has_branches for reading in readings):
        lost, added = ([a for a in own if max(a.values) > 2] for own in (lost, added))
    for ours, theirs in _changes(source, target, lost, added):
        if len({source.letter_before(ours), target.letter_before(theirs)} - {""}) == 2:
            continue  # two different names, as `K12` and `S2` are, and no changed value
        message = (
            f"{quoted(target.spelling(theirs))} is not the source's "
            f"{quoted(source.spelling(ours))}. Give the same value."
        )
        yield Fault("error", message, ours.span, theirs.span)
        lost.remove(ours)
        added.remove(theirs)
    for amount in lost:
        number = quoted(source.spelling(amount))
        message = f"The number {number} is missing. Add it, unless it is spelled out."
        yield Fault("warning", message, amount.span)
    for amount in added:
        message = f"The source has no number {quoted(target.spelling(amount))}. See if it belongs."
        yield Fault("warning", message, None, amount.span)


def _side(reading: Reading, language: str | None) -> _Side:
    return _Side(reading.prose, amounts_in(reading.prose, language), language)


def _values(side: _Side) -> set[Decimal]:
    return {value for amount in side.amounts for value in amount.values}


def _split(side: _Side, other: _Side) -> _Side:
    """Read `10.30` as two numbers if the other side does, as in `10:30`."""
    if len(other.amounts) <= len(side.amounts):
        return side
    values, amounts = _values(other), []
    for amount in side.amounts:
        runs = _DIGITS.finditer(side.text, *amount.span)
        parts = [Amount(frozenset({Decimal(run[0])}), run.span()) for run in runs]
        is_several = not (amount.powers or amount.values & values) and (
            parts[-1].values <= values or not any(parts[-1].values)
        )
        amounts += parts if is_several else [amount]
    return replace(side, amounts=amounts)


def _only_in(side: _Side, other: _Side, reading: Reading, has_clock: bool) -> list[Amount]:
    """Return the amounts that the other side gives in no way that we know, once each."""
    known = _values(other)
    lone = {a.values: a for a in side.amounts if known.isdisjoint(a.values)}.values()
    if not lone:
        return []
    unmatched = known - _values(side)
    known = set(map(Decimal, spelled_numbers(other.text, other.language)))
    known |= {Decimal(run) for piece in reading.markup for run in _DIGITS.findall(piece.text)}
    if "%" in side.text:  # Turkish `%5` looks like a placeholder of Qt
        known |= {Decimal(p.text[1:]) for p in reading.placeholders if p.text[1:].isdecimal()}
    known |= {year for value in unmatched for year in _as_year(value)}
    if has_clock:
        known |= {v + shift for v in unmatched | known if v <= 24 for shift in (12, -12)}
    return [a for a in lone if known.isdisjoint(a.values) and side.spelling(a) != "00"]


def _as_year(value: Decimal) -> list[Decimal]:
    """Return a short year with its century, or a long one without."""
    if 0 < value < 100:
        return [century + value for century in _CENTURIES]
    return [value - century for century in _CENTURIES if 0 < value - century < 100]


def _changes(
    source: _Side, target: _Side, lost: Sequence[Amount], added: Sequence[Amount]
) -> list[tuple[Amount, Amount]]:
    """Pair amounts that have the same digits, and then the others, if none is left over."""
    if not (lost and added) or _TELEPHONE.search(source.text):
        return []
    if _CONVERTED.search(source.text + "\n" + target.text):
        return []
    by_digits = {target.digits(amount): amount for amount in added}
    pairs = [(a, by_digits.pop(source.digits(a))) for a in lost if source.digits(a) in by_digits]
    return pairs or (list(zip(lost, added, strict=True)) if len(lost) == len(added) else [])
