"""Training a translator into a folder, going on from whatever earlier runs have finished."""

import logging
from dataclasses import replace
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.execution.resources import Resources, remove_scratch
from chiasm.execution.steps import StepRunner
from chiasm.model.folder import writing
from chiasm.model.memory import Memory
from chiasm.model.model import Model
from chiasm.model.systems import check_applies
from chiasm.storage.results import Results, announced
from chiasm.training.corpus import GivenLinks, warn_of_drift
from chiasm.training.dev_set import check_dev, check_lengths
from chiasm.training.needs import corpus_needs
from chiasm.training.networks import with_networks
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import ParallelText
from chiasm.training.plan import REST, Tuning, settings, training_steps
from chiasm.training.reuse import finished_steps, record_steps


def _tuning_step(run: StepRunner, has_dev: bool, tune: bool) -> str | None:
    if has_dev:
        return "tuned" if tune else "scored"
    if tune and run.value("held") is not None:
        return REST + "tuned"
    if tune:
        logging.getLogger("chiasm").info("Too few pairs to hold some out: the weights are untuned.")
    return None


def _with_weights(model: Model, tuning: Tuning, held_out: bool) -> Model:
    rescoring = model.rescoring and replace(
        model.rescoring, search_weights=tuning["search_weights"]
    )
    report = model.report | {"dev": tuning["dev"] | ({"held_out": True} if held_out else {})}
    return replace(model, weights=tuning["weights"], rescoring=rescoring, report=report)


def _trained(run: StepRunner, has_dev: bool, tune: bool) -> Model:
    warn_of_drift(run.value("corpus"), run.value("linked"))
    tuning = _tuning_step(run, has_dev, tune)
    held_out = tuning == REST + "tuned"
    # Networks would gain little from the held-out pairs, for twice the time.
    networks = REST + "networks" if held_out else "networks"
    found = tuning and run.value(tuning)
    model = with_networks(run.value("untuned"), run.value(networks))
    model = _with_weights(model, found, held_out) if found else model
    report = {
        "pairs_skipped": run.value("corpus").skipped,
        "seconds": {name: round(spent, 1) for name, spent in run.seconds.items()},
        "reused": run.reused,
        "steps": record_steps(run, model, networks, tuning),
    }
    return replace(model, aligner=run.value("linked").aligner, report=model.report | report)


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
    resources: Resources,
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
    given = {"text": text, "dev": dev, "mono": mono, "links": links} | settings(options)
    with writing(folder, "train") as writer:
        remove_scratch(writer.work)
        steps = training_steps(options, links is not None)
        run = StepRunner(steps, given, Results(writer.work), finished_steps(folder))
        if dev is not None:
            check_lengths(dev, run.value("corpus").source.language)
        needs = corpus_needs(run.value("corpus"))
        needs = needs._replace(disk=needs.disk - _bytes_in(writer.work))
        with resources.workers(needs, writer.work) as workers:
            run.means["workers"] = workers
            model = _trained(run, dev is not None, options.tune)
        pairs = zip(text.sources, text.targets, strict=True)
        memory = Memory.from_pairs(pairs) if text.is_from_memories else None
        with announced("saving"):
            writer.save(replace(model, memory=memory))
