"""The steps that train a translator, in their order."""

import logging
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from chiasm.grammar.extract import extract_grammar
from chiasm.lm.automaton import build_automaton
from chiasm.lm.kneser_ney import estimate
from chiasm.model.folder import writing
from chiasm.model.model import Examples, Model
from chiasm.model.systems import check_applies
from chiasm.search.estimates import with_estimates
from chiasm.search.features import Components, SearchGrammar, SearchLanguageModel
from chiasm.text.corpus import Sentences
from chiasm.training.corpus import Corpus, GivenLinks, Linked, link_words, tokenize
from chiasm.training.held_out import Split, hold_out
from chiasm.training.ibm4 import noisy_channel
from chiasm.training.joint import joint_grammar
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import ParallelText
from chiasm.training.presets import PRESETS, Preset
from chiasm.training.steps import Step, run_steps
from chiasm.training.tuning import check_dev, dev_report, tune_model


def language_models(
    corpus: Corpus, examples: Examples, preset: Preset
) -> tuple[SearchLanguageModel, ...]:
    """The presets of one name have the same, so their systems can share them."""
    text = Sentences.concatenate([examples.target, corpus.mono_text])
    ngrams = estimate(text, len(corpus.target.vocabulary), preset.lm_order)
    return (SearchLanguageModel("lm", build_automaton(ngrams)),)


def _components(
    examples: Examples, lms: tuple[SearchLanguageModel, ...], options: TrainOptions, threads: int
) -> Components:
    preset = PRESETS[options.system, options.preset]
    if options.system == "joint":
        grammar = joint_grammar(examples, options, threads)
        return Components((grammar,), lms, distortion_limit=preset.distortion_limit)
    if preset.grammar is None:
        return noisy_channel(examples, lms[0], threads)
    found = extract_grammar(
        examples.source, examples.target, examples.links, preset.grammar, threads
    )
    grammar = SearchGrammar(
        found.table, found.feature_names, preset.max_span, orientations=found.orientations
    )
    return Components((grammar,), lms, distortion_limit=preset.distortion_limit)


def untuned_model(
    corpus: Corpus,
    examples: Examples,
    lms: tuple[SearchLanguageModel, ...],
    options: TrainOptions,
    threads: int,
) -> Model:
    """Extract the grammar of `options.system`, and give it the preset's weights."""
    preset = PRESETS[options.system, options.preset]
    components = _components(examples, lms, options, threads)
    return Model(
        system=options.system,
        source=corpus.source,
        target=corpus.target,
        components=with_estimates(components, threads),
        weights=dict(preset.weights),
        beam=preset.beam,
        fixed_weights=preset.fixed_weights,
        tuning_method=preset.tuning_method,
        examples=examples,
        options=options.record(),
        report={"pairs_used": len(examples.lines), "pairs_skipped": corpus.skipped},
    )


def _tune_on_held_out(
    corpus: Corpus, split: Split | None, preset: Preset, options: TrainOptions, threads: int
) -> tuple[dict[str, float], dict[str, object]]:
    """Weights, and the report on them, from a model that has not seen the held-out pairs."""
    if split is None:
        logging.getLogger("chiasm").info("Too few pairs to hold some out: the weights are untuned.")
        return preset.weights, {}
    lms = language_models(corpus, split.rest, preset)
    model = untuned_model(corpus, split.rest, lms, options, threads)
    model = tune_model(model, split.dev, None, options.seed, threads)
    return model.weights, {"dev": model.report["dev"] | {"held_out": True}}


def _with_aligner(model: Model, linked: Linked) -> Model:
    return replace(model, aligner=linked.aligner)


def _adopt(model: Model, tuned: tuple[dict[str, float], dict[str, object]]) -> Model:
    weights, report = tuned
    return replace(model, weights=dict(weights), report=model.report | report)


def _tune(model: Model, dev: ParallelText, seed: int, threads: int) -> Model:
    return tune_model(model, dev, None, seed, threads)


def _score(model: Model, dev: ParallelText, threads: int) -> Model:
    return replace(model, report=model.report | {"dev": dev_report(model, dev, threads)})


_ALIGN = (
    Step("Tokenising", tokenize, ("text", "mono", "options"), "corpus"),
    Step("Word alignment", link_words, ("corpus", "links", "seed", "threads"), "linked"),
    Step("Word alignment", attrgetter("examples"), ("linked",), "examples"),
)
_TUNE_HELD_OUT = (
    Step("Tuning", hold_out, ("text", "examples", "seed"), "split"),
    Step("Tuning", _tune_on_held_out, ("corpus", "split", "preset", "options", "threads"), "tuned"),
)
_ESTIMATE = (
    Step("Language model", language_models, ("corpus", "examples", "preset"), "lms"),
    Step("Grammar", untuned_model, ("corpus", "examples", "lms", "options", "threads"), "model"),
    Step("Grammar", _with_aligner, ("model", "linked"), "model"),
)
_ADOPT = Step("Tuning", _adopt, ("model", "tuned"), "model")
_TUNE = Step("Tuning", _tune, ("model", "dev", "seed", "threads"), "model")
_SCORE = Step("Scoring", _score, ("model", "dev", "threads"), "model")


def _plan(has_dev: bool, tune: bool) -> tuple[Step, ...]:
    if has_dev:
        return (*_ALIGN, *_ESTIMATE, _TUNE if tune else _SCORE)
    return (*_ALIGN, *_TUNE_HELD_OUT, *_ESTIMATE, _ADOPT) if tune else (*_ALIGN, *_ESTIMATE)


def train(
    text: ParallelText,
    folder: Path,
    options: TrainOptions,
    *,
    dev: ParallelText | None,
    mono: list[str],
    links: GivenLinks | None,
    threads: int,
) -> None:
    if dev is not None:
        check_dev(dev)
    if links is not None:
        check_applies(options.system, "--alignment")
    given = {"text": text, "dev": dev, "mono": mono, "links": links, "options": options}
    preset = PRESETS[options.system, options.preset]
    settings = {"preset": preset, "seed": options.seed, "threads": threads}
    with writing(folder) as writer:
        model, seconds = run_steps(_plan(dev is not None, options.tune), given | settings)
        timing = {"seconds": {name: round(spent, 1) for name, spent in seconds.items()}}
        writer.save(replace(model, report=model.report | timing))
