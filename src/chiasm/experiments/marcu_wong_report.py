"""The page that shows the results of `marcu_wong2002.py`."""

from collections.abc import Iterator

from chiasm.experiments import sections
from chiasm.experiments.findings import Json
from chiasm.experiments.page import Markup, element, note, page, table
from chiasm.experiments.sections import MISSING, verdict, with_spread

TITLES = {
    "ibm4": "IBM Model 4",
    "joint-em": "Joint (EM)",
    "joint-constrained": "Joint (constrained)",
    "joint-gibbs": "Joint (Gibbs)",
    "phrase": "Phrase-based",
    "hiero": "Hiero",
}


def report(results: Json) -> str:
    return page(f"Marcu and Wong (2002), repeated on {results['data']['name']}", _body(results))


def _body(results: Json) -> Iterator[Markup]:
    data, comparisons = results["data"], results["comparisons"]
    yield sections.data_note(data)
    of_best = [c for c in comparisons if results["best_joint"] in (c["system"], c["baseline"])]
    yield element("p", " ".join(verdict(comparison, TITLES) for comparison in of_best))
    yield note(
        f"Only pairs of at most {data['longest_sentence']} words a side are used, counting "
        "punctuation. The systems share one trigram language model, and all are tuned on dev. "
        "Phrase-based and Hiero have the settings of Chiang (2005)."
    )
    yield from _scores(results)
    yield from _significance(comparisons)
    yield from _by_length(results)
    yield from _times(results)
    yield from _phrase_pairs(results["phrase_pairs"])
    yield from sections.differences(of_best[:1], TITLES)


def _number(score: float | None) -> str:
    return MISSING if score is None else f"{score:.2f}"


def _scores(results: Json) -> Iterator[Markup]:
    data = results["data"]
    rows = (
        [
            TITLES[name],
            with_spread(system["dev_bleu"]),
            with_spread(system["bleu"]),
            _number(system["unseen_bleu"]),
            _number(results["paper"].get(name, {}).get("bleu")),
        ]
        for name, system in results["systems"].items()
    )
    yield element("h2", "BLEU")
    yield table(["System", "Dev", "Test", "Unseen test", "Paper's test"], rows)
    yield note(
        f"{data['test_sentences_in_training']:,} of the {data['test_sentences']:,} test sources "
        "also occur in training; the unseen test is the rest. The paper had its own sample of the "
        "French and English Hansards, so compare the differences, not the scores. "
        f"sacreBLEU: {data['bleu_signature']}"
    )


def _significance(comparisons: list[Json]) -> Iterator[Markup]:
    rows = (
        [
            f"{TITLES[c['system']]} over {TITLES[c['baseline']]}",
            f"{c['gain']:+.2f}",
            sections.interval_text(c),
            f"{c['p_value']:.4f}",
        ]
        for c in comparisons
    )
    yield table(["Gain", "BLEU", "95% interval", "p"], rows)
    yield note(
        f"{sections.METHOD} Phrase-based is compared with the joint training that did best on dev."
    )


def _by_length(results: Json) -> Iterator[Markup]:
    sizes = results["data"]["test_sentences_by_length"]
    rows = (
        [TITLES[name], *map(_number, system["bleu_by_length"].values())]
        for name, system in results["systems"].items()
    )
    counts = ["Sentences", *(f"{size:,}" for size in sizes.values())]
    yield element("h2", "BLEU by source length")
    yield table(["Words", *(lengths.replace("-", "–") for lengths in sizes)], [*rows, counts])


def _times(results: Json) -> Iterator[Markup]:
    rows = (
        [
            TITLES[name],
            *(f"{system['training_seconds'][clock]:,.1f}" for clock in ("wall", "cpu")),
            f"{sum(system['rules_by_gaps']):,}",
        ]
        for name, system in results["systems"].items()
    )
    yield element("h2", "Training time")
    yield table(["System", "Wall s", "CPU s", "Rules"], rows)
    yield note(
        "For the translation model, without the language model and tuning. The shared word "
        f"alignment took {results['alignment_seconds']['cpu']:,.1f} CPU seconds, which are counted "
        "for each system that needs it. A machine's first run also pays for compiling."
    )


def _phrase_pairs(by_system: Json) -> Iterator[Markup]:
    yield element("h2", "Phrase pairs that the joint model learned")
    yield note("The most frequent with several words on each side. The rank is among all pairs.")
    for name, pairs in by_system.items():
        yield element("h3", TITLES[name])
        yield sections.rule_table(pairs) if pairs else note("None.")
