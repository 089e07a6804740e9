"""The steps that train a translator.

Without a development set, the steps of the model are there twice: once for all pairs, and once,
with `REST` before their names, for the pairs that are not held out.
"""

from dataclasses import replace
from operator import attrgetter
from typing import Any

from chiasm.execution.steps import TrainingStep, cheap, excerpt
from chiasm.execution.workers import Workers
from chiasm.model.model import Examples, Model
from chiasm.rescoring.network import Network
from chiasm.storage.results import Results
from chiasm.text.corpus import Sentences
from chiasm.training.assembly import learn_rules, rule_estimates, sides_of, untuned_model
from chiasm.training.corpus import Corpus, given_links, link_words, tokenize, used_pairs
from chiasm.training.dev_set import dev_report
from chiasm.training.held_out import choose_held_out, without
from chiasm.training.language_models import class_model, word_model
from chiasm.training.networks import train_networks, with_networks
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import ParallelText
from chiasm.training.presets import PRESETS
from chiasm.training.tuning import tune_model

REST = "rest_"
#: What a development set gave: `weights`, any `search_weights`, and the report `dev`. Plain JSON.
Tuning = dict[str, Any]


def settings(options: TrainOptions) -> dict[str, Any]:
    """The options in parts, so that each step depends only on those that it reads."""
    preset = PRESETS[options.system, options.preset]
    for_text = TrainOptions(
        tokenize=options.tokenize, source_lang=options.source_lang, target_lang=options.target_lang
    )
    for_rules = TrainOptions(options.system, options.preset)
    return {
        "options": options,
        "text_options": for_text,
        "rule_options": replace(options, tune=True) if options.system == "joint" else for_rules,
        "seed": options.seed,
        "lm_order": preset.lm_order,
        "word_classes": preset.word_classes,
        "network_options": preset.networks,
    }


def target_text(corpus: Corpus, examples: Examples) -> Sentences:
    if len(corpus.mono_text) == 0:
        return examples.target
    return Sentences.concatenate([examples.target, corpus.mono_text])


def _target_words(corpus: Corpus) -> int:
    return len(corpus.target.vocabulary)


def _together(*values: Any) -> tuple[Any, ...]:
    return values


def _tune(
    model: Model,
    networks: dict[str, Network],
    dev: ParallelText,
    seed: int,
    workers: Workers,
    results: Results,
) -> Tuning:
    model = tune_model(with_networks(model, networks), dev, None, seed, workers, results=results)
    search_weights = model.first_pass().weights
    return {"weights": model.weights, "search_weights": search_weights, "dev": model.report["dev"]}


def _score(
    model: Model, networks: dict[str, Network], dev: ParallelText, workers: Workers
) -> Tuning:
    scored = with_networks(model, networks)
    report = dev_report(scored, dev, workers)
    return {"weights": scored.weights, "search_weights": model.weights, "dev": report}


def _unnamed(dev: ParallelText) -> ParallelText:
    return ParallelText("", dev.sources, dev.references)


def _model_steps(own: str, has_classes: bool, name: str | None = None) -> list[TrainingStep]:
    """`own` goes before the names of their outputs, and of the `examples` that they read."""
    examples, text, lms, rules = (own + part for part in ("examples", "lm_text", "lms", "rules"))
    estimates, sized = own + "estimates", (text, "target_words")
    models = [(own + "lm", word_model, "lm_order"), (own + "class_lm", class_model, "word_classes")]
    models = models[: 1 + has_classes]
    parts = "sides", examples, lms, rules, estimates, "options"
    return [
        excerpt(text, target_text, "corpus", examples),
        *(
            TrainingStep(output, estimate, (*sized, size, "workers"), name or "Language model")
            for output, estimate, size in models
        ),
        cheap(lms, _together, *(output for output, _, _ in models)),
        TrainingStep(rules, learn_rules, (examples, "rule_options", "workers"), name or "Grammar"),
        TrainingStep(estimates, rule_estimates, (rules, lms, "workers"), name or "Grammar"),
        cheap(own + "untuned", untuned_model, *parts),
        TrainingStep(
            own + "networks", train_networks, (examples, "network_options", "workers"), "Networks"
        ),
    ]


def training_steps(options: TrainOptions, has_links: bool) -> list[TrainingStep]:
    has_classes = PRESETS[options.system, options.preset].word_classes > 0
    aligning = TrainingStep("linked", link_words, ("pairs", "seed", "workers"), "Word alignment")
    if has_links:
        aligning = replace(aligning, run=given_links, inputs=("corpus", "pairs", "links"))
    how = "seed", "workers", "results"
    return [
        TrainingStep("corpus", tokenize, ("text", "mono", "text_options", "links"), "Tokenising"),
        excerpt("sides", sides_of, "corpus"),
        excerpt("target_words", _target_words, "corpus"),
        excerpt("pairs", used_pairs, "corpus"),
        aligning,
        cheap("examples", attrgetter("examples"), "linked"),
        *_model_steps("", has_classes),
        excerpt("dev_pairs", _unnamed, "dev"),
        TrainingStep("scored", _score, ("untuned", "networks", "dev_pairs", "workers"), "Scoring"),
        TrainingStep("tuned", _tune, ("untuned", "networks", "dev_pairs", *how), "Tuning"),
        TrainingStep("held", choose_held_out, ("text", "corpus", "seed"), "Holding out"),
        excerpt("held_rows", attrgetter("rows"), "held"),
        excerpt("held_pairs", lambda held: _unnamed(held.dev), "held"),
        cheap(REST + "examples", without, "examples", "held_rows"),
        *_model_steps(REST, has_classes, "Model for tuning"),
        TrainingStep(
            REST + "tuned",
            _tune,
            (REST + "untuned", REST + "networks", "held_pairs", *how),
            "Tuning",
        ),
    ]
