"""Dependency trees in CoNLL-U, the format of Universal Dependencies.

A sentence is a run of lines with ten columns, of which ID, FORM and HEAD matter here. An ID such as
`3-4` gives the written form of several words, and one such as `3.1` is not in the text.
"""

import re
from collections.abc import Iterable
from itertools import groupby

from chiasm.errors import ChiasmError
from chiasm.text.span import Span
from chiasm.text.trees.dependencies import subtree_spans
from chiasm.text.trees.tree import Tree

_COLUMNS = 10
_ID, _FORM, _HEAD = 0, 1, 6
_NUMBER = re.compile("[0-9]{1,9}")
_RANGE = re.compile("([0-9]{1,9})-([0-9]{1,9})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")


def _columns(line: str, origin: str) -> list[str]:
    columns = line.split("\t")
    if len(columns) != _COLUMNS:
        raise ChiasmError(
            f"{origin}: CoNLL-U has {_COLUMNS} columns with tabs between them, and this line has "
            f"{len(columns)}. Give CoNLL-U, or trees in brackets."
        )
    return columns


def _head(text: str, word_count: int, origin: str) -> int:
    if not _NUMBER.fullmatch(text) or int(text) > word_count:
        raise ChiasmError(
            f"{origin}: the head is “{text:.20}”. Give the ID of a word of this sentence, from 1 "
            f"to {word_count}, or 0 for the root."
        )
    return int(text) - 1


def _sentence(rows: list[tuple[str, str]]) -> Tree:
    """Build a tree from lines with their origins.

    A sentence none of whose words has a head has no parse.
    """
    words: list[str] = []
    heads: list[tuple[str, str]] = []
    contractions: list[tuple[Span, str]] = []
    contracted = 0  # the end of the last contraction
    for origin, line in rows:
        columns, place = _columns(line, origin), len(words)
        run = _RANGE.fullmatch(columns[_ID])
        if columns[_ID] == str(place + 1):
            words.append(columns[_FORM])
            heads.append((columns[_HEAD], origin))
        elif run and contracted < place + 1 == int(run[1]) <= int(run[2]):
            contracted = int(run[2])
            contractions.append(((place, contracted), columns[_FORM]))
        elif not _EMPTY_NODE.fullmatch(columns[_ID]):
            raise ChiasmError(
                f"{origin}: the ID is “{columns[_ID]:.20}” where {place + 1} is due. Number each "
                "sentence's words from 1, and put an empty line between sentences."
            )
    start = rows[0][0]
    if contracted > len(words):
        raise ChiasmError(
            f"{start}: the sentence that starts here has {len(words)} words, but a multiword token "
            f"reaches to word {contracted}. Add the missing words."
        )
    if all(text == "_" for text, _ in heads):
        return Tree(tuple(words), frozenset(), start, tuple(contractions))
    spans = subtree_spans([_head(text, len(words), origin) for text, origin in heads], start)
    return Tree(tuple(words), spans, start, tuple(contractions))


def read_conllu(lines: Iterable[str], name: str) -> list[Tree]:
    rows = (
        (f"{name}, line {number}", line)
        for number, line in enumerate(lines, 1)
        if not line.startswith("#")
    )
    runs = groupby(rows, key=lambda row: bool(row[1].strip()))
    return [_sentence(list(run)) for is_sentence, run in runs if is_sentence]
