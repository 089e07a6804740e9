"""A model described in a few lines."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from chiasm.model.folder import open_model
from chiasm.model.model import Model
from chiasm.model.parts.memory import MEMORY

Row = tuple[str, str]


def table(rows: Iterable[Row]) -> str:
    listed = list(rows)
    width = max(len(label) for label, _ in listed)
    return "\n".join(f"{label:<{width}}  {value}".rstrip() for label, value in listed)


def dev_row(dev: dict[str, Any]) -> Row:
    sentences = f"{dev['sentences']:,} {'held-out ' * dev.get('held_out', False)}sentences"
    method = "tuned for edits" if dev.get("method") == "risk" else dev.get("method", "").upper()
    tuned = f"{method}, {dev['rounds']} rounds" if method else "untuned"
    if dev.get("metric") == "chrf":
        return "Dev chrF", f"{dev['chrf']:.2f} on {sentences} ({tuned})"
    return "Dev BLEU", f"{dev['bleu']:.2f} on {sentences} ({tuned}; tok:{dev['bleu_tokenize']})"


def _trial_text(trial: dict[str, Any], metric: str) -> str:
    before, after = trial["without"], trial["with"]
    name = {"bleu": "BLEU", "chrf": "chrF"}[metric]
    score = f"{name} {before[metric]:.2f} → {after[metric]:.2f}"
    edits = f"edits {before['edits']:.1f}% → {after['edits']:.1f}%"
    return f"{score}, {edits}" + (
        "" if trial["used"] else ". That is no real gain: it is not used."
    )


def training_rows(model: Model) -> Iterator[Row]:
    report, memory = model.report, MEMORY.of(model)
    if "version" in report:
        yield "Trained by", f"chiasm {report['version']}"
    if "pairs_used" in report:
        skipped = report["pairs_skipped"]
        causes = "; ".join(f"{count:,} with {cause}" for cause, count in skipped.items())
        counts = f"{report['pairs_used']:,} used, {sum(skipped.values()):,} skipped"
        yield "Pairs", f"{counts} ({causes})" if causes else counts
    if memory is not None:
        yield "Memory", f"{len(memory):,} segments for exact matches"
        codes = [side.language.code for side in (model.source, model.target)]
        if any(codes):
            yield "Languages", " → ".join(code or "not named" for code in codes)
    yield "Rules", f"{sum(len(g.table.rules) for g in model.components.grammars):,}"
    if "dev" in report:
        yield dev_row(dev := report["dev"])
        if "edits" in dev:
            edits = f"{dev['edits']:.0f}% of characters needed an edit"
            yield "Expect", f"{dev['exact']:.0f}% of those drafts were exact, and {edits}"
        for name, trial in dev.get("extras", {}).items():
            yield f"With --{name}", _trial_text(trial, dev.get("metric", "bleu"))
    for place, (step, seconds) in enumerate(report.get("seconds", {}).items()):
        yield "" if place else "Time", f"{seconds:6.1f} s  {step.lower()}"


def training_summary(folder: Path) -> str:
    return table([("Model", str(folder)), *training_rows(open_model(folder))])
