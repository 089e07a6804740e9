"""A decoder's input: sentences, with the rules and span features made for them alone."""

import numpy as np

from chiasm.grammar.table import NO_RULES, ROOT, RuleTable, child
from chiasm.kernels.arrays import Float32s, Int32s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.packed import value_at
from chiasm.kernels.struct import Struct
from chiasm.search.features import ScoredGrammar, Scorer
from chiasm.search.link_features import LinkValues
from chiasm.search.reordering import ORIENTATIONS
from chiasm.text.corpus import Sentences
from chiasm.text.packed_corpus import sentence_at

# A rule is named by its grammar's place in `Scorer.grammars` and its row there, or else by:
#: the rule made for one source word; its row is the word's place in `Batch.sources.words`;
COPY = -1
#: no rule at all: an edge that only puts its tails side by side.
NO_GRAMMAR = -2


class Batch(Struct):
    """Spans are numbered by `span_index`."""

    sources: Sentences
    #: For each source word, the target words that stand for it when no grammar has a rule for it.
    #: Their ids may lie beyond the target vocabulary.
    copies: Sentences
    #: The value of each span feature for each span. Every rule applied to the span gets it.
    span_values: Float32s = np.empty(0, np.float32)
    #: The rules made for single sentences. Each source side opens with its sentence's number, so
    #: that no other sentence can reach it.
    rules: RuleTable = NO_RULES
    #: For each source word, if the model has link features.
    link_values: LinkValues = LinkValues.blank(0)


EMPTY_BATCH = Batch(sources=Sentences.from_lists([]), copies=Sentences.from_lists([]))


@kernel(inline=True)
def span_index(scorer: Scorer, first_word: int, length: int) -> int:
    """`first_word` counts from the start of the batch."""
    return first_word * scorer.max_span + length - 1


@kernel(inline=True)
def span_values(scorer: Scorer, batch: Batch, first_word: int, length: int) -> Float32s:
    count = len(scorer.span_columns)
    first = span_index(scorer, first_word, length) * count
    return batch.span_values[first : first + count]


@kernel
def span_bonus(scorer: Scorer, batch: Batch, first_word: int, length: int) -> float:
    """The weighted span features."""
    values, bonus = span_values(scorer, batch, first_word, length), 0.0
    for column in range(len(values)):
        bonus += scorer.weights[scorer.span_columns[column]] * values[column]
    return bonus


@kernel(inline=True)
def root_of(scorer: Scorer, grammar: int, sentence: int) -> int:
    """Return the trie node at which a sentence's rules start, or `NO_NODE` if it has none."""
    rules = scorer.grammars[grammar]
    return child(rules.table, ROOT, sentence) if rules.is_per_sentence else ROOT


@kernel(inline=True)
def orientation_log_prob(scorer: Scorer, grammar: int, rule: int, column: int) -> float:
    """0 for a rule that has no orientations."""
    if grammar < 0 or len(scorer.grammars[grammar].orientations) == 0:
        return 0.0
    return scorer.grammars[grammar].orientations[rule * ORIENTATIONS + column]


@kernel(inline=True)
def row(sentences: Sentences, index: int) -> Int32s:
    return sentences.words[sentences.starts[index] : sentences.starts[index + 1]]


@kernel(inline=True)
def rule_target(scorer: Scorer, grammar: ScoredGrammar, rule: int) -> Int32s:
    """Return the target side of a grammar's rule. The next call may overwrite it."""
    table = grammar.table
    return sentence_at(table.targets, value_at(table.rules.target, rule), scorer.side_buffer)


@kernel
def target_side(scorer: Scorer, batch: Batch, grammar: int, rule: int) -> Int32s:
    """The next call may overwrite the result."""
    if grammar == NO_GRAMMAR:
        return batch.copies.words[0:0]
    if grammar == COPY:
        return row(batch.copies, rule)
    return rule_target(scorer, scorer.grammars[grammar], rule)
