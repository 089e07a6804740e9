"""How much of a text a model has words and rules for."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from chiasm.grammar.table import NO_NODE, ROOT, RuleTable, child
from chiasm.kernels.arrays import Bools
from chiasm.kernels.kernel import kernel
from chiasm.model.model import Model
from chiasm.model.parts.endings import searched_tokens
from chiasm.text.corpus import UNKNOWN_WORD, Sentences
from chiasm.text.display import counted, visible
from chiasm.text.markup.masking import prepare_masked
from chiasm.toolkits.escapes import as_known

LONGEST_NGRAM = 4
_WORDS_SHOWN = 15


@dataclass(frozen=True)
class Fraction:
    part: int
    whole: int

    @property
    def percent(self) -> str:
        return f"{self.part / self.whole:.1%}" if self.whole else "-"

    def __str__(self) -> str:
        return f"{self.percent:>6}  {self.part:,} of {self.whole:,}"


@dataclass(frozen=True)
class Coverage:
    lines: int
    known_tokens: Fraction
    known_types: Fraction
    #: Words that are a rule's whole source side. Others are copied unless a longer rule has them.
    ruled_tokens: Fraction
    ruled_types: Fraction
    #: By length from 2: the running n-grams that are a rule's whole source side.
    ngrams: dict[int, Fraction]
    #: Words that the vocabulary lacks, with their counts, the most frequent first.
    unknown: list[tuple[str, int]]


@kernel
def _mark_source_sides(table: RuleTable, text: Sentences, matched: Bools) -> None:
    """`matched` has a row per word, and a column for each length of an n-gram that starts there."""
    for sentence in range(len(text.starts) - 1):
        end = text.starts[sentence + 1]
        for start in range(text.starts[sentence], end):
            node = ROOT
            for offset in range(min(LONGEST_NGRAM, end - start)):
                node = child(table, node, text.words[start + offset])
                if node == NO_NODE:
                    break
                if table.nodes[node].first_rule < table.nodes[node + 1].first_rule:
                    matched[start * LONGEST_NGRAM + offset] = True


def measure_coverage(model: Model, lines: Iterable[str]) -> Coverage:
    language, vocabulary = model.source.language, model.source.vocabulary
    sentences = [
        as_known(prepare_masked(language, line).tokens, vocabulary, model.accepts_escapes)
        for line in lines
    ]
    sentences = [searched_tokens(model, tokens) for tokens in sentences]
    tokens = [token for sentence in sentences for token in sentence]
    text = Sentences.from_lists(vocabulary.ids(sentence).tolist() for sentence in sentences)
    matched = np.zeros((len(tokens), LONGEST_NGRAM), np.bool_)
    for grammar in model.components.grammars:
        _mark_source_sides(grammar.table, text, matched.reshape(-1))
    types = len(set(tokens))

    def words(covered: Bools) -> tuple[Fraction, Fraction]:
        ids = text.words[covered]
        return Fraction(len(ids), len(tokens)), Fraction(len(np.unique(ids)), types)

    def ngrams(n: int) -> Fraction:
        running = np.maximum(text.lengths() - n + 1, 0).sum()
        return Fraction(int(matched[:, n - 1].sum()), int(running))

    known = text.words != UNKNOWN_WORD
    unknown = Counter(language.plain(tokens[place]) for place in np.flatnonzero(~known))
    return Coverage(
        len(sentences),
        *words(known),
        *words(matched[:, 0] & known),
        ngrams={n: ngrams(n) for n in range(2, LONGEST_NGRAM + 1)},
        unknown=unknown.most_common(),
    )


def coverage_lines(coverage: Coverage) -> Iterator[str]:
    rows: list[tuple[str, object]] = [
        ("Text", counted(coverage.lines, "line")),
        ("In the vocabulary", f"{coverage.known_tokens} tokens"),
        ("", f"{coverage.known_types} types"),
        ("With a rule of their own", f"{coverage.ruled_tokens} tokens"),
        ("", f"{coverage.ruled_types} types"),
    ]
    for place, (n, fraction) in enumerate(coverage.ngrams.items()):
        rows.append(("" if place else "A rule's source side", f"{fraction} {n}-grams"))
    unknown = [f"{count:6,}  {visible(word)}" for word, count in coverage.unknown[:_WORDS_SHOWN]]
    for place, entry in enumerate(unknown or ["none"]):
        rows.append(("" if place else "Commonest unknown words", entry))
    width = max(len(label) for label, _ in rows)
    return (f"{label:<{width}}  {value}" for label, value in rows)


def coverage_by_sentence(model: Model, lines: Iterable[str]) -> Iterator[str]:
    """Yield a table with a row for each line: its tokens, and the shares that are covered."""
    yield "  Line  Tokens  In the vocabulary  With a rule  Text"
    for number, line in enumerate(lines, 1):
        own = measure_coverage(model, [line])
        known, ruled = own.known_tokens, own.ruled_tokens
        counts = f"{number:6}  {known.whole:6}  {known.percent:>17}  {ruled.percent:>11}"
        unknown = " ".join(word for word, _ in own.unknown)
        text = " ".join(line.split()) + (f"  [unknown: {unknown}]" if unknown else "")
        yield f"{counts}  {visible(text)}".rstrip()
