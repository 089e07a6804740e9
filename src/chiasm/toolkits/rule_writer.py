"""A `RuleTable` as columns of text, a block of rules at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from chiasm.execution.progress import progress
from chiasm.grammar.table import GAP, ROOT, RuleTable
from chiasm.kernels.arrays import Array
from chiasm.text.corpus import Sentences

_RULES_PER_BLOCK = 1 << 16
#: The place of a gap that a side does not have.
NO_GAP = -1


@dataclass(frozen=True)
class Block:
    """Consecutive rules as columns of text.

    Each side, and each list of links, ends with a space unless it is empty.
    """

    sources: list[str]
    targets: list[str]
    links: list[str]  # between words
    source_gaps: Array  # a row per rule: the places of gaps 1 and 2
    target_gaps: Array
    features: Array  # a row per rule
    counts: Array


def _joined(tokens: Array, starts: Array) -> list[str]:
    listed = tokens.tolist()
    return ["".join(listed[start:end]) for start, end in pairwise(starts.tolist())]


def _spellings(words: Sequence[str], gaps: tuple[str, str]) -> Array:
    """Return the text of each symbol, indexed by symbol, so that gaps count from the end."""
    return np.array([f"{token} " for token in (*words, *reversed(gaps))], object)


def _gap_places(sides: Sentences) -> Array:
    places = np.full((len(sides), 2), NO_GAP, np.int32)
    found = np.flatnonzero(sides.words < 0)
    rows = np.searchsorted(sides.starts, found, side="right") - 1
    places[rows, -1 - sides.words[found]] = found - sides.starts[rows]
    return places


def _source_sides(symbols: Array, parents: Array, nodes: Array) -> Sentences:
    """Return the paths from the root to these nodes, with their gaps numbered as a target's are."""
    columns = []
    while (nodes != ROOT).any():
        columns.append(nodes)
        nodes = parents[nodes]
    paths = np.column_stack(columns[::-1])
    words, present = symbols[paths], paths != ROOT
    is_gap = present & (words == GAP)
    words = np.where(is_gap, -is_gap.cumsum(axis=1), words).astype(np.int32)
    return Sentences(words=words[present], starts=np.append(0, present.sum(axis=1).cumsum()))


def rule_blocks(
    table: RuleTable,
    source_words: Sequence[str],
    target_words: Sequence[str],
    gaps: tuple[str, str],
) -> Iterator[Block]:
    """Yield the table's rules as text, a block at a time.

    Rules of one source side are consecutive, and keep their order.
    """
    spell_source, spell_target = _spellings(source_words, gaps), _spellings(target_words, gaps)
    numbers = np.arange(len(table.nodes) - 1, dtype=np.int32)
    parents = np.append(ROOT, np.repeat(numbers, np.diff(table.nodes["first_child"])))
    node_of = np.repeat(numbers, np.diff(table.nodes["first_rule"]))
    links = np.array(["".join(f"{i}-{j} " for i, j in row) for row in table.links], object)
    with progress("Writing rules", len(table.rules)) as advance:
        for first in range(0, len(table.rules), _RULES_PER_BLOCK):
            block = slice(first, first + _RULES_PER_BLOCK)
            rules = table.rules.take(np.arange(*block.indices(len(table.rules))))
            nodes, rows = np.unique(node_of[block], return_inverse=True)
            sources = _source_sides(table.nodes["symbol"], parents, nodes)
            targets = table.targets.select(rules["target"])
            source_texts = np.array(_joined(spell_source[sources.words], sources.starts), object)
            yield Block(
                sources=source_texts[rows].tolist(),
                targets=_joined(spell_target[targets.words], targets.starts),
                links=links[rules["links"]].tolist(),
                source_gaps=_gap_places(sources)[rows],
                target_gaps=_gap_places(targets),
                features=table.feature_rows(block),
                counts=rules["count"],
            )
            advance(len(rules))


def format_lines(layout: str, *columns: Sequence[object]) -> str:
    return "".join(map(f"{layout}\n".__mod__, zip(*columns, strict=True)))


def format_numbers(values: Array, layout: str = "%.9g") -> list[str]:
    """Format each value. Features repeat their values, so each distinct one is formatted once."""
    distinct, places = np.unique(values, return_inverse=True)
    return np.array(list(map(layout.__mod__, distinct.tolist())), object)[places].tolist()
