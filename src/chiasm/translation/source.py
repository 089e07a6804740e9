"""From lines of text to a decoder's input."""

from collections.abc import Collection, Iterator, Sequence

from chiasm.errors import ChiasmError
from chiasm.kernels.arrays import starts_of
from chiasm.model.model import Model
from chiasm.search.batch import Batch
from chiasm.text.corpus import UNKNOWN_WORD, Sentences
from chiasm.text.glossary import TERM
from chiasm.text.language import Prepared
from chiasm.text.markup.masking import mode_of, take_apart
from chiasm.text.trees.parsers import SyntaxParser
from chiasm.text.trees.tree import Span, Tree, constituents
from chiasm.text.unknown_words import reread, scripts_of
from chiasm.text.vocabulary import Vocabulary
from chiasm.toolkits.escapes import as_known
from chiasm.translation.constituents import span_values
from chiasm.translation.segment import NO_CONSTRAINTS, Constraints, Segment, segment_of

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


def check_length(sentence: Prepared, place: str) -> None:
    if len(sentence.tokens) > LONGEST_SENTENCE:
        raise ChiasmError(
            f"{place} has {len(sentence.tokens):,} words, and the limit is "
            f"{LONGEST_SENTENCE:,}. Put each sentence on a line of its own."
        )


def prepare(
    model: Model, line: str, number: int, constraints: Constraints = NO_CONSTRAINTS
) -> Segment:
    if not isinstance(line, str):
        raise ChiasmError(f"Line {number} is a {type(line).__name__}. Give text as a string.")
    language = model.source.language
    text, markup = take_apart(line, mode_of(language), constraints.patterns)
    sentence = language.prepare(text)
    check_length(sentence, f"Line {number}")
    sentence, terms = constraints.terms.mark(sentence) if constraints.terms else (sentence, [])
    if model.rereads_unknown:
        sentence = reread(sentence, model.source.vocabulary)
    return segment_of(sentence, markup, terms)


def _unspaced(sentence: Prepared) -> list[str]:
    """A term or a placeholder may hold spaces, which no word of a tree does."""
    return [word.replace(" ", "") or word for word in sentence.surfaces]


def parse(
    model: Model, lines: Sequence[str], parser: SyntaxParser, first_line: int = 1
) -> list[Tree]:
    numbered = enumerate(lines, first_line)
    return parser.parse([_unspaced(prepare(model, line, number)) for number, line in numbered])


def parse_whole(model: Model, lines: Sequence[str], parser: SyntaxParser) -> list[Tree]:
    trees = parse(model, lines, parser)
    parser.finish()
    return trees


def constituents_of(
    sentences: Sequence[Prepared], trees: Sequence[Tree], first_line: int = 1
) -> list[set[Span]]:
    pairs = enumerate(zip(sentences, trees, strict=True), first_line)
    return [constituents(tree, _unspaced(sentence), number) for number, (sentence, tree) in pairs]


def _forced(model: Model, sentence: Segment) -> list[tuple[int, list[str]]]:
    """The tokens to which no rule may apply, each with the target words that stand for it."""
    if model.components.fertility is None:
        return [(place, term.tokens) for place, term in sentence.terms.items()]
    # IBM Model 4 copies a single word, and may merge it with a like neighbour: so none is alike.
    return [(place, [f"{TERM} {place}"]) for place in (*sentence.terms, *sentence.placeholders)]


def make_batch(
    model: Model,
    sentences: Sequence[Segment],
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
    rows = [
        [copy] if not foreign or foreign.isdisjoint(scripts_of(token)) else []
        for token, copy in zip(tokens, copies, strict=True)
    ]
    for first, sentence in zip(starts.tolist(), sentences, strict=False):
        for place, words in _forced(model, sentence):
            sources[first + place], rows[first + place] = UNKNOWN_WORD, targets.ids(words)
    return Batch(
        sources=Sentences(words=sources, starts=starts),
        copies=Sentences.from_lists(rows),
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
