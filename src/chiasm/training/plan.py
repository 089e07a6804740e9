"""The steps that train a translator.

Without a development set, the steps of the model are there twice: once for all pairs, and once,
with `REST` before their names, for the pairs that are not held out.

A part's step may read `examples` (the linked pairs), `typed` (the same as text, if it is raw),
`units` (each `Unit` of memories), `classes` (of the target words, if any), `corpus`, `sides`,
`linked`, `further_pairs`, `seed`, `workers`, and any setting as `settings.NAME`.
"""

from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from operator import attrgetter
from typing import Any

from chiasm.alignment.options import AlignOptions
from chiasm.execution.steps import TrainingStep, cheap, excerpt
from chiasm.execution.workers import Workers
from chiasm.formats.unit import Unit
from chiasm.grammar.options import DICTIONARY_FEATURE
from chiasm.kernels.arrays import Int32s, Int64s
from chiasm.model.model import Examples, Model, Sides
from chiasm.model.parts import PARTS
from chiasm.model.parts.match_index import TypedPair
from chiasm.model.settings import Settings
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
from chiasm.training.assessment import assessed
from chiasm.training.corpus import Corpus, given_links, link_words, tokenize, used_pairs
from chiasm.training.faithful_rules import Signatures, faithful_rules, signatures_of
from chiasm.training.held_out import HeldOut, choose_held_out, without
from chiasm.training.language_models import (
    EstimatedModel,
    class_model,
    suffix_model,
    word_classes,
    word_model,
)
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import ParallelText
from chiasm.training.sentence_pairs import sentence_pairs
from chiasm.training.tuning import tune_model
from chiasm.tuning.options import Metric

REST = "rest_"
#: What a development set gave, as plain JSON: `weights`, `confidence` and the report `dev`.
Tuning = dict[str, Any]


def step_inputs(options: TrainOptions) -> dict[str, Any]:
    """Split the options into inputs, so that each step depends only on those that it reads."""
    settings = options.all_settings
    for_text = TrainOptions(
        tokenize=options.tokenize, source_lang=options.source_lang, target_lang=options.target_lang
    )
    limits = {name: getattr(settings, name) for name in ("max_sentence_length", "skip_copies")}
    return {
        "options": options,
        "text_options": for_text,
        "corpus_options": replace(for_text, settings=limits),
        "align_options": AlignOptions(settings.aligner, settings.symmetrize, options.seed),
        "rule_settings": rule_settings(options),
        # The indexes also serve look-ups, so a preset that has them keeps them.
        "wants_indexes": any(
            map(_reads_indexes, (settings, preset_of(options.system, options.preset).settings))
        ),
        "seed": options.seed,
        "metric": options.metric,
        "given_method": options.settings.get("tuning_method"),
        **{f"settings.{name}": value for name, value in asdict(settings).items()},
    }


def _reads_indexes(settings: Settings) -> bool:
    sources = settings.fuzzy_matches or settings.word_guesses or settings.span_penalties
    rerankers = settings.wording_reranker or settings.coverage_reranker
    return sources or rerankers or settings.letter_backoff


def target_text(corpus: Corpus, examples: Examples) -> Sentences:
    """Return the target side of all corpora, and any further text. A dictionary is no text."""
    entries = corpus.further_pairs.get(DICTIONARY_FEATURE, 0)
    text = examples.target.between(0, len(examples.target) - entries)
    return Sentences.concatenate([text, corpus.mono_text]) if len(corpus.mono_text) else text


def _main_text(examples: Examples, further_pairs: dict[str, int]) -> Sentences:
    return examples.target.between(0, len(examples.target) - sum(further_pairs.values()))


def _main_model(*how: Any) -> EstimatedModel:
    estimated = word_model(*how)
    return replace(estimated, model=replace(estimated.model, name="main_lm"))


def _target_words(corpus: Corpus) -> int:
    return len(corpus.target.vocabulary)


def _together(*values: Any) -> tuple[Any, ...]:
    return tuple(value for value in values if value is not None)


