"""Marcu and Wong (2002): the joint phrase model against IBM Model 4, and against later systems."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from chiasm.execution.workers import Workers
from chiasm.experiments import marcu_wong_report, sections
from chiasm.experiments.cost import Cost
from chiasm.experiments.dataset import Dataset
from chiasm.experiments.findings import Findings, Json
from chiasm.experiments.output_folder import output_folder
from chiasm.experiments.scoring import Matches
from chiasm.experiments.short_pairs import short_pairs, source_length
from chiasm.experiments.systems import Outcome, Systems
from chiasm.grammar.build import rule_at
from chiasm.kernels.arrays import Bools
from chiasm.model.model import Model
from chiasm.model.rules import side_text, write_rule
from chiasm.training.options import SystemName

#: French to English, trained on 100,000 Hansard pairs.
PAPER: Json = {"ibm4": {"bleu": 21.58}, "joint-em": {"bleu": 23.25}}

LONGEST_SENTENCE = 20
_LENGTH_STEP = 5
_PHRASE_PAIRS_SHOWN = 12


@dataclass(frozen=True)
class _Row:
    system: SystemName
    uses_links: bool  # so that the shared word alignment counts towards its time
    changes: dict[str, Any] = field(default_factory=dict)


_OWN_PRESET = {"preset": "best"}  # the only one of IBM 4 and the joint model; it has a trigram too
_ROWS = {
    "ibm4": _Row("ibm4", uses_links=False, changes=_OWN_PRESET),
    "joint-em": _Row("joint", False, _OWN_PRESET | {"joint_training": "em"}),
    "joint-constrained": _Row("joint", True, _OWN_PRESET | {"joint_training": "constrained"}),
    "joint-gibbs": _Row("joint", True, _OWN_PRESET | {"joint_training": "gibbs"}),
    "phrase": _Row("phrase", uses_links=True),
    "hiero": _Row("hiero", uses_links=True),
}
_JOINT = [name for name, row in _ROWS.items() if row.system == "joint"]


def run(data: Dataset, folder: Path, pairs: int | None, seeds: int, workers: Workers) -> Json:
    """Make whatever `folder` still lacks, and write the report there."""
    data = short_pairs(data, LONGEST_SENTENCE, pairs)
    with output_folder(folder) as output:
        systems = Systems(data, output, workers)
        outcomes = [
            systems.outcome(name, row.system, seeds, **row.changes) for name, row in _ROWS.items()
        ]
    findings, subsets = Findings(data, outcomes), _Subsets(data)
    rows = {
        outcome.name: findings.system(outcome.name)
        | subsets.scores(findings.matches[outcome.name])
        | {"training_seconds": _training_cost(outcome, systems.alignment_cost)}
        for outcome in outcomes
    }
    best_joint = max(_JOINT, key=lambda name: rows[name]["dev_bleu"]["mean"])
    compared = [*((name, "ibm4") for name in _JOINT), ("phrase", best_joint), ("hiero", "phrase")]
    results = {
        "experiment": "marcu-wong2002",
        "data": findings.data() | subsets.sizes() | {"longest_sentence": LONGEST_SENTENCE},
        "seeds": seeds,
        "systems": rows,
        "best_joint": best_joint,
        "alignment_seconds": systems.alignment_cost,
        "comparisons": [findings.comparison(*names) for names in compared],
        "phrase_pairs": {
            outcome.name: list(islice(_phrase_pairs(outcome.model), _PHRASE_PAIRS_SHOWN))
            for outcome in outcomes
            if outcome.name in _JOINT
        },
        "paper": PAPER,
    }
    sections.save_report(folder, results, marcu_wong_report.report(results))
    return results


class _Subsets:
    """The test sentences by length, and those that training has not seen."""

    def __init__(self, data: Dataset) -> None:
        lengths = np.array([source_length(data, line) for line in data.test.sources])
        self._by_length = {
            f"{low + 1}-{high}": (low < lengths) & (lengths <= high)
            for low, high in pairwise(range(0, LONGEST_SENTENCE + 1, _LENGTH_STEP))
        }
        trained_on = set(data.train.sources)
        self._unseen = np.array([line not in trained_on for line in data.test.sources])

    def sizes(self) -> Json:
        return {
            "test_sentences_by_length": {k: int(rows.sum()) for k, rows in self._by_length.items()},
            "test_sentences_in_training": int((~self._unseen).sum()),
        }

    def scores(self, matches: Matches) -> Json:
        def bleu(rows: Bools) -> float | None:
            return fmean(matches.bleu(rows)) if rows.any() else None

        by_length = {lengths: bleu(rows) for lengths, rows in self._by_length.items()}
        return {"bleu_by_length": by_length, "unseen_bleu": bleu(self._unseen)}


def _training_cost(outcome: Outcome, alignment: Cost) -> Cost:
    own, uses_links = outcome.model.report["cost"], _ROWS[outcome.name].uses_links
    return {clock: seconds + alignment[clock] * uses_links for clock, seconds in own.items()}


def _phrase_pairs(model: Model) -> Iterator[Json]:
    """Yield the pairs with several words on each side, the most frequent first."""
    (grammar,) = model.components.grammars
    table = grammar.table
    order = np.argsort(-table.rules["count"], kind="stable")
    for rank in np.flatnonzero(table.targets_of(order).lengths() > 1):
        rule = write_rule(model, grammar, rule_at(table, int(order[rank])))
        sides = {"source": side_text(rule.source), "target": side_text(rule.target)}
        if all(sum(any(map(str.isalpha, w)) for w in s.split()) > 1 for s in sides.values()):
            yield {"rank": int(rank) + 1, "count": rule.count} | sides
