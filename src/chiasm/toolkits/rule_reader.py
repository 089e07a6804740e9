"""From the fields of rules in text to a `RuleTable`, whichever toolkit wrote them.

Tables repeat their sides and alignments many times, so each distinct text is parsed once. A side
is stored with `GAP` for each gap. Its *shape* has 0 for each word and the
notation's mark for each gap, and two shapes with an alignment decide whether a rule swaps its gaps.
"""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.execution.progress import progress
from chiasm.grammar.build import build_trie
from chiasm.grammar.table import (
    GAP,
    MAX_GAPS,
    NO_EXAMPLE,
    RULE,
    RuleColumns,
    RuleTable,
)
from chiasm.kernels.arrays import Array, ranges, starts_of
from chiasm.text.corpus import Links, Sentences
from chiasm.text.excerpts import abridged
from chiasm.text.packed_corpus import PackedSentences
from chiasm.text.reading import iter_lines
from chiasm.toolkits.config import LARGEST_NUMBER
from chiasm.toolkits.word_numbering import Spellings

Shape = tuple[int, ...]
Link = tuple[int, int]

#: Every rule stores a value for every feature of its table.
MAX_FEATURES = 256
_LONGEST_SIDE = 1000
_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")


class RuleError(Exception):
    """A fault in a rule, with its cause and remedy. Whoever reads the file adds the place."""


@dataclass(frozen=True)
class Notation:
    #: A negative mark if the token is a gap, and 0 if it is a word.
    mark: Callable[[str], int]
    #: The numbers of the target's gaps, left to right, given both shapes and the links.
    gap_order: Callable[[Shape, Shape, list[Link]], list[int]]


def tokens_of(text: str) -> list[str]:
    """Split text into tokens, at spaces and tabs only."""
    return list(filter(None, text.replace("\t", " ").split(" ")))


def gap_places(shape: Shape) -> list[int]:
    return [place for place, mark in enumerate(shape) if mark]


def label_error(label: str) -> RuleError:
    return RuleError(
        f"the label {label} is not supported: rules have the one label X, with the standard glue. "
        "Extract a plain hierarchical grammar, without syntax."
    )


def parse_numbers(texts: Sequence[str]) -> list[float]:
    try:
        return list(map(float, texts))
    except ValueError:
        raise RuleError(f"{' '.join(texts)!r} are not all numbers. Correct the values.") from None


def parse_links(text: str) -> list[Link]:
    links = [_LINK.fullmatch(token) for token in text.split()]
    if not all(links):
        raise RuleError(f"{text.strip()!r} is not an alignment. Write links such as 0-1.")
    return [(int(link[1]), int(link[2])) for link in links if link]


def read_rules(path: Path, read: Callable[[int, list[str]], None]) -> None:
    with progress(f"Reading {path.name}", None):
        read_lines_as_rules(iter_lines(path), str(path), read)


def read_lines_as_rules(
    lines: Iterable[str], name: str, read: Callable[[int, list[str]], None]
) -> None:
    """Call `read` with the number and the fields of each line that is not blank."""
    for number, line in enumerate(lines, 1):
        try:
            if line and not line.isspace():
                read(number, line.split("|||"))
        except RuleError as error:
            raise ChiasmError(f"{name}, line {number}: {abridged(str(error))}") from None


class _Sides(dict[str, tuple[int, Shape]]):
    """The row and the shape of each distinct text."""

    def __init__(self, words: Spellings, notation: Notation) -> None:
        self._words, self._notation = words, notation
        self._symbol = cache(self._parse_token)
        self._shape = cache(self._check_shape)
        self._symbols, self._lengths = array("i"), array("i")

    def _parse_token(self, token: str) -> int:
        if token in ("<s>", "</s>"):
            raise RuleError(f"{token} is supported only in the standard glue. Remove the rule.")
        return self._notation.mark(token) or self._words[token]

    @staticmethod
    def _check_shape(shape: Shape) -> Shape:
        if len(gap_places(shape)) > MAX_GAPS:
            raise RuleError(
                f"rules with more than {MAX_GAPS} gaps are not supported. Remove them, or extract "
                f"the grammar with at most {MAX_GAPS} non-terminals."
            )
        if len(shape) > _LONGEST_SIDE:
            raise RuleError(f"a side has more than {_LONGEST_SIDE:,} words. Remove the rule.")
        return shape

    def __missing__(self, text: str) -> tuple[int, Shape]:
        symbols = list(map(self._symbol, tokens_of(text)))
        self[text] = side = len(self), self._shape(tuple([s if s < 0 else 0 for s in symbols]))
        self._symbols.extend(symbols)
        self._lengths.append(len(symbols))
        return side

    def sentences(self) -> Sentences:
        words = np.maximum(np.array(self._symbols, np.int32), GAP)
        return Sentences(words=words, starts=starts_of(np.array(self._lengths, np.int32)))


