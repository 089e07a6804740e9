"""Training a translator into a folder, going on from whatever earlier runs have finished."""

import logging
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from chiasm.engines.chat.consent import ServerSource
from chiasm.engines.sources import Source, find_source, open_engine
from chiasm.errors import ChiasmError
from chiasm.execution.resources import Resources, remove_scratch
from chiasm.execution.steps import StepRunner
from chiasm.model.folder import writing
from chiasm.model.model import Model
from chiasm.model.parts import PARTS
from chiasm.model.parts.memory import identity
from chiasm.model.parts.originals import ORIGINALS
from chiasm.model.parts.set_aside import SET_ASIDE
from chiasm.model.parts.source_context import SOURCE_CONTEXT
from chiasm.model.systems import require
from chiasm.model.systems.system import Capability
from chiasm.storage.results import Results, announced
from chiasm.training.assembly import with_parts
from chiasm.training.corpus import warn_of_drift
from chiasm.training.dev_set import check_dev, check_lengths
from chiasm.training.further_text import FurtherText
from chiasm.training.given_links import GivenLinks
from chiasm.training.growing import Growth, originals_of
from chiasm.training.inputs.memories import ranked
from chiasm.training.needs import corpus_needs
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import ParallelText
from chiasm.training.plan import REST, Tuning, step_inputs, training_steps
from chiasm.training.replacing import (
    check_nothing_added_is_lost,
    grows,
    set_aside_by_adding,
    set_aside_by_replacing,
)
from chiasm.training.reuse import finished_outputs, record_steps


def _tuning_step(run: StepRunner, has_dev: bool, tune: bool) -> str | None:
    if has_dev:
        return "tuned" if tune else "scored"
    if tune and run.value("held") is not None:
        return REST + "tuned"
    if tune:
        logging.getLogger("chiasm").info("Too few pairs to hold some out: the weights are untuned.")
    return None


def _with_weights(model: Model, tuning: Tuning, held_out: bool) -> Model:
    report = model.report | {"dev": tuning["dev"] | ({"held_out": True} if held_out else {})}
    weights = model.weights | tuning["weights"]
    return replace(
        model,
        weights=weights,
        turned_down=tuple(tuning["turned_down"]),
        confidence_weights=tuning["confidence"],
        report=report,
    )


def _trained(run: StepRunner, has_dev: bool, options: TrainOptions) -> Model:
    warn_of_drift(run.value("corpus"), run.value("linked"))
    tuning = _tuning_step(run, has_dev, options.tune)
    if options.neural and not run.value("wants_neural"):
        logging.getLogger("chiasm").warning("So few pairs teach no network. --neural is not used.")
    held_out = tuning == REST + "tuned"
    found = tuning and run.value(tuning)
    parts = {part.name: REST * (held_out and part.is_learned_once) + part.name for part in PARTS}
    model = with_parts(run.value("bare"), *map(run.value, parts.values()))
    model = _with_weights(model, found, held_out) if found else model
    report = {
        "version": version("chiasm"),
        "pairs_skipped": run.value("corpus").skipped,
        "seconds": {name: round(spent, 1) for name, spent in run.seconds.items()},
        "reused": run.reused,
    }
    if sizes := run.value("further_pairs"):
        texts = run.value("further").by_feature()
        report["further"] = {own: {"name": texts[own].name, "pairs": sizes[own]} for own in sizes}
    if options.settings.get("source_context") and SOURCE_CONTEXT.of(model) is None:
        logging.getLogger("chiasm").warning(
            "The corpus is too small for source_context. A lower source_context_from forces it."
        )
    steps = record_steps(run, model, parts, tuning)
    return replace(model, report=model.report | report, finished_steps=steps)


def _checked_engine(options: TrainOptions) -> Source | None:
    """Find and load any base engine now, so that no training is wasted if it does not fit."""
    if options.base is None:
        return None
    source = find_source(options.base, options.base_model)
    open_engine(source, (options.source_lang, options.target_lang))
    return source


def _check_further(further: FurtherText, options: TrainOptions, has_links: bool) -> None:
    option = "--corpus" if further.corpora else "--dictionary"
    if further.by_feature():
        require(options.system, Capability.CORPUS_FEATURES, option)
        if has_links:
            raise ChiasmError(f"--alignment has no links for the pairs of {option}. Give one.")


def _commonest_last(text: ParallelText) -> ParallelText:
    """Let the commonest target answer. In a list of spellings, a later line is no newer."""
    counts = [text.repeats.get(identity(unit), 0) for unit in text.units]
    return replace(text, units=ranked(text.units, counts))


def _bytes_in(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*"))


def train(
    text: ParallelText,
    folder: Path,
    options: TrainOptions,
    *,
    dev: ParallelText | None,
    mono: list[str],
    links: GivenLinks | None,
    further: FurtherText,
    resources: Resources,
    growth: Growth | None = None,
    overwrite: bool = False,
) -> None:
    if dev is not None:
        check_dev(dev)
    if links is not None:
        require(options.system, Capability.GIVEN_LINKS, "--alignment")
        if text.is_from_memories:
            raise ChiasmError(
                "--alignment does not apply to memories. Its lines belong to those of a source "
                "and a target file: give two such files."
            )
    _check_further(further, options, links is not None)
    engine = _checked_engine(options)
    if isinstance(engine, ServerSource):
        options = replace(options, base=engine.url, base_model=engine.model)
    elif engine and engine.revision is None:  # so that `--add` finds it from any directory
        options = replace(options, base=engine.name)
    if options.tokenize == "char":
        text = _commonest_last(text)
    given = step_inputs(options) | {"text": text, "further": further, "dev": dev, "mono": mono}
    given |= {"links": links, "engine_source": engine}
    with writing(folder, "train") as writer:
        if growth is None:
            if not overwrite:
                check_nothing_added_is_lost(folder, text, mono, further)
            aside = set_aside_by_replacing(folder, text, (options.source_lang, options.target_lang))
        else:
            aside = set_aside_by_adding(folder, growth)
        has_grown = growth is not None and grows(growth.earlier, folder, text, mono, further)
        remove_scratch(writer.work)
        steps = training_steps(
            options,
            has_links=links is not None,
            has_dev=dev is not None,
            has_corpora=bool(further.corpora),
        )
        run = StepRunner(steps, given, Results(writer.work), finished_outputs(folder))
        if dev is not None:
            check_lengths(dev, run.value("corpus").source.language)
        needs = corpus_needs(run.value("corpus"))
        needs = needs._replace(disk=needs.disk - _bytes_in(writer.work))
        with resources.workers(needs, writer.work) as workers:
            run.means["workers"] = workers
            model = _trained(run, dev is not None, options)
        dev_pairs = dev and run.value("dev_pairs")
        originals = originals_of(model, text, run.value("corpus"), mono, dev_pairs, bool(links))
        originals = replace(originals, further=further.kept(), has_grown=has_grown)
        parts = model.parts | {ORIGINALS.name: originals, SET_ASIDE.name: aside}
        with announced("saving"):
            writer.save(replace(model, parts=parts))
        del run, model, parts, originals, dev_pairs  # Windows cannot remove work that is mapped
