"""Putting a model together from what training has learned, with its first weights."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Bytes
from chiasm.model.model import Examples, KeptExamples, Model, Side, Sides
from chiasm.model.parts import PARTS
from chiasm.model.systems import preset_of
from chiasm.model.systems.system import LearnedGrammar, RuleSettings
from chiasm.search.estimates import estimates_of
from chiasm.text.corpus import Sentences
from chiasm.text.unknown_words import foreign_scripts
from chiasm.training.corpus import Corpus
from chiasm.training.first_weights import first_weights
from chiasm.training.language_models import EstimatedModel
from chiasm.training.options import TrainOptions
from chiasm.translation.decoding.line_decoder import LineDecoder


def sides_of(corpus: Corpus) -> Sides:
    return Sides(corpus.source, corpus.target)


def rule_settings(options: TrainOptions) -> RuleSettings:
    settings = options.all_settings
    span, jump = settings.max_span or settings.max_phrase_words, settings.distortion_limit
    return RuleSettings(settings.grammar, span, jump, options.joint, options.seed)


def rule_estimates(rules: LearnedGrammar, lms: Sequence[EstimatedModel], workers: Workers) -> Bytes:
    return estimates_of(rules.components.grammars[0].table, [lm.model for lm in lms], workers)


def _foreign_scripts(sides: Sides, examples: Examples) -> tuple[str, ...]:
    def sample(side: Side, text: Sentences) -> list[str]:
        return list(map(side.spell, text.words[:: 1 + len(text.words) // 20_000].tolist()))

    return foreign_scripts(*map(sample, sides, (examples.source, examples.target)))


def _pruning_report(rules: LearnedGrammar, lms: Sequence[EstimatedModel]) -> dict[str, Any]:
    parts = {"rules": rules.pruning} if rules.pruning else {}
    parts |= {lm.model.name: {"found": lm.found, "kept": lm.kept} for lm in lms}
    return {name: part for name, part in parts.items() if part["kept"] < part["found"]}


def untuned_model(
    sides: Sides,
    examples: Examples,
    lms: Sequence[EstimatedModel],
    rules: LearnedGrammar,
    estimates: Bytes,
    options: TrainOptions,
) -> Model:
    preset, settings = preset_of(options.system, options.preset), options.all_settings
    grammar = replace(rules.components.grammars[0], estimates=estimates)
    models = tuple(lm.model for lm in lms)
    components = replace(rules.components, grammars=(grammar,), language_models=models)
    return Model(
        system=options.system,
        source=sides.source,
        target=sides.target,
        components=components,
        weights=first_weights(preset, components, sides.source.language.conventions is not None),
        beam=settings.beam,
        fixed_weights=preset.fixed_weights,
        tuning_method=settings.tuning_method,
        rereads_unknown=settings.reread_unknown,
        foreign_scripts=_foreign_scripts(sides, examples) if settings.drop_foreign else (),
        examples=KeptExamples.of(examples),
        settings=settings,
        options=options.record(),
        report={"pairs_used": len(examples.lines), "pruned": _pruning_report(rules, lms)},
    )


def with_parts(model: Model, *values: Any) -> Model:
    """Add a value for each of `PARTS`, and first weights for the features that they bring."""
    parts = {
        part.name: value for part, value in zip(PARTS, values, strict=True) if value is not None
    }
    return LineDecoder.of(replace(model, parts=parts)).model
