"""Test BLEU and chrF of the default system on the tokenised corpora, and what its parts add.

Each figure is of a model that `chiasm train --dev` made. A row of `--ablate` differs from the
default only by its `--set` options.
"""

import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import chiasm
from benchmarks.corpora import LANGUAGES, Corpus, argument_parser, corpus
from benchmarks.measure import CHIASM, measure, print_table
from chiasm.training.parallel_text import load

ABLATIONS = (
    "source_context=off",
    "class_lm=off",
    "source_context=off class_lm=off",
    "lm_order=3",
    "reread_unknown=off drop_foreign=off",
    "smooth_rules=off",
    "lexical_weights=off",
    "count_features=off gap_features=off unaligned_features=off",
    "max_gaps=1",
    "max_gaps=0",
    "max_span=10",
    "aligner=hmm",
    "tuning_method=mert",
)


def scores_of(files: Corpus, folder: Path, settings: str, seed: int, threads: int) -> chiasm.Scores:
    """Train into the folder, which spares the steps that the model there has in common."""
    options = [option for setting in settings.split() for option in ("--set", setting)]
    options += ["--seed", str(seed), "--threads", str(threads)]
    measure([*CHIASM, "train", *files.train_arguments(), *options, "-o", folder])
    test = load([files.test_source, *files.test_references], "utf-8", many_references=True)
    results = chiasm.Translator(folder).translate_batch(test.sources, threads=threads)
    scores = chiasm.evaluate([result.text for result in results], test.references, tokenize="none")
    print(f"{files.test_source} {options}: {cell([scores])}", file=sys.stderr)
    return scores


def cell(runs: list[chiasm.Scores]) -> str:
    return f"{mean(run.bleu for run in runs):.2f} / {mean(run.chrf for run in runs):.2f}"


def column(files: Corpus, rows: list[str], seeds: int, threads: int) -> list[str]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch) / "model"
        return [
            cell([scores_of(files, folder, settings, seed, threads) for seed in range(seeds)])
            for settings in rows
        ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpus", choices=LANGUAGES, nargs="+", default=list(LANGUAGES)[:3])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument(
        "--ablate",
        nargs="*",
        metavar="SETTINGS",
        help='add a row for each, such as "lm_order=3 class_lm=off"; alone, the usual rows',
    )
    arguments = parser.parse_args()
    rows = ["", *(ABLATIONS if arguments.ablate == [] else arguments.ablate or ())]
    columns = [
        column(corpus(arguments.data, name), rows, arguments.seeds, arguments.threads)
        for name in arguments.corpus
    ]
    labels = [" ".join(f"`{own}`" for own in row.split()) or "The default" for row in rows]
    header = ["BLEU / chrF", *(f"`{name}`" for name in arguments.corpus)]
    print_table(header, list(zip(labels, *columns, strict=True)))


if __name__ == "__main__":
    main()
