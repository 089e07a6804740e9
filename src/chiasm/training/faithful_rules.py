"""Dropping the rules that would change a number or a placeholder, or leave a mark unpaired."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from chiasm.grammar.selection import nodes_of_rules, select_rules, source_sums, target_sums
from chiasm.grammar.table import RuleTable
from chiasm.kernels.arrays import Bools, Int64s
from chiasm.model.systems.system import LearnedGrammar
from chiasm.text.form.verbatim import changes_numbers, mark_signature, number_signature
from chiasm.text.vocabulary import Vocabulary
from chiasm.training.corpus import Corpus, Pairs

_CAUSE = "changes a number, a placeholder or paired marks"
#: A word may become digits, as `October` does, by a rule with this share of its count.
_LEAST_SHARE = 0.4
_FEWEST_USES = 2


@dataclass(frozen=True)
class Signatures:
    """By word id, for the source and the target. See `text/form/verbatim.py`."""

    marks: tuple[Int64s, Int64s]
    numbers: tuple[Int64s, Int64s]
    changes_numbers: Int64s  # of the source


def signatures_of(corpus: Corpus, pairs: Pairs, is_wanted: bool) -> Signatures | None:
    """Return the words' signatures, or None for text whose tokens are the user's own."""
    if not is_wanted or corpus.source.language.conventions is None:
        return None

    def values(function: Callable[[str], int], vocabulary: Vocabulary) -> Int64s:
        return np.fromiter(map(function, vocabulary.words()), np.int64)

    source, target = pairs.source_vocabulary, pairs.target_vocabulary
    return Signatures(
        (values(mark_signature, source), values(mark_signature, target)),
        (values(number_signature, source), values(number_signature, target)),
        values(changes_numbers, source),
    )


def _is_faithful(table: RuleTable, signatures: Signatures) -> Bools:
    ours, theirs = (
        source_sums(table, signatures.numbers[0]),
        target_sums(table, signatures.numbers[1]),
    )
    nodes, counts = nodes_of_rules(table), table.rules["count"]
    is_usual = counts >= np.maximum(_FEWEST_USES, _LEAST_SHARE * np.bincount(nodes, counts)[nodes])
    is_usual &= source_sums(table, np.ones_like(signatures.changes_numbers)) == 1
    keeps_numbers = (ours == theirs) | ((ours == 0) & is_usual)
    keeps_numbers |= source_sums(table, signatures.changes_numbers) > 0
    ours, theirs = source_sums(table, signatures.marks[0]), target_sums(table, signatures.marks[1])
    return keeps_numbers & (ours == theirs)


def faithful_rules(rules: LearnedGrammar, signatures: Signatures) -> LearnedGrammar:
    [grammar] = rules.components.grammars
    if not len(grammar.table.rules) or (kept := _is_faithful(grammar.table, signatures)).all():
        return rules
    grammar = replace(
        grammar,
        table=select_rules(grammar.table, kept),
        orientations=grammar.orientations.reshape(len(kept), -1)[kept].ravel(),
    )
    causes = rules.pruning["by_cause"] | {_CAUSE: int((~kept).sum())}
    report = rules.pruning | {"kept": int(kept.sum()), "by_cause": causes}
    return LearnedGrammar(replace(rules.components, grammars=(grammar,)), report)
