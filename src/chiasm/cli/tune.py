import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.cli.parameters import (
    Encoding,
    ModelFolder,
    Scheduler,
    Seed,
    Threads,
    Trees,
    TuningMetric,
)
from chiasm.cli.summary import dev_row, table
from chiasm.tuning.options import Method


def tune(
    folder: ModelFolder,
    source: Annotated[Path, Argument(help="Sentences that the model was not trained on.")],
    references: Annotated[
        list[Path], Argument(metavar="REFERENCE...", help="Their translations, one file or more.")
    ],
    method: Annotated[
        Method | None,
        Option(help="[default: for edits if the model is of a memory, or else its preset's]"),
    ] = None,
    metric: TuningMetric = None,
    trees: Trees = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
) -> None:
    """Tune a model's weights. They change only if the result improves.

    The metric is by default the one that the model was trained for.

    With --trees the model gains the feature `constituent`.
    """
    from chiasm.execution.resources import resources
    from chiasm.text.trees.parsers import open_parser
    from chiasm.training.parallel_text import load
    from chiasm.training.tuning import tune_folder

    dev = load([source, *references], encoding, many_references=True)
    parser = None if trees is None else open_parser(trees, encoding)
    with resources(threads, scheduler=scheduler) as allowed:
        model = tune_folder(folder, dev, method, seed, allowed, parser, metric)
    print(table([dev_row(model.report["dev"])]), file=sys.stderr)
