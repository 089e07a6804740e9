"""The parts of a report that any comparison of systems has. They show what `findings.py` gives."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from chiasm.experiments.findings import Json
from chiasm.experiments.page import Markup, element, labelled, note, rule_side, table
from chiasm.experiments.scoring import LONGEST_NGRAM
from chiasm.metrics.significance import LEVEL, RESAMPLES, SHUFFLES
from chiasm.storage.output import text_output

REPORT = "report.html"
RESULTS = "results.json"
MISSING = "–"
METHOD = (
    f"p is two-sided, by approximate randomisation with {SHUFFLES:,} shuffles, so it is at least "
    f"{1 / SHUFFLES:.4f}. A gain is significant if p is below {LEVEL}. The interval is from "
    f"{RESAMPLES:,} paired resamples of the test set. Neither counts the luck of tuning."
)

#: What to call each system.
Titles = Mapping[str, str]


def save_report(folder: Path, results: Json, html: str) -> None:
    with text_output(folder / RESULTS) as file:
        print(json.dumps(results, indent=1, ensure_ascii=False), file=file)
    with text_output(folder / REPORT) as file:
        file.write(html)


def with_spread(score: Json) -> str:
    deviation = score["deviation"]
    return f"{score['mean']:.2f}" + ("" if deviation is None else f" ± {deviation:.2f}")


def interval_text(comparison: Json) -> str:
    interval = comparison["interval"]
    return "{:+.2f} to {:+.2f}".format(*interval) if interval else MISSING


def verdict(comparison: Json, titles: Titles) -> str:
    system, baseline = titles[comparison["system"]], titles[comparison["baseline"]]
    gain, p = comparison["gain"], comparison["p_value"]
    interval = f"; 95% interval {interval_text(comparison)}" * bool(comparison["interval"])
    return (
        f"{system} is {abs(gain):.2f} BLEU {'below' if gain < 0 else 'above'} {baseline}, which is "
        f"{'significant' if p < LEVEL else 'not significant'} (p = {p:.4f}{interval})."
    )


def data_note(data: Json) -> Markup:
    references = data["test_references"]
    mono = f" and {data['mono_lines']:,} more lines for the language model" * bool(
        data["mono_lines"]
    )
    return note(
        f"{data['source_lang']} → {data['target_lang']}. Trained on {data['train_pairs']:,} pairs"
        f"{mono}, tuned on {data['dev_sentences']:,} sentences, and tested on "
        f"{data['test_sentences']:,} with {references} reference{'s' * (references > 1)} each."
    )


def precisions(systems: Json, titles: Titles) -> Iterator[Markup]:
    yield element("h2", "N-gram precisions")
    yield table(
        ["System", *map(str, range(1, LONGEST_NGRAM + 1)), "Length"],
        (
            [titles[name], *(f"{p:.1f}" for p in s["precisions"]), f"{s['length_ratio']:.3f}"]
            for name, s in systems.items()
        ),
    )
    yield note("In percent on the test set, as means. Length is the output's over the references'.")


def grammar_sizes(systems: Json, titles: Titles) -> Iterator[Markup]:
    sizes = {titles[name]: system["rules_by_gaps"] for name, system in systems.items()}
    yield element("h2", "Grammars")
    yield table(
        ["System", "Rules", "No gap", "One gap", "Two gaps"],
        ([title, *(f"{n:,}" for n in (sum(counts), *counts))] for title, counts in sizes.items()),
    )


def rule_table(rules: list[Json]) -> Markup:
    rows = (
        (rule_side(r["source"]), rule_side(r["target"]), f"{r['count']:,.1f}", f"{r['rank']:,}")
        for r in rules
    )
    return table(["Source", "Target", "Count", "Rank"], rows, texts=2)


def _sentence(sentence: Json, titles: Titles) -> Markup:
    outputs = (
        (f"{titles[name]} ({sentence['bleu'][name]:.0f})", text)
        for name, text in sentence["translations"].items()
    )
    references = (("Reference", text) for text in sentence["references"])
    return labelled([(f"Line {sentence['line']}", sentence["source"]), *references, *outputs])


def differences(comparisons: list[Json], titles: Titles) -> Iterator[Markup]:
    yield element("h2", "Where the systems differ most")
    yield note("By smoothed sentence BLEU, in brackets, between each system's best run on dev.")
    for comparison in comparisons:
        system, baseline = titles[comparison["system"]], titles[comparison["baseline"]]
        for way in ("better", "worse"):
            yield element("h3", f"{system} is {way} than {baseline}")
            yield from [_sentence(s, titles) for s in comparison[way]] or [note("Nowhere.")]
