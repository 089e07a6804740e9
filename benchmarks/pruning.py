"""What pruning and packing cost a model on its development set.

    python -m benchmarks.pruning multi30k=MODEL [news=MODEL ...] [--fit]

Each MODEL is its corpus's default model, trained with `--dev`. Its language models and rules are
made again without pruning, the rules filtered for the development set so that they fit in memory.
That model is then tuned as training would tune it: weights that suit one grammar do not suit the
other.

`--fit` instead repeats the regression behind `chiasm.grammar.pruning.USEFULNESS`, which tells the
rules of the best translations from a sample of all rules, and prints both sets of weights.
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.corpora import argument_parser, corpus
from benchmarks.measure import print_table
from chiasm.execution.workers import Workers
from chiasm.grammar.counting import SourceFilter
from chiasm.grammar.extract import extract_grammar
from chiasm.grammar.grouping import row_keys
from chiasm.grammar.options import PROBABILITIES
from chiasm.grammar.pruning import USEFULNESS, traits
from chiasm.grammar.table import GAP, RuleTable
from chiasm.kernels.arrays import Array, Bools, starts_of
from chiasm.model.folder import open_model
from chiasm.model.model import Examples, Model
from chiasm.model.parts.originals import ORIGINALS
from chiasm.model.systems import SYSTEMS
from chiasm.search.estimates import with_estimates
from chiasm.text.corpus import Sentences
from chiasm.training.dev_set import PreparedDev
from chiasm.training.language_models import class_model, word_model
from chiasm.training.parallel_text import ParallelText, load
from chiasm.training.tuning import tune_model
from chiasm.translation.decoding.line_decoder import LineDecoder

PRESET = SYSTEMS["hiero"].presets["best"]
SETTINGS = PRESET.settings
WORKERS = Workers(1)
#: A source side is sampled if its symbols add up to a multiple of this.
_SAMPLING = 211


def _matching(model: Model, dev: ParallelText) -> SourceFilter:
    """Source sides of which every run of words is somewhere in the development set."""
    lines = [
        line.tolist()
        for batch in PreparedDev(LineDecoder.of(model), dev, None).batches
        for line in batch.numbered.sources
    ]
    spans = range(1, SETTINGS.grammar.max_span + 1)
    ngrams = Sentences.from_lists(s[i : i + n] for s in lines for i in range(len(s)) for n in spans)
    known = np.unique(row_keys(ngrams.words, ngrams.starts))

    def wanted(sides: Sentences) -> Bools:
        is_word = sides.words != GAP
        follows_word = np.roll(is_word, 1)
        follows_word[sides.starts[:-1]] = False
        firsts = np.flatnonzero(is_word & ~follows_word)
        starts = starts_of(is_word)[np.append(firsts, len(is_word))]
        keys = row_keys(sides.words[is_word], starts)
        missing = firsts[known.take(np.searchsorted(known, keys), mode="clip") != keys]
        owners = np.searchsorted(sides.starts, missing, "right") - 1
        return np.bincount(owners, minlength=len(sides)) == 0

    return wanted


def _examples(model: Model) -> Examples:
    return (model.examples or sys.exit("The model has no training pairs.")).unpacked()


def _with_parts(model: Model, **parts: Any) -> Model:
    grammar = replace(model.components.grammars[0], estimates=None)
    grammar = replace(grammar, table=parts.pop("table", grammar.table))
    components = replace(model.components, grammars=(grammar,), **parts)
    return replace(model, components=with_estimates(components))


def _with_rules(model: Model, wanted: SourceFilter, **changes: Any) -> Model:
    options = replace(SETTINGS.grammar, size=None, packed_from=None, **changes)
    pairs = _examples(model)
    found = extract_grammar(pairs.source, pairs.target, pairs.links, options, WORKERS, wanted)
    return _with_parts(model, table=found.table)


def _with_whole_language_models(model: Model) -> Model:
    vocabulary, originals = model.target.vocabulary, ORIGINALS.of(model)
    mono = [vocabulary.ids(line.split()).tolist() for line in (originals.mono if originals else ())]
    text = Sentences.concatenate(
        [_examples(model).target, Sentences.from_lists(filter(None, mono))]
    )
    words = len(vocabulary)
    estimated = (
        word_model(text, words, SETTINGS.lm_order, None, WORKERS),
        class_model(text, words, SETTINGS.word_classes, SETTINGS.class_lm_order, None, WORKERS),
    )
    return _with_parts(model, language_models=tuple(lm.model for lm in estimated))


def unpruned(model: Model, wanted: SourceFilter) -> Model:
    model = _with_whole_language_models(model)
    return _with_rules(model, wanted, min_support=(1, 1, 1), max_rules_per_source=None)


def tuned_afresh(model: Model, dev: ParallelText) -> Model:
    untuned = replace(model, weights=dict(PRESET.weights))
    return tune_model(untuned, dev, None, model.options["seed"], WORKERS)


def _path_sums(table: RuleTable, values: Array) -> Array:
    """For each rule, the total of the values of the trie's nodes along its source side."""
    nodes = table.nodes
    parents = np.append(0, np.repeat(np.arange(len(nodes) - 1), np.diff(nodes["first_child"])))
    values = np.append(0, values[1:-1]).astype(np.int64)
    sums = values
    for _ in range(SETTINGS.grammar.max_span):
        sums = values + sums[parents]
    return np.repeat(sums, np.diff(nodes["first_rule"]))


