"""From a line of text to the segment that the decoder reads, and to its parse."""

from collections.abc import Container, Sequence
from dataclasses import replace

from chiasm.errors import ChiasmError
from chiasm.model.model import Model
from chiasm.model.parts.endings import ENDINGS
from chiasm.text.form.endings import body_length
from chiasm.text.language import Prepared
from chiasm.text.markup.masking import read_apart
from chiasm.text.trees.parsers import SyntaxParser
from chiasm.text.trees.tree import Tree, constituents
from chiasm.text.unknown_words import reread
from chiasm.translation.decoding.segment import NO_CONSTRAINTS, Constraints, Segment, segment_of

#: In tokens.
LONGEST_SENTENCE = 5000


def check_length(sentence: Prepared, place: str) -> None:
    if len(sentence.tokens) > LONGEST_SENTENCE:
        raise ChiasmError(
            f"{place} has {len(sentence.tokens):,} words, and the limit is "
            f"{LONGEST_SENTENCE:,}. Put each sentence on a line of its own."
        )


def prepare(
    model: Model,
    line: str,
    number: int,
    constraints: Constraints = NO_CONSTRAINTS,
    known: Container[str] | None = None,
) -> Segment:
    """Read a line. `known` has the words that can be translated, if more than the model's."""
    if not isinstance(line, str):
        raise ChiasmError(f"Line {number} is a {type(line).__name__}. Give text as a string.")
    language = model.source.language
    text, markup = read_apart(language, line, constraints.patterns)
    sentence = language.prepare(text)
    check_length(sentence, f"Line {number}")
    sentence, terms = constraints.terms.mark(sentence) if constraints.terms else (sentence, [])
    if model.rereads_unknown:
        sentence = reread(sentence, known or model.source.vocabulary)
    segment = segment_of(sentence, markup, terms)
    if (endings := ENDINGS.of(model)) is None:
        return replace(segment, line=line)
    count = len(segment.tokens) - body_length(segment.tokens)
    return replace(segment, line=line, final_count=count, ending=endings.for_source(segment.tokens))


def _unspaced(sentence: Prepared) -> list[str]:
    """Return the words without the spaces that a term may hold, as no word of a tree has any."""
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


def with_constituents(sentence: Segment, tree: Tree, number: int) -> Segment:
    """Return the sentence of this line with the spans of its parse, less any final marks."""
    spans, length = constituents(tree, _unspaced(sentence), number), len(sentence.body)
    searched = frozenset((start, min(end, length)) for start, end in spans if start < length)
    return replace(sentence, constituents=searched)
