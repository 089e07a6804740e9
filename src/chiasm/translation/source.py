"""From lines of text to a decoder's input."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from chiasm.formats.escapes import as_known
from chiasm.model.model import Model
from chiasm.runtime.arrays import starts_of
from chiasm.runtime.errors import ChiasmError
from chiasm.search.batch import Batch
from chiasm.text.corpus import Sentences
from chiasm.text.language import Prepared
from chiasm.text.trees.parsers import Parser
from chiasm.text.trees.tree import Span, Tree, constituents
from chiasm.text.unknown_words import reread, scripts_of
from chiasm.text.vocabulary import Vocabulary
from chiasm.translation.constituents import span_values

#: In tokens.
LONGEST_SENTENCE = 5000


class ExtendedVocabulary:
    """Gives ids past the end of a vocabulary to the words that it lacks."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._added: dict[str, int] = {}

    def ids(self, words: Sequence[str]) -> list[int]:
        known, added, size = self._vocabulary.id, self._added, len(self._vocabulary)
        return [known(word) or added.setdefault(word, size + len(added)) for word in words]


def prepare(model: Model, line: str, number: int) -> Prepared:
    if not isinstance(line, str):
        raise ChiasmError(f"Line {number} is a {type(line).__name__}. Give text as a string.")
    sentence = model.source.language.prepare(line)
    if len(sentence.tokens) > LONGEST_SENTENCE:
        raise ChiasmError(
            f"Line {number} has {len(sentence.tokens):,} words, and the limit is "
            f"{LONGEST_SENTENCE:,}. Put each sentence on a line of its own."
        )
    return reread(sentence, model.source.vocabulary) if model.rereads_unknown else sentence


def parse(model: Model, lines: Sequence[str], parser: Parser, first_line: int = 1) -> list[Tree]:
    numbered = enumerate(lines, first_line)
    return parser.parse([prepare(model, line, number).surfaces for number, line in numbered])


def parse_whole(model: Model, lines: Sequence[str], parser: Parser) -> list[Tree]:
    trees = parse(model, lines, parser)
    parser.finish()
    return trees


def constituents_of(
    sentences: Sequence[Prepared], trees: Sequence[Tree], first_line: int = 1
) -> list[set[Span]]:
    pairs = enumerate(zip(sentences, trees, strict=True), first_line)
    return [constituents(tree, sentence.surfaces, number) for number, (sentence, tree) in pairs]


def make_batch(
    model: Model,
    sentences: Sequence[Prepared],
    targets: ExtendedVocabulary,
    spans: Sequence[Collection[Span]] = (),
) -> Batch:
    """`spans` are each sentence's constituents, if it has been parsed."""
    tokens = [token for sentence in sentences for token in sentence.tokens]
    starts = starts_of([len(sentence.tokens) for sentence in sentences])
    escapes = model.accepts_escapes
    sources = model.source.vocabulary.ids(as_known(tokens, model.source.vocabulary, escapes))
    copies = targets.ids(as_known(tokens, model.target.vocabulary, escapes))
    foreign = set(model.foreign_scripts)
    kept = np.array([not foreign or foreign.isdisjoint(scripts_of(t)) for t in tokens], np.bool_)
    return Batch(
        sources=Sentences(words=sources, starts=starts),
        copies=Sentences(words=np.array(copies, np.int32)[kept], starts=starts_of(kept)),
        span_values=span_values(model, starts, spans),
    )


def runs_of_lines(sizes: Sequence[int], budget: int) -> Iterator[range]:
    """Consecutive lines whose sizes add up to about `budget`."""
    first = total = 0
    for line, size in enumerate(sizes, 1):
        total += size + 1
        if total >= budget or line == len(sizes):
            yield range(first, line)
            first, total = line, 0
