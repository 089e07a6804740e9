"""Trees in the brackets of the Penn Treebank: `(S (NP (DT the) (NN dog)) (VBZ barks))`.

What follows an opening bracket is a label, unless it is another bracket. Every pair of brackets
that holds a word is a constituent.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from chiasm.errors import ChiasmError
from chiasm.text.span import Span
from chiasm.text.trees.tree import Tree

MAX_DEPTH = 10_000

_ITEM = re.compile(r"[()]|[^()\s]+", re.ASCII)
#: The label of a trace or another element that is not in the text.
_EMPTY_ELEMENT = "-NONE-"


@dataclass
class _OpenBracket:
    start: int
    label: str | None = None  # until the next item is read


class _TreeBuilder:
    def __init__(self, origin: str) -> None:
        self.origin = origin
        self._words: list[str] = []
        self._spans: set[Span] = set()
        self._open = [_OpenBracket(0)]

    def add(self, item: str) -> Tree | None:
        """Add a bracket or a word, and return the tree if this item ends it."""
        bracket = self._open[-1]
        if item == "(":
            bracket.label = bracket.label or ""
            self._open.append(_OpenBracket(len(self._words)))
            if len(self._open) > MAX_DEPTH:
                raise ChiasmError(
                    f"{self.origin}: the tree is more than {MAX_DEPTH:,} brackets deep. "
                    "Look for closing brackets that are missing."
                )
        elif item == ")":
            if self._open.pop().start < len(self._words):
                self._spans.add((bracket.start, len(self._words)))
        elif bracket.label is None:
            bracket.label = item
        elif bracket.label != _EMPTY_ELEMENT:
            self._words.append(item)
        if self._open:
            return None
        return Tree(tuple(self._words), frozenset(self._spans), self.origin)


def read_brackets(lines: Iterable[str], name: str) -> list[Tree]:
    """Read bracketed trees.

    `()` is no parse. So is an empty line, unless trees are spread over several lines.
    """
    trees: list[Tree] = []
    empty_lines: set[int] = set()  # places in `trees`
    builder, is_spread = None, False
    for number, line in enumerate(lines, 1):
        origin, items = f"{name}, line {number}", _ITEM.findall(line)
        is_spread |= builder is not None
        if not items and builder is None:
            empty_lines.add(len(trees))
            trees.append(Tree(origin=origin))
        for item in items:
            if builder is None and item != "(":
                raise ChiasmError(
                    f"{origin}: “{item:.20}” stands outside any tree. Check that the brackets "
                    "pair up, and write those of the text as -LRB- and -RRB-."
                )
            if builder is None:
                builder = _TreeBuilder(origin)
            elif tree := builder.add(item):
                trees.append(tree)
                builder = None
    if builder is not None:
        raise ChiasmError(
            f"{builder.origin}: the tree that starts here is never closed. Add the missing “)”, "
            "and write the brackets of the text as -LRB- and -RRB-."
        )
    return [tree for place, tree in enumerate(trees) if not (is_spread and place in empty_lines)]
