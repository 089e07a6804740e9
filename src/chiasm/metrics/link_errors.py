"""The alignment error rate (Och and Ney 2003) of word links against gold links.

Gold links are `i-j` if sure, and `i?j` or `ipj` if only possible, counted from 0.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from chiasm.errors import ChiasmError

Link = tuple[int, int]

_LINK = re.compile(r"([0-9]{1,9})([-?p])([0-9]{1,9})")


class MarkedLinks(NamedTuple):
    sure: set[Link]
    possible: set[Link]  # which include the sure ones


class LinkScores(NamedTuple):
    """In percent. Precision counts possible links as right, and recall asks only for sure ones."""

    error_rate: float
    precision: float
    recall: float
    pairs: int

    def __str__(self) -> str:
        return (
            f"AER {self.error_rate:.2f}  precision {self.precision:.2f}  recall {self.recall:.2f}  "
            f"(the last {self.pairs:,} pair{'s' * (self.pairs != 1)})"
        )


def parse_marked_links(lines: Iterable[str], name: str) -> list[MarkedLinks]:
    pairs = []
    for number, line in enumerate(lines, 1):
        links = MarkedLinks(set(), set())
        for text in line.split():
            if not (match := _LINK.fullmatch(text)):
                raise ChiasmError(
                    f"{name}, line {number}: {text[:40]!r} is not a link. Write a sure link as "
                    "0-1, and a possible one as 0?1."
                )
            links.possible.add(link := (int(match[1]), int(match[3])))
            if match[2] == "-":
                links.sure.add(link)
        pairs.append(links)
    return pairs


def parse_gold(lines: Iterable[str], name: str) -> list[MarkedLinks]:
    gold = parse_marked_links(lines, name)
    if not any(links.sure for links in gold):
        raise ChiasmError(f"{name} has no sure link, such as 0-1. Give a line of links per pair.")
    return gold


def score_links(found: Sequence[Iterable[Link]], gold: Sequence[MarkedLinks]) -> LinkScores:
    """Score the last pairs: gold pairs are few, so they are aligned at the end of a corpus."""
    if len(gold) > len(found):
        raise ChiasmError(
            f"There are {len(gold):,} lines of gold links, but only {len(found):,} pairs. Give one "
            "line for each of the last pairs."
        )
    made = wanted = sure = possible = 0
    for links, right in zip(map(set, found[-len(gold) :]), gold, strict=True):
        made, wanted = made + len(links), wanted + len(right.sure)
        sure, possible = sure + len(links & right.sure), possible + len(links & right.possible)
    error_rate = 100 * (1 - (sure + possible) / (made + wanted))
    return LinkScores(error_rate, 100 * possible / max(made, 1), 100 * sure / wanted, len(gold))
