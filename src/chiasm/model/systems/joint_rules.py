"""The joint model as a grammar: θ, marginalised to conditional tables (Marcu and Wong 2002)."""

from itertools import product

import numpy as np

from chiasm.alignment.joint.candidates import MAX_WORDS
from chiasm.alignment.joint.model import PairCounts
from chiasm.alignment.joint.training import JointModel, train_joint
from chiasm.execution.workers import Workers
from chiasm.grammar.build import build_trie
from chiasm.grammar.table import RULE, RuleColumns, RuleTable
from chiasm.kernels.arrays import Int64s
from chiasm.model.model import Examples
from chiasm.model.systems.system import RuleSettings
from chiasm.search.features import SearchGrammar
from chiasm.text.corpus import Links
from chiasm.text.packed_corpus import PackedSentences

FEATURES = ("p_source_given_target", "p_target_given_source", "log_support")
#: A pair with a lower count is dropped, unless it is the best that a single word has.
_MIN_COUNT = 0.1


def _kept_pairs(theta: PairCounts, source_lengths: Int64s, per_source: int | None) -> Int64s:
    order = np.lexsort((-theta.counts, theta.sources))
    sources = theta.sources[order]
    ranks = np.arange(len(order)) - np.searchsorted(sources, sources)
    is_last_resort = (ranks == 0) & (source_lengths[sources] == 1)
    is_likely = (ranks < (per_source or len(order))) & (theta.counts[order] >= _MIN_COUNT)
    return order[is_likely | is_last_resort]


def rule_table(model: JointModel, per_source: int | None) -> RuleTable:
    """Return the phrase pairs as rules. The model links no words inside one, so all are linked."""
    theta, (_, source_sides, target_sides) = model.theta, model.candidates
    kept = _kept_pairs(theta, source_sides.lengths(), per_source)
    used_sources, source_rows = np.unique(theta.sources[kept], return_inverse=True)
    nodes, node_of = build_trie(source_sides.select(used_sources), np.bincount(source_rows))
    kept = kept[np.argsort(node_of[source_rows], kind="stable")]
    sources, targets, counts, examples = (column[kept] for column in theta)

    rules = np.empty(len(kept), RULE)
    used_targets, rules["target"] = np.unique(targets, return_inverse=True)
    heights, widths = source_sides.lengths()[sources], target_sides.lengths()[targets]
    rules["links"] = (heights - 1) * MAX_WORDS + widths - 1
    rules["count"], rules["example"] = counts, examples
    shapes = product(range(1, MAX_WORDS + 1), repeat=2)
    features = [
        counts / np.bincount(theta.targets, theta.counts)[targets],
        counts / np.bincount(theta.sources, theta.counts)[sources],
        counts / (counts + 1),
    ]
    return RuleTable(
        nodes=nodes,
        rules=RuleColumns.of(rules),
        targets=PackedSentences.plain(target_sides.select(used_targets)),
        links=Links.from_lists(product(range(height), range(width)) for height, width in shapes),
        features=np.log(np.stack(features, axis=1)).astype(np.float32).ravel(),
        feature_count=len(FEATURES),
    )


def joint_grammar(examples: Examples, settings: RuleSettings, workers: Workers) -> SearchGrammar:
    model = train_joint(
        examples.source,
        examples.target,
        examples.links,
        settings.joint,
        settings.seed,
        workers.threads,
    )
    table = rule_table(model, settings.grammar.max_rules_per_source)
    return SearchGrammar(table, FEATURES, MAX_WORDS)
