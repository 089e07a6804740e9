"""Moses' hierarchical rules: `source [X] ||| target [X] ||| probabilities ||| alignment ||| …`.

The last token of a side is its label. Gaps have no index, and pair up through the alignment.
"""

import math
from collections.abc import Sequence
from operator import mul
from pathlib import Path
from typing import NamedTuple

from chiasm.grammar.table import GAP
from chiasm.toolkits.conversion import Conversion, GlueRules
from chiasm.toolkits.rule_reader import (
    Link,
    Notation,
    RuleError,
    RuleReader,
    Shape,
    gap_places,
    label_error,
    parse_links,
    parse_numbers,
    read_rules,
    tokens_of,
)

GAP_TOKEN = "[X][X]"
LABEL = "[X]"
GLUE = GlueRules(
    start="<s> [X] ||| <s> [S]",
    join="[X][S] [X][X] [X] ||| [X][S] [X][X] [S]",
    end="[X][S] </s> [X] ||| [X][S] </s> [S]",
)
#: Moses takes the logarithm of each value, and lets none fall below this.
FLOOR = -100.0

_SMALLEST = math.exp(FLOOR)
_ENDINGS = (f" {LABEL}", f"\t{LABEL}")


class TableLine(NamedTuple):
    """A line of any of Moses' tables."""

    source: str
    target: str
    values: list[float]  # natural logarithms
    alignment: str
    joint_count: float


def check_word(token: str) -> None:
    if "|" in token:
        raise RuleError(
            f"{token} has factors, which are not supported. Train on words alone, and write a "
            "bar as &#124;."
        )


def _mark(token: str) -> int:
    if token == GAP_TOKEN:
        return GAP
    if token.startswith("[") and token.endswith("]"):
        raise label_error(token)
    check_word(token)
    return 0


def _gap_order(source: Shape, target: Shape, links: list[Link]) -> list[int]:
    numbers = {place: number for number, place in enumerate(gap_places(source), 1)}
    pairs = sorted({(j, i) for i, j in links if source[i] or target[j]})
    if [j for j, _ in pairs] != gap_places(target):
        raise RuleError("each gap needs one link, to a gap on the other side. Correct the links.")
    return [numbers.get(i, 0) for _, i in pairs]


def _logarithms(text: str, size: int, remedy: str) -> list[float]:
    values = parse_numbers(text.split())
    if len(values) != size:
        raise RuleError(f"there are {len(values)} scores, not {size}. {remedy}")
    if min(values, default=1.0) > _SMALLEST:
        return list(map(math.log, values))
    if any(value < 0 for value in values):
        raise RuleError("a score is negative. Moses' tables hold probabilities, not logarithms.")
    return [math.log(max(value, _SMALLEST)) for value in values]


def _joint_count(text: str) -> float:
    """Return the joint count, which is the last of c(e), c(f), c(e, f)."""
    counts = text.split()
    return parse_numbers(counts[2:])[0] if len(counts) == 3 else 0.0


def parse_entry(fields: list[str], size: int, remedy: str = "Correct num-features.") -> TableLine:
    """Parse the fields of a table's line.

    `remedy` goes into the error for a line that does not have `size` scores.
    """
    if len(fields) < 3:
        raise RuleError("expected `source ||| target ||| scores`. Name a rule table in text.")
    source, target, scores, alignment, counts, sparse, *_ = *fields, "", "", ""
    if sparse.strip():
        raise RuleError("sparse features are not supported. Empty the sixth field.")
    values = _logarithms(scores, size, remedy)
    return TableLine(
        source.strip(" \t"), target.strip(" \t"), values, alignment, _joint_count(counts)
    )


def _glue_rule(source: str, target: str, alignment: str) -> str:
    if not (source.endswith("]") and target.endswith("]")):
        raise RuleError(
            f"a side does not end with its label, {LABEL}. For a phrase-based model, "
            "remove [search-algorithm]."
        )
    rule = f"{' '.join(tokens_of(source))} ||| {' '.join(tokens_of(target))}"
    if rule == GLUE.join and sorted(parse_links(alignment)) != [(0, 0), (1, 1)]:
        raise RuleError("non-standard glue is not supported. Align this rule as 0-0 1-1.")
    return rule


def read_table(
    path: Path, conversion: Conversion, names: Sequence[str], weights: Sequence[float]
) -> RuleReader:
    """Read the rules for X. Glue goes to `conversion`."""
    rules = conversion.rule_reader(path, Notation(_mark, _gap_order))
    columns, size, cut = tuple(names), len(names), -len(LABEL)

    def read(line: int, fields: list[str]) -> None:
        source, target, values, alignment, count = parse_entry(fields, size)
        if f" {source}".endswith(_ENDINGS) and f" {target}".endswith(_ENDINGS):
            rules.add(line, source[:cut], target[:cut], alignment, columns, values, count)
        else:
            score = sum(map(mul, weights, values)) + conversion.weights["rules"]
            conversion.add_glue_rule(_glue_rule(source, target, alignment), score)

    read_rules(path, read)
    return rules
