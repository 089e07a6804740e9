"""What an experiment reports of its data, systems and differences, as plain JSON values."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any

import numpy as np

from chiasm.experiments.dataset import Dataset
from chiasm.experiments.scoring import Matches, bleu_signature, compare, count_matches
from chiasm.experiments.systems import Outcome
from chiasm.grammar.build import rule_at
from chiasm.grammar.table import MAX_GAPS, RuleTable
from chiasm.kernels.arrays import Int64s, starts_of
from chiasm.model.model import Model
from chiasm.model.rules import side_text, write_rule
from chiasm.training.assessment import bleu_tokenizer

Json = dict[str, Any]

_SENTENCES_EACH_WAY = 4


def _gap_counts(table: RuleTable) -> Int64s:
    sides = table.targets.unpacked()
    return np.diff(starts_of(sides.words < 0)[sides.starts])[table.rules["target"]]


def frequent_rules(model: Model, limit: int, least_gaps: int = 0) -> list[Json]:
    """Return the most frequent rules, each with its `rank` among all of the model's rules."""
    (grammar,) = model.components.grammars
    order = np.argsort(-grammar.table.rules["count"], kind="stable")
    found = []
    for rank in np.flatnonzero(_gap_counts(grammar.table)[order] >= least_gaps)[:limit].tolist():
        rule = write_rule(model, grammar, rule_at(grammar.table, int(order[rank])))
        sides = {"source": side_text(rule.source), "target": side_text(rule.target)}
        found.append({"rank": rank + 1, "count": rule.count} | sides)
    return found


def normalised(weights: dict[str, float], left_out: Sequence[str]) -> dict[str, float]:
    """Return the other weights, scaled so that their absolute values sum to 1."""
    tuned = {name: weight for name, weight in weights.items() if name not in left_out}
    total = sum(map(abs, tuned.values())) or 1
    return {name: weight / total for name, weight in tuned.items()}


def _spread(values: Sequence[float]) -> Json:
    return {"mean": fmean(values), "deviation": stdev(values) if len(values) > 1 else None}


class Findings:
    def __init__(self, data: Dataset, outcomes: Sequence[Outcome]) -> None:
        self._data = data
        self._outcomes = {outcome.name: outcome for outcome in outcomes}
        self._model = outcomes[0].model
        self._tokenizer = bleu_tokenizer(self._model)
        self.matches: dict[str, Matches] = {
            outcome.name: count_matches(
                [run.translations for run in outcome.runs], data.test.references, self._tokenizer
            )
            for outcome in outcomes
        }

    def data(self) -> Json:
        data = self._data
        return {
            "name": data.name,
            "source_lang": data.source_lang,
            "target_lang": data.target_lang,
            "tokenize": data.tokenize,
            "train_pairs": self._model.report["pairs_used"],
            "mono_lines": len(data.mono),
            "dev_sentences": len(data.dev.sources),
            "test_sentences": len(data.test.sources),
            "test_references": len(data.test.references[0]),
            "bleu_signature": bleu_signature(data.test.references, self._tokenizer),
        }

    def system(self, name: str) -> Json:
        outcome, matches = self._outcomes[name], self.matches[name]
        (grammar,) = outcome.model.components.grammars
        runs = [
            {
                "seed": run.seed,
                "dev_bleu": run.dev_bleu,
                "bleu": bleu,
                "weights": normalised(run.weights, outcome.model.fixed_weights),
                "translations": run.file,
            }
            for run, bleu in zip(outcome.runs, matches.bleu(), strict=True)
        ]
        return {
            "bleu": _spread(matches.bleu()),
            "dev_bleu": _spread([run.dev_bleu for run in outcome.runs]),
            "precisions": matches.precisions(),
            "length_ratio": matches.length_ratio(),
            "rules_by_gaps": np.bincount(_gap_counts(grammar.table), None, MAX_GAPS + 1).tolist(),
            "chosen_run": outcome.chosen,
            "runs": runs,
        }

    def comparison(self, system: str, baseline: str) -> Json:
        """Return the gain in BLEU, its p-value and interval, and where the best runs differ."""
        ours, theirs = (fmean(self.matches[name].bleu()) for name in (system, baseline))
        gains = self._sentence_bleu(system) - self._sentence_bleu(baseline)
        p_value, interval = compare(self.matches[system], self.matches[baseline])

        def leading(lead: Any) -> list[Json]:
            rows = np.argsort(-lead, kind="stable")[:_SENTENCES_EACH_WAY].tolist()
            return [self._sentence(row, (baseline, system)) for row in rows if lead[row] > 0]

        return {
            "system": system,
            "baseline": baseline,
            "gain": ours - theirs,
            "relative_gain": 100 * (ours - theirs) / theirs if theirs else None,
            "p_value": p_value,
            "interval": interval,
            "better": leading(gains),
            "worse": leading(-gains),
        }

    def _sentence_bleu(self, name: str) -> Any:
        return self.matches[name].sentence_bleu(self._outcomes[name].chosen)

    def _sentence(self, row: int, names: Sequence[str]) -> Json:
        outcomes, test = [self._outcomes[name] for name in names], self._data.test
        return {
            "line": row + 1,
            "source": test.sources[row],
            "references": test.references[row],
            "translations": {o.name: o.runs[o.chosen].translations[row] for o in outcomes},
            "bleu": {name: float(self._sentence_bleu(name)[row]) for name in names},
        }
