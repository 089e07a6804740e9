"""Moses' phrase tables, and its reordering tables: `source ||| target ||| six probabilities`."""

from array import array
from collections.abc import Sequence
from pathlib import Path

from chiasm.search.reordering import ORIENTATION_FEATURES, ORIENTATIONS
from chiasm.toolkits.conversion import Conversion
from chiasm.toolkits.moses_rules import GAP_TOKEN, LABEL, check_word, parse_entry
from chiasm.toolkits.rule_reader import Notation, RuleError, RuleReader, read_rules


class ReorderingTable:
    """A reordering table of type msd-bidirectional-fe, whose columns are in the order of
    `ORIENTATION_FEATURES`.
    """

    def __init__(self, path: Path) -> None:
        self._starts: dict[str, int] = {}
        self._values = array("f", [0.0] * ORIENTATIONS)  # what a missing pair adds
        read_rules(path, self._add)

    def _add(self, line: int, fields: list[str]) -> None:
        entry = parse_entry(fields, ORIENTATIONS, "Name a table of type msd-bidirectional-fe.")
        self._starts[f"{entry.source}|||{entry.target}"] = len(self._values)
        self._values.extend(entry.values)

    def log_probs(self, source: str, target: str) -> Sequence[float]:
        start = self._starts.get(f"{source}|||{target}", 0)
        return self._values[start : start + ORIENTATIONS]


def _mark(token: str) -> int:
    if token in (GAP_TOKEN, LABEL):
        raise RuleError(
            f"{token} belongs to a hierarchical rule, but the configuration is phrase-based. "
            "Set [search-algorithm] to 3."
        )
    check_word(token)
    return 0


def read_phrases(
    path: Path, conversion: Conversion, names: Sequence[str], reordering: ReorderingTable | None
) -> RuleReader:
    """Read a phrase table.

    With a reordering table, each pair's orientations follow its features.
    """
    rules = conversion.rule_reader(path, Notation(_mark, lambda source, target, links: []))
    columns = (*names, *(ORIENTATION_FEATURES if reordering else ()))

    def read(line: int, fields: list[str]) -> None:
        source, target, values, alignment, count = parse_entry(fields, len(names))
        if reordering:
            values += reordering.log_probs(source, target)
        rules.add(line, source, target, alignment, columns, values, count)

    read_rules(path, read)
    return rules
