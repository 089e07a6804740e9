"""Test BLEU and chrF of the default system on the tokenised corpora, and what its parts add.

Seeds affect tuning alone, so each corpus is trained once. A row without some parts is tuned afresh,
with the first seed.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import chiasm
from benchmarks.corpora import LANGUAGES, Corpus, argument_parser, corpus
from benchmarks.measure import print_table
from chiasm.execution.workers import Workers
from chiasm.model.folder import open_model
from chiasm.model.model import Model
from chiasm.model.parts.source_context import SOURCE_CONTEXT
from chiasm.search.estimates import with_estimates
from chiasm.training.parallel_text import load
from chiasm.training.tuning import tune_model
from chiasm.translation.engine import Engine


def without_context(model: Model) -> Model:
    return replace(model, parts={n: p for n, p in model.parts.items() if n != SOURCE_CONTEXT.name})


def without_class_model(model: Model) -> Model:
    components, weights = model.components, dict(model.weights)
    weights["lm"] += weights.pop("class_lm")
    components = replace(
        components,
        language_models=components.language_models[:1],
        grammars=tuple(replace(grammar, estimates=None) for grammar in components.grammars),
    )
    return replace(model, components=with_estimates(components), weights=weights)


def tuned_rows(
    model: Model, files: Corpus, seeds: int, threads: int, ablates: bool
) -> Iterator[tuple[str, Model]]:
    dev = load(files.dev, "utf-8")
    for seed in range(seeds):
        yield "+ source context (the default)", tune_model(model, dev, None, seed, Workers(threads))
    if not ablates:
        return
    plain = without_context(model)
    yield "+ class language model", tune_model(plain, dev, None, 0, Workers(threads))
    plain = without_class_model(plain)
    yield "+ unknown words", tune_model(plain, dev, None, 0, Workers(threads))
    plain = replace(plain, rereads_unknown=False, foreign_scripts=())
    yield "Grammar and 5-gram model", tune_model(plain, dev, None, 0, Workers(threads))


def measure_corpus(
    files: Corpus, seeds: int, threads: int, ablates: bool
) -> dict[str, list[chiasm.Scores]]:
    test = load([files.test_source, *files.test_references], "utf-8", many_references=True)
    rows: dict[str, list[chiasm.Scores]] = {}
    with TemporaryDirectory() as scratch:
        folder = Path(scratch) / "model"
        chiasm.train(
            files.train, folder, mono=files.mono, tokenize="none", tune=False, threads=threads
        )
        for label, model in tuned_rows(open_model(folder), files, seeds, threads, ablates):
            texts = [result.text for result in Engine.of(model).translate(test.sources, threads)]
            scores = chiasm.evaluate(texts, test.references, tokenize="none")
            rows.setdefault(label, []).append(scores)
            print(
                f"{label}: BLEU {scores.bleu:.2f}, chrF {scores.chrf:.2f}, "
                f"length ratio {scores.length_ratio:.3f}, {model.report['dev']}, {model.weights}",
                file=sys.stderr,
            )
    return rows


def cell(runs: list[chiasm.Scores]) -> str:
    return f"{mean(run.bleu for run in runs):.2f} / {mean(run.chrf for run in runs):.2f}"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpus", choices=LANGUAGES, nargs="+", default=list(LANGUAGES)[:3])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--ablate", action="store_true", help="also without each part")
    arguments = parser.parse_args()
    columns = [
        measure_corpus(
            corpus(arguments.data, name), arguments.seeds, arguments.threads, arguments.ablate
        )
        for name in arguments.corpus
    ]
    print_table(
        ["BLEU / chrF", *(f"`{name}`" for name in arguments.corpus)],
        [[label, *(cell(rows[label]) for rows in columns)] for label in reversed(columns[0])],
    )


if __name__ == "__main__":
    main()
