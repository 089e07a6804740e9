"""A system's rules, and the model that they make with its language models and first weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from chiasm.execution.workers import Workers
from chiasm.grammar.extract import extract_grammar
from chiasm.kernels.arrays import Int16s
from chiasm.model.model import Examples, Model, Side
from chiasm.search.estimates import estimates_of
from chiasm.search.features import Components, SearchGrammar
from chiasm.text.corpus import Sentences
from chiasm.text.unknown_words import foreign_scripts
from chiasm.training.corpus import Corpus
from chiasm.training.ibm4 import noisy_channel
from chiasm.training.joint import joint_grammar
from chiasm.training.language_models import EstimatedModel
from chiasm.training.options import TrainOptions
from chiasm.training.presets import PRESETS


class Sides(NamedTuple):
    source: Side
    target: Side


@dataclass(frozen=True)
class Rules:
    components: Components  # one grammar, and no language models
    report: dict[str, Any]  # of pruning


def sides_of(corpus: Corpus) -> Sides:
    return Sides(corpus.source, corpus.target)


def learn_rules(examples: Examples, options: TrainOptions, workers: Workers) -> Rules:
    preset = PRESETS[options.system, options.preset]
    if options.system == "ibm4":
        return Rules(noisy_channel(examples, workers), {})
    limit = preset.distortion_limit
    if preset.grammar is None:
        grammar = joint_grammar(examples, options, workers)
        return Rules(Components((grammar,), distortion_limit=limit), {})
    corpus = examples.source, examples.target, examples.links
    found = extract_grammar(*corpus, preset.grammar, workers)
    grammar = SearchGrammar(
        found.table, found.feature_names, preset.max_span, orientations=found.orientations
    )
    return Rules(Components((grammar,), distortion_limit=limit), found.report)


def rule_estimates(rules: Rules, lms: Sequence[EstimatedModel], workers: Workers) -> Int16s:
    return estimates_of(rules.components.grammars[0].table, [lm.model for lm in lms], workers)


def _foreign_scripts(sides: Sides, examples: Examples) -> tuple[str, ...]:
    def sample(side: Side, text: Sentences) -> list[str]:
        return list(map(side.spell, text.words[:: 1 + len(text.words) // 20_000].tolist()))

    return foreign_scripts(*map(sample, sides, (examples.source, examples.target)))


def _pruning_report(rules: Rules, lms: Sequence[EstimatedModel]) -> dict[str, Any]:
    parts = {"rules": rules.report} if rules.report else {}
    parts |= {lm.model.name: {"found": lm.found, "kept": lm.kept} for lm in lms}
    return {name: part for name, part in parts.items() if part["kept"] < part["found"]}


def untuned_model(
    sides: Sides,
    examples: Examples,
    lms: Sequence[EstimatedModel],
    rules: Rules,
    estimates: Int16s,
    options: TrainOptions,
) -> Model:
    preset = PRESETS[options.system, options.preset]
    grammar = replace(rules.components.grammars[0], estimates=estimates)
    models = tuple(lm.model for lm in lms)
    mends = preset.mends_unknown_words and options.tokenize != "char"
    return Model(
        system=options.system,
        source=sides.source,
        target=sides.target,
        components=replace(rules.components, grammars=(grammar,), language_models=models),
        weights=dict(preset.weights),
        beam=preset.beam,
        fixed_weights=preset.fixed_weights,
        tuning_method=preset.tuning_method,
        rereads_unknown=mends,
        foreign_scripts=_foreign_scripts(sides, examples) if mends else (),
        examples=examples,
        options=options.record(),
        report={"pairs_used": len(examples.lines), "pruned": _pruning_report(rules, lms)},
    )