def _trait_rows(model: Model, rules: Array) -> dict[str, Array]:
    [grammar] = model.components.grammars
    table, rows = grammar.table, grammar.table.feature_rows(rules)
    features = dict(zip(grammar.feature_names, rows.T, strict=True))
    source_words = _path_sums(table, table.nodes["symbol"] != GAP)[rules]
    target_words = table.targets_of(rules).lengths() - features["gaps"]
    support = np.rint(np.exp(features["log_support"]))
    return traits(
        rows[:, : len(PROBABILITIES)], support, features["gaps"], source_words, target_words
    )


def _logistic_weights(rows: Array, labels: Bools) -> Array:
    """By Newton's method."""
    weights = np.zeros(rows.shape[1])
    for _ in range(20):
        probs = 1 / (1 + np.exp(-rows @ weights))
        curvature = rows.T * (probs * (1 - probs)) @ rows + np.eye(len(weights))
        weights += np.linalg.solve(curvature, rows.T @ (labels - probs) - weights)
    return weights


def _sample(model: Model, dev: ParallelText) -> tuple[dict[str, Array], Bools]:
    """The traits of some rules, and whether each is used."""
    matching = _matching(model, dev)

    def wanted(sides: Sentences) -> Bools:
        return matching(sides) | (np.add.reduceat(sides.words, sides.starts[:-1]) % _SAMPLING == 0)

    model = _with_rules(model, wanted)
    table, line_decoder = model.components.grammars[0].table, LineDecoder.of(model)
    batches = PreparedDev(LineDecoder.of(model), dev, None).batches
    steps = np.concatenate(
        list(WORKERS.map(lambda batch: line_decoder.decode(batch, 1).steps, batches))
    )
    used = np.unique(steps["rule"][steps["grammar"] == 0])
    sampled = np.flatnonzero(_path_sums(table, table.nodes["symbol"]) % _SAMPLING == 0)
    found = _trait_rows(model, np.concatenate([used, sampled]))
    return found, np.arange(len(used) + len(sampled)) < len(used)


def fit(models: list[tuple[Model, ParallelText]]) -> dict[str, float]:
    """Each corpus has an intercept of its own."""
    found, labels = zip(*(_sample(*each) for each in models), strict=True)
    intercepts = np.repeat(np.eye(len(models)), list(map(len, labels)), axis=0)
    rows = np.vstack([np.column_stack(list(own.values())) for own in found])
    weights = _logistic_weights(np.hstack([rows, intercepts]), np.concatenate(labels))
    return dict(zip(found[0], weights.round(2).tolist(), strict=False))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("models", nargs="+", metavar="CORPUS=MODEL")
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    models = {
        name: (open_model(Path(folder)), load(corpus(arguments.data, name).dev, "utf-8"))
        for name, folder in (given.split("=", 1) for given in arguments.models)
    }
    if arguments.fit:
        fitted = fit(list(models.values()))
        weights = [[name, USEFULNESS.get(name, 0), weight] for name, weight in fitted.items()]
        print_table(["Trait", "In use", "Fitted"], weights)
        return
    rows = []
    for name, (model, dev) in models.items():
        whole = tuned_afresh(unpruned(model, _matching(model, dev)), dev)
        rows.append([name, *(each.report["dev"]["bleu"] for each in (model, whole))])
    print_table(["Dev BLEU", "As trained", "Unpruned"], rows)


if __name__ == "__main__":
    main()
