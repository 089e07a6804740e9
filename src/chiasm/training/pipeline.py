"""The steps that train a translator, in their order."""

import logging
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import Any

from chiasm.grammar.extract import extract_grammar
from chiasm.model.folder import writing
from chiasm.model.memory import Memory
from chiasm.model.model import Examples, Model, Side
from chiasm.model.systems import check_applies
from chiasm.rescoring.network import Network
from chiasm.runtime.errors import ChiasmError
from chiasm.runtime.workers import Workers
from chiasm.search.estimates import with_estimates
from chiasm.search.features import Components, SearchGrammar, SearchLanguageModel
from chiasm.text.corpus import Sentences
from chiasm.text.unknown_words import foreign_scripts
from chiasm.training.corpus import (
    Corpus,
    GivenLinks,
    Linked,
    given_links,
    link_words,
    tokenize,
    used_pairs,
    warn_of_drift,
)
from chiasm.training.held_out import HeldOut, choose_held_out, without
from chiasm.training.ibm4 import noisy_channel
from chiasm.training.joint import joint_grammar
from chiasm.training.language_models import language_models
from chiasm.training.networks import train_networks, with_networks
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import ParallelText
from chiasm.training.presets import PRESETS, Preset
from chiasm.training.steps import Step, run_steps
from chiasm.training.tuning import check_dev, dev_report, tune_model


def _components(
    examples: Examples, lms: tuple[SearchLanguageModel, ...], options: TrainOptions, threads: int
) -> Components:
    preset = PRESETS[options.system, options.preset]
    if options.system == "joint":
        grammar = joint_grammar(examples, options, Workers(threads))
        return Components((grammar,), lms, distortion_limit=preset.distortion_limit)
    if preset.grammar is None:
        return noisy_channel(examples, lms[0], Workers(threads))
    found = extract_grammar(
        examples.source, examples.target, examples.links, preset.grammar, Workers(threads)
    )
    grammar = SearchGrammar(
        found.table, found.feature_names, preset.max_span, orientations=found.orientations
    )
    return Components((grammar,), lms, distortion_limit=preset.distortion_limit)


def _foreign_scripts(corpus: Corpus, examples: Examples) -> tuple[str, ...]:
    def sample(side: Side, text: Sentences) -> list[str]:
        return list(map(side.spell, text.words[:: 1 + len(text.words) // 20_000].tolist()))

    return foreign_scripts(
        sample(corpus.source, examples.source), sample(corpus.target, examples.target)
    )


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
    mends = preset.mends_unknown_words and options.tokenize != "char"
    return Model(
        system=options.system,
        source=corpus.source,
        target=corpus.target,
        components=with_estimates(components, threads),
        weights=dict(preset.weights),
        beam=preset.beam,
        fixed_weights=preset.fixed_weights,
        tuning_method=preset.tuning_method,
        rereads_unknown=mends,
        foreign_scripts=_foreign_scripts(corpus, examples) if mends else (),
        examples=examples,
        options=options.record(),
        report={"pairs_used": len(examples.lines), "pairs_skipped": corpus.skipped},
    )


def _networks(examples: Examples, preset: Preset, threads: int) -> dict[str, Network]:
    return train_networks(examples, preset.networks, threads)


def _link(corpus: Corpus, given: GivenLinks | None, seed: int, threads: int) -> Linked:
    pairs = used_pairs(corpus)
    if given is not None:
        return given_links(corpus, pairs, given)
    linked = link_words(pairs, seed, Workers(threads))
    warn_of_drift(corpus, linked)
    return linked


def _rest(examples: Examples, held: HeldOut | None) -> Examples:
    return examples if held is None else without(examples, held.rows)


def _tune_on_held_out(
    corpus: Corpus,
    held: HeldOut | None,
    rest: Examples,
    networks: dict[str, Network],
    options: TrainOptions,
    threads: int,
) -> dict[str, Any]:
    """What the final model takes over from one that has not seen the held-out pairs.

    That includes the networks, which would gain little from those pairs for twice the time.
    """
    lms = language_models(corpus, rest, PRESETS[options.system, options.preset])
    model = with_networks(untuned_model(corpus, rest, lms, options, threads), networks)
    if held is None:
        logging.getLogger("chiasm").info("Too few pairs to hold some out: the weights are untuned.")
    else:
        model = tune_model(model, held.dev, None, options.seed, threads)
    return {"weights": model.weights, "rescoring": model.rescoring, "dev": model.report.get("dev")}


def _with_aligner(model: Model, linked: Linked) -> Model:
    return replace(model, aligner=linked.aligner)


def _adopt(model: Model, tuned: dict[str, Any]) -> Model:
    report = {"dev": tuned["dev"] | {"held_out": True}} if tuned["dev"] else {}
    return replace(
        model, weights=tuned["weights"], rescoring=tuned["rescoring"], report=model.report | report
    )


def _tune(model: Model, dev: ParallelText, seed: int, threads: int) -> Model:
    return tune_model(model, dev, None, seed, threads)


def _score(model: Model, dev: ParallelText, threads: int) -> Model:
    return replace(model, report=model.report | {"dev": dev_report(model, dev, threads)})


_ALIGN = (
    Step("Tokenising", tokenize, ("text", "mono", "options", "links"), "corpus"),
    Step("Word alignment", _link, ("corpus", "links", "seed", "threads"), "linked"),
    Step("Word alignment", attrgetter("examples"), ("linked",), "examples"),
)
_TUNE_HELD_OUT = (
    Step("Tuning", choose_held_out, ("text", "corpus", "seed"), "held"),
    Step("Tuning", _rest, ("examples", "held"), "rest"),
    Step("Networks", _networks, ("rest", "preset", "threads"), "networks"),
    Step(
        "Tuning",
        _tune_on_held_out,
        ("corpus", "held", "rest", "networks", "options", "threads"),
        "tuned",
    ),
)
_ADD_NETWORKS = (
    Step("Networks", _networks, ("examples", "preset", "threads"), "networks"),
    Step("Networks", with_networks, ("model", "networks"), "model"),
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
    if tune and not has_dev:
        return (*_ALIGN, *_TUNE_HELD_OUT, *_ESTIMATE, _ADOPT)
    untuned = (*_ALIGN, *_ESTIMATE, *_ADD_NETWORKS)
    return (*untuned, _TUNE if tune else _SCORE) if has_dev else untuned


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
        if text.is_from_memories:
            raise ChiasmError(
                "--alignment does not apply to memories. Its lines belong to those of a source "
                "and a target file: give two such files."
            )
    given = {"text": text, "dev": dev, "mono": mono, "links": links, "options": options}
    preset = PRESETS[options.system, options.preset]
    settings = {"preset": preset, "seed": options.seed, "threads": threads}
    with writing(folder, "train") as writer:
        model, seconds = run_steps(_plan(dev is not None, options.tune), given | settings)
        timing = {"seconds": {name: round(spent, 1) for name, spent in seconds.items()}}
        pairs = zip(text.sources, text.targets, strict=True)
        memory = Memory.from_pairs(pairs) if text.is_from_memories else None
        writer.save(replace(model, memory=memory, report=model.report | timing))