def _word_classes(lms: Iterable[EstimatedModel]) -> Int32s | None:
    return next((lm.model.classes for lm in lms if lm.model.name == "class_lm"), None)


def _suffix_model(text: Sentences, sides: Sides, *how: Any) -> EstimatedModel | None:
    is_raw = sides.target.language.conventions is not None
    return suffix_model(text, sides.target.vocabulary, *how) if is_raw else None


def _units(text: ParallelText) -> Iterable[Unit] | None:
    return text.units if text.is_from_memories else None


def _units_not_held(text: ParallelText, held: HeldOut) -> Iterable[Unit] | None:
    units, held_sources = _units(text), set(held.dev.sources)
    return units and (unit for unit in units if unit.source not in held_sources)


def _typed(text: ParallelText, corpus: Corpus) -> list[TypedPair] | None:
    if corpus.source.language.conventions is None:
        return None
    contexts = text.contexts or [""] * len(text.sources)
    rows = corpus.used[corpus.used < len(text.sources)].tolist()
    return [TypedPair(text.sources[row], text.references[row][0], contexts[row]) for row in rows]


def _typed_not_held(pairs: list[TypedPair] | None, rows: Int64s) -> list[TypedPair] | None:
    held = set(rows.tolist())
    return pairs and [pair for row, pair in enumerate(pairs) if row not in held]


def _tuning_of(model: Model) -> Tuning:
    return {
        "weights": model.weights,
        "confidence": model.confidence_weights,
        "turned_down": list(model.turned_down),
        "dev": model.report["dev"],
    }


def _tune(
    model: Model,
    dev: ParallelText,
    method: str | None,
    metric: Metric | None,
    seed: int,
    workers: Workers,
    results: Results,
    whole_dev: ParallelText | None = None,
) -> Tuning:
    model = tune_model(
        model, dev, method, seed, workers, results=results, metric=metric, whole_dev=whole_dev
    )
    return _tuning_of(model)


def _score(model: Model, dev: ParallelText, workers: Workers) -> Tuning:
    return _tuning_of(assessed(model, dev, workers))


def _unnamed(dev: ParallelText) -> ParallelText:
    return ParallelText("", dev.sources, dev.references, contexts=dev.contexts)


def _language_model_steps(
    own: str, settings: Settings, has_corpora: bool, title: str
) -> list[TrainingStep]:
    """List the steps that lead to `lms` and `classes`."""
    text = own + "lm_text"

    def step(output: str, run: Callable[..., Any], words: str, *names: str) -> TrainingStep:
        inputs = text, words, *(f"settings.{name}" for name in names), "workers"
        return TrainingStep(own + output, run, inputs, title)

    models = [step("lm", word_model, "target_words", "lm_order", "max_ngrams")]
    classes = excerpt(own + "classes", _word_classes, own + "lms")
    if settings.class_lm:
        names = "word_classes", "class_lm_order", "max_class_ngrams"
        models.append(step("class_lm", class_model, "target_words", *names))
    elif settings.source_context:
        classes = TrainingStep(
            classes.output, word_classes, (text, "target_words", "settings.word_classes"), title
        )
    if settings.suffix_lm:
        names = "suffix_letters", "suffix_lm_order", "max_class_ngrams"
        models.append(step("suffix_lm", _suffix_model, "sides", *names))
    if has_corpora:
        inputs = (own + "main_text", *models[0].inputs[1:])
        models.append(TrainingStep(own + "main_lm", _main_model, inputs, title))
    return [
        excerpt(text, target_text, "corpus", own + "examples"),
        excerpt(own + "main_text", _main_text, own + "examples", "further_pairs"),
        *models,
        cheap(own + "lms", _together, *(model.output for model in models)),
        classes,
    ]


