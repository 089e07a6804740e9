import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.api.basics import Method
from chiasm.cli.parameters import (
    BaseUrl,
    Encoding,
    ModelFolder,
    Scheduler,
    Seed,
    Threads,
    Trees,
    TuningMetric,
)


def tune(
    folder: ModelFolder,
    source: Annotated[
        Path, Argument(help="Sentences, or a memory, that the model was not trained on.")
    ],
    references: Annotated[
        list[Path] | None,
        Argument(metavar="[REFERENCE]...", help="The sentences' translations, one file or more."),
    ] = None,
    method: Annotated[
        Method | None,
        Option(help="[default: for edits if the model is of a memory, or else its preset's]"),
    ] = None,
    metric: TuningMetric = None,
    trees: Trees = None,
    base: BaseUrl = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    scheduler: Scheduler = None,
    seed: Seed = 0,
) -> None:
    """Tune a model's weights. They change only if the result improves.

    The metric is by default the one that the model was trained for.

    With --trees the model gains the feature `constituent`.
    """
    from chiasm.api.summary import dev_row, table
    from chiasm.api.tuning import tune_in_place

    files = [source, *(references or [])]
    dev = tune_in_place(
        folder, files, method, metric, trees, encoding, threads, scheduler, seed, base
    )
    print(table([dev_row(dev)]), file=sys.stderr)
