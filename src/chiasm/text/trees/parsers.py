"""Where trees come from: a file of either format, or a spaCy pipeline."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from chiasm.errors import ChiasmError
from chiasm.extras import install_advice
from chiasm.text.reading import read_lines
from chiasm.text.trees.brackets import read_brackets
from chiasm.text.trees.conllu import read_conllu
from chiasm.text.trees.dependencies import NO_HEAD, subtree_spans
from chiasm.text.trees.tree import Tree, constituents

SPACY_PREFIX = "spacy:"

# spaCy's memory grows with the words of a batch.
_SPACY_BATCH = 64


class SyntaxParser(Protocol):
    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        """Return a tree for each of the text's next sentences, which are given as tokens."""

    def finish(self) -> None:
        """Tell the parser that the text has ended."""


def read_trees(lines: Sequence[str], name: str) -> list[Tree]:
    first = next((line.lstrip() for line in lines if line.strip()), "(")
    return (read_brackets if first.startswith("(") else read_conllu)(lines, name)


def read_one_tree(text: object, name: str) -> Tree:
    """Read one tree from text. `None` or an empty string is no parse."""
    if not isinstance(text, str | None):
        raise ChiasmError(f"{name} is a {type(text).__name__}. Give a string of brackets.")
    trees = [tree for tree in read_trees((text or "").split("\n"), name) if tree.words]
    if len(trees) > 1:
        raise ChiasmError(f"{name} holds {len(trees)} trees. Put one pair of brackets round them.")
    return trees[0] if trees else Tree()


class TreeFile:
    """Hands out a file's trees in order. An empty sentence needs none.

    Each is checked at once, so that a missing tree is named where it is missing, not at the end.
    """

    def __init__(self, path: Path, encoding: str = "utf-8") -> None:
        self._path, self._lines = path, 0
        self._trees = deque(read_trees(read_lines(path, encoding), str(path)))

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        return [self._next(tokens) for tokens in sentences]

    def _next(self, tokens: Sequence[str]) -> Tree:
        self._lines += 1
        if not tokens and (not self._trees or self._trees[0].words):
            return Tree()
        if not self._trees:
            raise ChiasmError(
                f"{self._path} has no tree left for line {self._lines} of the text. Give one tree "
                "for each sentence, or () for one that has no parse."
            )
        constituents(self._trees[0], tokens, self._lines)
        return self._trees.popleft()

    def finish(self) -> None:
        for tree in self._trees:
            if tree.words:
                raise ChiasmError(
                    f"{tree.origin}: the text ends at line {self._lines}, before this tree. "
                    "Give one tree for each sentence."
                )


class SpacyPipeline:
    """Parses the tokens as they are, without spaCy's own tokeniser."""

    def __init__(self, name: str) -> None:
        self._origin = SPACY_PREFIX + name
        try:
            import spacy
        except ImportError:
            raise ChiasmError(
                f"--trees {self._origin} needs spaCy. {install_advice('spacy')}"
            ) from None
        try:
            self._pipeline = spacy.load(name, exclude=["ner", "lemmatizer"])
        except (ImportError, OSError, ValueError) as error:
            raise ChiasmError(
                f"spaCy cannot load the pipeline “{name}”: {' '.join(str(error).split())} "
                f"Install it with: python -m spacy download {name or 'NAME'}"
            ) from None

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        from spacy.tokens import Doc

        documents = (Doc(self._pipeline.vocab, words=list(tokens)) for tokens in sentences)
        trees = []
        for document in self._pipeline.pipe(documents, batch_size=_SPACY_BATCH):
            if not document.has_annotation("DEP"):
                raise ChiasmError(f"{self._origin} has no parser. Choose a pipeline that has one.")
            heads = [NO_HEAD if word.head.i == word.i else word.head.i for word in document]
            words = tuple(word.text for word in document)
            trees.append(Tree(words, subtree_spans(heads, self._origin), self._origin))
        return trees

    def finish(self) -> None:
        """Do nothing, since a pipeline has no trees left over."""


def open_parser(option: str, encoding: str = "utf-8") -> SyntaxParser:
    """Open the parser that the value of `--trees` names."""
    if option.startswith(SPACY_PREFIX):
        return SpacyPipeline(option.removeprefix(SPACY_PREFIX))
    return TreeFile(Path(option), encoding)
