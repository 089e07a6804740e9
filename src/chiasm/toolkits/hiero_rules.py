"""The rules of cdec and Joshua: `[X] ||| source ||| target ||| features ||| alignment`.

Gaps pair up by their index, as in `[X,1]`. A feature is `name=value`, or a bare number that is
named by its place.
"""

import re
from collections.abc import Callable
from pathlib import Path

from chiasm.toolkits.conversion import Conversion
from chiasm.toolkits.rule_reader import (
    Link,
    Notation,
    RuleError,
    RuleReader,
    Shape,
    label_error,
    read_rules,
    tokens_of,
)

Features = tuple[tuple[str, ...], list[float]]

_GAP = re.compile(r"\[([^\[\],]+)(?:,([1-9]))?\]")
_UNINDEXED = -10


def notation(label: str) -> Notation:
    def mark(token: str) -> int:
        gap = _GAP.fullmatch(token)
        if gap is None:
            return 0
        if gap[2] is None and re.fullmatch("[1-9]", gap[1]):
            return -int(gap[1])
        if gap[1] != label:
            raise label_error(token)
        return -int(gap[2]) if gap[2] else _UNINDEXED

    return Notation(mark, _gap_order)


def _gap_order(source: Shape, target: Shape, _: list[Link]) -> list[int]:
    marks = enumerate(filter(None, source), 1)
    numbers = {-number if mark == _UNINDEXED else mark: number for number, mark in marks}
    return [numbers.get(mark, 0) for mark in target if mark]


def read_grammar(
    path: Path,
    conversion: Conversion,
    label: str,
    parse_features: Callable[[str], Features],
    read_glue: Callable[[str, Features], None] | None = None,
) -> RuleReader:
    """Read the rules for `label`.

    Any other rule goes to `read_glue`, without its features' text.
    """
    rules, left_side = conversion.rule_reader(path, notation(label)), f"[{label}]"

    def read(line: int, fields: list[str]) -> None:
        if not 3 <= len(fields) <= 5:
            raise RuleError(
                f"expected `{left_side} ||| source ||| target ||| features`. Name a text grammar."
            )
        left, source, target, features, alignment, *_ = *fields, "", ""
        if left.rstrip() == left_side:
            rules.add(line, source, target, alignment, *parse_features(features))
        elif left.strip() == left_side:
            raise RuleError(
                "a leading blank marks a coarse-to-fine level, which is not supported. Remove it."
            )
        elif read_glue:
            rule = " ||| ".join(" ".join(tokens_of(field)) for field in fields[:3])
            read_glue(rule, parse_features(features))
        else:
            raise label_error(left.strip())

    read_rules(path, read)
    return rules