def _model_steps(
    own: str, options: TrainOptions, has_corpora: bool, title: str | None = None
) -> list[TrainingStep]:
    """List one model's steps. `own` goes before their outputs, and the pairs that they read."""
    examples, lms, rules, estimates = (own + n for n in ("examples", "lms", "rules", "estimates"))

    def learn_rules(
        pairs: Examples,
        how: RuleSettings,
        further_pairs: dict[str, int],
        signatures: Signatures | None,
        workers: Workers,
    ) -> LearnedGrammar:
        how = replace(how, grammar=replace(how.grammar, further_pairs=(*further_pairs.items(),)))
        found = SYSTEMS[options.system].learn_rules(pairs, how, workers)
        return faithful_rules(found, signatures) if signatures else found

    def own_step(step: TrainingStep) -> TrainingStep:
        inputs = (
            own + name if name in ("examples", "typed", "units", "classes") else name
            for name in step.inputs
        )
        return replace(step, output=own + step.output, inputs=tuple(inputs))

    return [
        *_language_model_steps(own, options.all_settings, has_corpora, title or "Language model"),
        TrainingStep(
            rules,
            learn_rules,
            (examples, "rule_settings", "further_pairs", "signatures", "workers"),
            title or "Grammar",
        ),
        TrainingStep(estimates, rule_estimates, (rules, lms, "workers"), title or "Grammar"),
        cheap(own + "bare", untuned_model, "sides", examples, lms, rules, estimates, "options"),
        *(own_step(part.step) for part in PARTS),
        cheap(own + "untuned", with_parts, own + "bare", *(own + part.name for part in PARTS)),
    ]


def _neural_decision(options: TrainOptions, has_dev: bool) -> TrainingStep:
    """Networks are tuned like the rest. Too few pairs to hold some out are too few for them."""
    if options.neural and options.tune and not has_dev:
        return excerpt("wants_neural", lambda held: held is not None, "held")
    return excerpt("wants_neural", lambda: options.neural)


def training_steps(
    options: TrainOptions,
    *,
    has_links: bool = False,
    has_dev: bool = False,
    has_corpora: bool = False,
) -> list[TrainingStep]:
    aligning = TrainingStep(
        "linked", link_words, ("pairs", "align_options", "workers"), "Word alignment"
    )
    if has_links:
        aligning = replace(aligning, run=given_links, inputs=("corpus", "pairs", "links"))
    how = "given_method", "metric", "seed", "workers", "results"
    return [
        TrainingStep("sentences", sentence_pairs, ("text", "text_options"), "Tokenising"),
        TrainingStep(
            "corpus",
            tokenize,
            ("sentences", "mono", "corpus_options", "links", "further"),
            "Tokenising",
        ),
        excerpt("sides", sides_of, "corpus"),
        excerpt("target_words", _target_words, "corpus"),
        excerpt("further_pairs", attrgetter("further_pairs"), "corpus"),
        excerpt("pairs", used_pairs, "corpus"),
        excerpt("signatures", signatures_of, "corpus", "pairs", "settings.faithful_rules"),
        aligning,
        cheap("examples", attrgetter("examples"), "linked"),
        excerpt("typed", _typed, "sentences", "corpus"),
        cheap("units", _units, "text"),
        *_model_steps("", options, has_corpora),
        cheap("dev_sentences", sentence_pairs, "dev", "text_options"),
        excerpt("dev_pairs", _unnamed, "dev_sentences"),
        TrainingStep("scored", _score, ("untuned", "dev_pairs", "workers"), "Scoring"),
        excerpt("whole_dev", lambda dev, engine: engine and _unnamed(dev), "dev", "engine_source"),
        TrainingStep("tuned", _tune, ("untuned", "dev_pairs", *how, "whole_dev"), "Tuning"),
        TrainingStep("held", choose_held_out, ("sentences", "corpus", "seed"), "Holding out"),
        _neural_decision(options, has_dev),
        excerpt("held_rows", attrgetter("rows"), "held"),
        excerpt("held_pairs", lambda held: _unnamed(held.dev), "held"),
        cheap(REST + "examples", without, "examples", "held_rows"),
        cheap(REST + "typed", _typed_not_held, "typed", "held_rows"),
        cheap(REST + "units", _units_not_held, "text", "held"),
        *_model_steps(REST, options, has_corpora, "Model for tuning"),
        TrainingStep(REST + "tuned", _tune, (REST + "untuned", "held_pairs", *how), "Tuning"),
    ]
