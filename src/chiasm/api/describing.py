"""What `chiasm info` says of a model."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from chiasm.api.summary import Row, table, training_rows
from chiasm.errors import ChiasmError
from chiasm.explain.coverage import coverage_by_sentence, coverage_lines, measure_coverage
from chiasm.jobs.reading import read_paragraphs
from chiasm.model.corrections import LOG, CorrectionLog
from chiasm.model.folder import open_model, size_on_disk
from chiasm.model.model import Model
from chiasm.model.parts.base_engine import server_of
from chiasm.model.parts.originals import ORIGINALS
from chiasm.model.parts.set_aside import log_for
from chiasm.model.setting_values import written
from chiasm.model.settings import SETTINGS, Situation
from chiasm.model.upgrades.older_settings import search_settings
from chiasm.text.corpus import FIRST_WORD

_PRUNED = {"rules": "rules", "lm": "n-grams of lm", "class_lm": "n-grams of class_lm"}


def _pruning_lines(pruned: dict[str, Any]) -> Iterator[str]:
    for part, counts in pruned.items():
        if "found" in counts and "kept" in counts:
            found, kept = counts["found"], counts["kept"]
            yield f"{found - kept:,} of {found:,} {_PRUNED.get(part, part)}, leaving {kept:,}"
        for cause, count in counts.get("by_cause", {}).items():
            yield f"  {count:,}: {cause}"


def _rows(model: Model) -> Iterator[Row]:
    yield "System", model.system
    for option in ("preset", "tokenize", "joint_training", "imported_from"):
        if option in model.options:
            yield option.capitalize().replace("_", " "), model.options[option]
    if given := model.options.get("settings"):
        yield "Settings", " ".join(f"{name}={written(value)}" for name, value in given.items())
    for label, side in (("Source", model.source), ("Target", model.target)):
        words = f"{len(side.vocabulary) - FIRST_WORD:,} distinct words"
        yield label, f"{side.language.code}, {words}" if side.language.code else words
    if server := server_of(model):
        yield "Engine", str(server)
    copied = model.source.language.copied
    for label, shapes in (("Protected tokens", copied.tokens), ("Protected values", copied.values)):
        if shapes:
            yield label, "  ".join(shapes)
    for lm in model.components.language_models:
        entries = lm.automaton.entries
        yield (
            "Language model",
            f"{lm.name}: order {entries[-1]['length']}, {len(entries) - 1:,} n-grams",
        )
    for place, (feature, own) in enumerate(model.report.get("further", {}).items()):
        pairs = f"{own['pairs']:,} pair{'s' * (own['pairs'] > 1)}"
        yield "" if place else "Further text", f"{feature}: {own['name']}, {pairs}"
    yield from training_rows(model)
    for place, line in enumerate(_pruning_lines(model.report.get("pruned", {}))):
        yield "" if place else "Pruned", line
    for place, (name, weight) in enumerate(model.weights.items()):
        yield "" if place else "Weights", f"{weight:9.4f}  {name}"


def describe_settings(folder: Path) -> str:
    """List the settings that apply to the model, and mark those that the user set."""
    model = open_model(folder)
    originals, given = ORIGINALS.of(model), model.options.get("settings", {})
    tokenize = model.source.language.settings()["mode"]
    situation = Situation(model.system, tokenize, bool(originals and originals.had_links))
    rows = []
    for name, setting in SETTINGS.items():
        if not setting.obstacle(situation) and (model.has_preset or name in search_settings(model)):
            value = written(getattr(model.settings, name)) + " (set)" * (name in given)
            rows.append((setting.topic, f"  {name}={value}", f"{setting.meaning} [{setting.kind}]"))
    lines: list[Row] = []
    for topic, own in groupby(rows, itemgetter(0)):
        lines += [(topic, ""), *(row[1:] for row in own)]
    return table(lines)


def verify_folder(folder: Path) -> None:
    """Check every array and correction afresh."""
    faults = []
    for check in (lambda: open_model(folder, verify_afresh=True), CorrectionLog(folder).verify):
        try:
            check()
        except ChiasmError as fault:
            faults.append(str(fault))
    if faults:
        raise ChiasmError("\n".join(faults))


def describe(folder: Path) -> list[Row]:
    model = open_model(folder)
    rows = [("Model", f"{folder}, {size_on_disk(folder) / 1e6:,.1f} MB"), *_rows(model)]
    _, corrections = log_for(model, folder).catch_up()
    if corrections:
        rows.insert(1, ("Corrections", f"{len(corrections):,} in {LOG}"))
    return rows


def describe_coverage(folder: Path, text: Path, encoding: str, by_sentence: bool) -> str:
    """Say how much of a source text the model's words and rules cover."""
    model, lines = open_model(folder), read_paragraphs(text, encoding)
    if by_sentence:
        return "\n".join(coverage_by_sentence(model, lines))
    return "\n".join(coverage_lines(measure_coverage(model, lines)))
