"""Chiang (2005): phrases against hierarchical phrases, with and without a constituent feature."""

import logging
from collections.abc import Iterator
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.execution.workers import Workers
from chiasm.experiments import chiang_weights, sections
from chiasm.experiments.dataset import Dataset
from chiasm.experiments.findings import Findings, Json, frequent_rules
from chiasm.experiments.output_folder import output_folder
from chiasm.experiments.page import Markup, element, note, page, table
from chiasm.experiments.sections import MISSING, verdict, with_spread
from chiasm.experiments.systems import Systems
from chiasm.text.trees.parsers import SPACY_PREFIX, SyntaxParser, TreeFile, open_parser

TITLES = {"phrase": "Phrase-based", "hiero": "Hiero", "constituent": "Hiero + constituent"}

#: Chinese to English, trained on the FBIS corpus. Each gain is over the system before.
PAPER: Json = {
    "phrase": {"bleu": 26.76},
    "hiero": {"bleu": 28.77, "dev_bleu": 31.4, "relative_gain": 7.5, "p_value": "< 0.01"},
    "constituent": {
        "bleu": 28.81,
        "dev_bleu": 32.2,
        "relative_gain": 0.1,
        "p_value": "not significant",
    },
}

_RULES_SHOWN = 20


def _parsers(data: Dataset, trees: str | None, encoding: str) -> list[SyntaxParser]:
    """Return the parsers of dev and of test, or none if there are no trees."""
    if trees is None:
        return [TreeFile(path, encoding) for path in data.tree_files]
    if not trees.startswith(SPACY_PREFIX):
        raise ChiasmError(
            f"--trees is {trees}, but one file cannot serve dev and test. Give spacy:PIPELINE, or "
            f"put dev.{data.source_lang}.tree and test.{data.source_lang}.tree beside the data."
        )
    return [open_parser(trees)] * 2


def run(
    data: Dataset, folder: Path, seeds: int, trees: str | None, encoding: str, workers: Workers
) -> Json:
    """Make whatever `folder` still lacks, and write the report there."""
    parsers = _parsers(data, trees, encoding)
    if not parsers:
        logging.getLogger("chiasm").info("There are no trees, so the third system is left out.")
    with output_folder(folder) as output:
        systems = Systems(data, output, workers)
        parses = systems.parses("hiero", *parsers) if parsers else None
        outcomes = [
            systems.outcome("phrase", "phrase", seeds),
            systems.outcome("hiero", "hiero", seeds),
        ]
        if parses:
            outcomes.append(systems.outcome("constituent", "hiero", seeds, parses))
    findings, names = Findings(data, outcomes), [outcome.name for outcome in outcomes]
    found = {name: findings.system(name) for name in names}
    results = {
        "experiment": "chiang2005",
        "data": findings.data(),
        "seeds": seeds,
        "systems": found,
        "weights": chiang_weights.beside_the_papers(found),
        "comparisons": list(map(findings.comparison, names[1:], names)),
        "rules_with_gaps": frequent_rules(systems.model("hiero"), _RULES_SHOWN, least_gaps=1),
        "paper": PAPER,
    }
    title = f"Chiang (2005), repeated on {data.name}"
    sections.save_report(folder, results, page(title, _report(results)))
    return results


def _percent(value: float | None) -> str:
    return MISSING if value is None else f"{value:+.1f}%"


def _scores(results: Json) -> Iterator[Markup]:
    rows = (
        [
            TITLES[name],
            with_spread(system["dev_bleu"]),
            with_spread(system["bleu"]),
            str(PAPER[name].get("dev_bleu", MISSING)),
            str(PAPER[name]["bleu"]),
        ]
        for name, system in results["systems"].items()
    )
    yield element("h2", "BLEU")
    yield table(["System", "Dev", "Test", "Paper's dev", "Paper's test"], rows)
    seeds = results["seeds"]
    runs = f"Mean ± standard deviation over {seeds} tuning seeds." if seeds > 1 else "One tuning."
    yield note(
        f"{runs} The paper translated Chinese news after training on the FBIS corpus, so compare "
        f"the differences, not the scores. sacreBLEU: {results['data']['bleu_signature']}"
    )


def _significance(comparisons: list[Json]) -> Iterator[Markup]:
    rows = (
        [
            f"{TITLES[c['system']]} over {TITLES[c['baseline']]}",
            f"{c['gain']:+.2f}",
            sections.interval_text(c),
            _percent(c["relative_gain"]),
            f"{c['p_value']:.4f}",
            _percent(PAPER[c["system"]]["relative_gain"]),
            PAPER[c["system"]]["p_value"],
        ]
        for c in comparisons
    )
    yield table(["Gain", "BLEU", "95% interval", "Relative", "p", "Paper's", "Paper's p"], rows)
    yield note(sections.METHOD)


def _report(results: Json) -> Iterator[Markup]:
    systems, comparisons = results["systems"], results["comparisons"]
    yield sections.data_note(results["data"])
    yield element("p", " ".join(verdict(comparison, TITLES) for comparison in comparisons))
    yield note(
        "The systems share one word alignment and one trigram language model, and are tuned by "
        "MERT. The phrase-based one has Pharaoh's settings: its distortion limit of 4 is a "
        "handicap where the two languages order words very differently."
        + " There were no trees, so the constituent feature is left out."
        * (len(systems) < 3)
    )
    yield from _scores(results)
    yield from _significance(comparisons)
    yield from sections.precisions(systems, TITLES)
    yield from chiang_weights.section(results["weights"], TITLES)
    yield from sections.grammar_sizes({n: systems[n] for n in ("phrase", "hiero")}, TITLES)
    yield element("h3", "The most frequent rules with gaps")
    yield sections.rule_table(results["rules_with_gaps"])
    yield note("A phrase pair's rules share a count of 1. The rank is among all of Hiero's rules.")
    yield from sections.differences(comparisons, TITLES)
