"""The steps that train a translator.

Without a development set, the steps of the model are there twice: once for all pairs, and once,
with `REST` before their names, for the pairs that are not held out.

A part's step may read `examples` (the linked pairs), `units` (the pairs of memories as text),
`corpus`, `sides`, `linked`, `preset`, `seed` and `workers`.
"""

from collections.abc import Iterable
from dataclasses import replace
from operator import attrgetter
from typing import Any

from chiasm.execution.steps import TrainingStep, cheap, excerpt
from chiasm.execution.workers import Workers
from chiasm.model.model import Examples, Model
from chiasm.model.parts import PARTS
from chiasm.model.systems import SYSTEMS, preset_of
from chiasm.model.systems.system import LearnedGrammar, RuleSettings
from chiasm.storage.results import Results
from chiasm.text.corpus import Sentences
from chiasm.training.assembly import (
    rule_estimates,
    rule_settings,
    sides_of,
    untuned_model,
    with_parts,
)
from chiasm.training.corpus import Corpus, given_links, link_words, tokenize, used_pairs
from chiasm.training.dev_set import dev_report
from chiasm.training.faithful_rules import Signatures, faithful_rules, signatures_of
from chiasm.training.held_out import HeldOut, choose_held_out, without
from chiasm.training.language_models import class_model, word_model
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import ParallelText
from chiasm.training.tuning import tune_model

REST = "rest_"
#: What a development set gave: the `weights`, and the report `dev`. Plain JSON.
Tuning = dict[str, Any]


def settings(options: TrainOptions) -> dict[str, Any]:
    """Split the options into inputs, so that each step depends only on those that it reads."""
    preset = preset_of(options.system, options.preset)
    for_text = TrainOptions(
        tokenize=options.tokenize, source_lang=options.source_lang, target_lang=options.target_lang
    )
    return {
        "options": options,
        "text_options": for_text,
        "rule_settings": rule_settings(options),
        "preset": preset,
        "seed": options.seed,
        "lm_order": preset.lm_order,
        "word_classes": preset.word_classes,
    }


def target_text(corpus: Corpus, examples: Examples) -> Sentences:
    if len(corpus.mono_text) == 0:
        return examples.target
    return Sentences.concatenate([examples.target, corpus.mono_text])


def _target_words(corpus: Corpus) -> int:
    return len(corpus.target.vocabulary)


def _together(*values: Any) -> tuple[Any, ...]:
    return values


def _units(text: ParallelText) -> Iterable[tuple[str, str]] | None:
    return zip(text.sources, text.targets, strict=True) if text.is_from_memories else None


def _units_not_held(text: ParallelText, held: HeldOut) -> Iterable[tuple[str, str]] | None:
    units, held_sources = _units(text), set(held.dev.sources)
    return units and (unit for unit in units if unit[0] not in held_sources)


def _tune(model: Model, dev: ParallelText, seed: int, workers: Workers, results: Results) -> Tuning:
    model = tune_model(model, dev, None, seed, workers, results=results)
    return {"weights": model.weights, "dev": model.report["dev"]}


def _score(model: Model, dev: ParallelText, workers: Workers) -> Tuning:
    return {"weights": model.weights, "dev": dev_report(model, dev, workers)}


def _unnamed(dev: ParallelText) -> ParallelText:
    return ParallelText("", dev.sources, dev.references)


def _model_steps(own: str, options: TrainOptions, title: str | None = None) -> list[TrainingStep]:
    """List one model's steps. `own` goes before their outputs, and the pairs that they read."""
    examples, text, lms, rules = (own + part for part in ("examples", "lm_text", "lms", "rules"))
    estimates, sized = own + "estimates", (text, "target_words")
    models = [(own + "lm", word_model, "lm_order"), (own + "class_lm", class_model, "word_classes")]
    models = models[: 2 if preset_of(options.system, options.preset).word_classes else 1]

    def learn_rules(
        pairs: Examples, how: RuleSettings, signatures: Signatures | None, workers: Workers
    ) -> LearnedGrammar:
        found = SYSTEMS[options.system].learn_rules(pairs, how, workers)
        return faithful_rules(found, signatures) if signatures and how.preset.grammar else found

    def own_step(step: TrainingStep) -> TrainingStep:
        inputs = (own + name if name in ("examples", "units") else name for name in step.inputs)
        return replace(step, output=own + step.output, inputs=tuple(inputs))

    return [
        excerpt(text, target_text, "corpus", examples),
        *(
            TrainingStep(output, estimate, (*sized, size, "workers"), title or "Language model")
            for output, estimate, size in models
        ),
        cheap(lms, _together, *(output for output, _, _ in models)),
        TrainingStep(
            rules,
            learn_rules,
            (examples, "rule_settings", "signatures", "workers"),
            title or "Grammar",
        ),
        TrainingStep(estimates, rule_estimates, (rules, lms, "workers"), title or "Grammar"),
        cheap(own + "bare", untuned_model, "sides", examples, lms, rules, estimates, "options"),
        *(own_step(part.step) for part in PARTS),
        cheap(own + "untuned", with_parts, own + "bare", *(own + part.name for part in PARTS)),
    ]


def training_steps(options: TrainOptions, has_links: bool) -> list[TrainingStep]:
    aligning = TrainingStep("linked", link_words, ("pairs", "seed", "workers"), "Word alignment")
    if has_links:
        aligning = replace(aligning, run=given_links, inputs=("corpus", "pairs", "links"))
    how = "seed", "workers", "results"
    return [
        TrainingStep("corpus", tokenize, ("text", "mono", "text_options", "links"), "Tokenising"),
        excerpt("sides", sides_of, "corpus"),
        excerpt("target_words", _target_words, "corpus"),
        excerpt("pairs", used_pairs, "corpus"),
        excerpt("signatures", signatures_of, "corpus", "pairs"),
        aligning,
        cheap("examples", attrgetter("examples"), "linked"),
        cheap("units", _units, "text"),
        *_model_steps("", options),
        excerpt("dev_pairs", _unnamed, "dev"),
        TrainingStep("scored", _score, ("untuned", "dev_pairs", "workers"), "Scoring"),
        TrainingStep("tuned", _tune, ("untuned", "dev_pairs", *how), "Tuning"),
        TrainingStep("held", choose_held_out, ("text", "corpus", "seed"), "Holding out"),
        excerpt("held_rows", attrgetter("rows"), "held"),
        excerpt("held_pairs", lambda held: _unnamed(held.dev), "held"),
        cheap(REST + "examples", without, "examples", "held_rows"),
        cheap(REST + "units", _units_not_held, "text", "held"),
        *_model_steps(REST, options, "Model for tuning"),
        TrainingStep(REST + "tuned", _tune, (REST + "untuned", "held_pairs", *how), "Tuning"),
    ]