class RuleReader:
    """Collects the rules of one file."""

    def __init__(self, path: Path | str, source: Spellings, target: Spellings, notation: Notation):
        self._path, self._notation = path, notation
        self._sources, self._targets = _Sides(source, notation), _Sides(target, notation)
        self._layout = cache(self._find_layout)
        self._links: dict[tuple[Link, ...], int] = {}
        self._columns: dict[str, int] = {}
        self._column_list = cache(self._add_column_list)
        self._column_lists: list[list[int]] = []
        self._rows = array("i")  # line, source, target, swapped, links, column list
        self._values, self._counts = array("d"), array("f")

    def __len__(self) -> int:
        return len(self._counts)

    def longest_source(self) -> int:
        return max(len(shape) for _, shape in self._sources.values())

    def add(
        self,
        line: int,
        source: str,
        target: str,
        alignment: str,
        names: tuple[str, ...],
        values: list[float],
        count: float = 0.0,
    ) -> None:
        source_row, source_shape = self._sources[source]
        target_row, target_shape = self._targets[target]
        swapped, links = self._layout(source_shape, target_shape, alignment)
        self._rows.extend((line, source_row, target_row, swapped, links, self._column_list(names)))
        self._values.extend(values)
        self._counts.append(count)

    def _find_layout(self, source: Shape, target: Shape, alignment: str) -> tuple[bool, int]:
        """Return whether the gaps are swapped, and the row of the links between words."""
        if not source:
            raise RuleError("the source side is empty. Remove the rule.")
        if len(source) == 1 and source[0]:
            raise RuleError("unary rules, X → X, are not supported. Remove them.")
        links = parse_links(alignment)
        if any(i >= len(source) or j >= len(target) for i, j in links):
            raise RuleError("a link points past the end of the rule. Correct the alignment.")
        order = self._notation.gap_order(source, target, links)
        if sorted(order) != list(range(1, len(gap_places(source)) + 1)):
            raise RuleError("the gaps of the two sides do not pair up. Correct or remove the rule.")
        between_words = tuple((i, j) for i, j in links if not source[i] and not target[j])
        return order == [2, 1], self._links.setdefault(between_words, len(self._links))

    def _add_column_list(self, names: tuple[str, ...]) -> int:
        if len(set(names)) < len(names):
            raise RuleError("a feature is given twice. Keep one value.")
        self._column_lists.append([self._columns.setdefault(n, len(self._columns)) for n in names])
        if len(self._columns) > MAX_FEATURES:
            raise RuleError(
                f"sparse features are not supported: the table has over {MAX_FEATURES} feature "
                f"names, such as {names[-1]}. Replace them with their weighted sum."
            )
        return len(self._column_lists) - 1

    def table(self) -> tuple[RuleTable, tuple[str, ...]]:
        """Return the table, and the names of its features."""
        lines, sources, targets, swapped, links, lists = np.asarray(self._rows).reshape(-1, 6).T
        rules = np.zeros(len(self), RULE)
        rules["links"], rules["count"], rules["example"] = links, self._counts, NO_EXAMPLE
        distinct, rules["target"] = np.unique(2 * targets + swapped, return_inverse=True)
        nodes, node_of = build_trie(self._sources.sentences(), np.bincount(sources))
        order = np.argsort(node_of[sources], kind="stable")
        sides = _number_gaps(self._targets.sentences().select(distinct // 2), distinct % 2)
        table = RuleTable(
            nodes=nodes,
            rules=RuleColumns.of(rules[order]),
            targets=PackedSentences.plain(sides),
            links=Links.from_lists(self._links),
            features=self._features(lines, lists)[order].ravel(),
            feature_count=len(self._columns),
        )
        return table, tuple(self._columns)

    def _features(self, lines: Array, lists: Array) -> Array:
        """Return a row of feature values per rule. A feature that a rule does not name is 0."""
        column_lists, values = Sentences.from_lists(self._column_lists), np.asarray(self._values)
        lengths = column_lists.lengths()[lists]
        rows = np.repeat(np.arange(len(self), dtype=np.int32), lengths)
        if (faulty := ~(abs(values) <= LARGEST_NUMBER)).any():
            raise ChiasmError(
                f"{self._path}, line {lines[rows[faulty][0]]}: a feature's value is infinite, "
                "huge or not a number. Correct it."
            )
        features = np.zeros((len(self), len(self._columns)), np.float32)
        features[rows, column_lists.words[ranges(column_lists.starts[lists], lengths)]] = values
        return features


def _number_gaps(sides: Sentences, swapped: Array) -> Sentences:
    places = np.flatnonzero(sides.words == GAP)
    rows = np.searchsorted(sides.starts, places, side="right") - 1
    is_second = np.diff(rows, prepend=-1) == 0
    sides.words[places] = -1 - (is_second ^ swapped[rows])
    return sides
