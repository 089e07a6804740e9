"""A tree's constituents, and where they fall among another tokeniser's tokens.

A parser seldom splits a sentence as the model does. Both spell the same characters, though, so a
span is carried over by its character offsets, and dropped if an end falls inside a token.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from chiasm.errors import ChiasmError
from chiasm.text.span import Span

_ESCAPES = {"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"}
_ESCAPES |= {r"\/": "/", r"\*": "*"}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
# Treebanks write a double quote as two single ones.
_QUOTES = str.maketrans(dict.fromkeys("`‘’", "'") | dict.fromkeys('"“”„«»', "''"))
_QUOTED_CHARACTERS = 20


@dataclass(frozen=True)
class Tree:
    """A sentence's words and constituents.

    Without words it stands for a sentence that has no parse.
    """

    words: tuple[str, ...] = ()
    spans: frozenset[Span] = frozenset()
    origin: str = ""  # for messages
    #: Runs of words that the text writes as one, such as `zum` for `zu dem`.
    contractions: tuple[tuple[Span, str], ...] = ()


def _folded(word: str) -> str:
    """Normalise a word for comparison.

    Every step maps single characters, so the result does not depend on where words are cut.
    """
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", word).casefold())
    return "".join(folded.translate(_QUOTES).split())


def _unescaped(word: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], _folded(word))


def _contracted(tree: Tree) -> Tree:
    words, inner = list(tree.words), set[int]()
    for (start, end), written in tree.contractions:
        words[start:end] = [written] + [""] * (end - start - 1)
        inner.update(range(start + 1, end))
    return Tree(tuple(words), frozenset(span for span in tree.spans if inner.isdisjoint(span)))


def _readings(tree: Tree) -> Iterator[tuple[Tree, Callable[[str], str]]]:
    for reading in (_contracted(tree), tree) if tree.contractions else (tree,):
        yield reading, _unescaped
        yield reading, _folded


def _carried_over(spans: frozenset[Span], words: list[str], tokens: list[str]) -> set[Span]:
    offsets = list(accumulate(map(len, words), initial=0))
    bounds = list(accumulate(map(len, tokens), initial=0))
    starts = {bounds[place]: place for place, token in enumerate(tokens) if token}
    ends = {bounds[place]: place for place, token in enumerate(tokens, 1) if token}
    placed = ((starts.get(offsets[start]), ends.get(offsets[end])) for start, end in spans)
    return {(i, j) for i, j in placed if i is not None and j is not None and i < j}


def _mismatch(tree: Tree, tokens: Sequence[str], line: int) -> ChiasmError:
    sides = _contracted(tree).words, tokens
    texts = ["".join(map(_unescaped, words)) for words in sides]
    shared = sum(takewhile(bool, map(str.__eq__, *texts)))

    def rest(words: Sequence[str]) -> str:
        ends = accumulate(len(_unescaped(word)) for word in words)
        text = " ".join(word for word, end in zip(words, ends, strict=True) if end > shared)
        cut = text[:_QUOTED_CHARACTERS] + "…" * (len(text) > _QUOTED_CHARACTERS)
        return f"“{cut}”" if text else "nothing more"

    return ChiasmError(
        f"{tree.origin}: the tree does not match line {line} of the text. It has {rest(sides[0])} "
        f"where the sentence has {rest(sides[1])}. Give one tree for each sentence, in order."
    )


def constituents(tree: Tree, tokens: Sequence[str], line: int) -> set[Span]:
    """Return the spans of `tokens` that are constituents.

    `line` is the sentence's, for messages.
    """
    if not tree.words:
        return set()
    for reading, spell in _readings(tree):
        words, ours = list(map(spell, reading.words)), list(map(spell, tokens))
        if "".join(words) == "".join(ours):
            return _carried_over(reading.spans, words, ours)
    raise _mismatch(tree, tokens, line)
