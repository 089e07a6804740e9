from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def import_(
    config: Annotated[Path, Argument(help="A moses.ini, cdec.ini or joshua.config.")],
    output: Annotated[Path, Option("-o", "--output", metavar="MODEL", help="The folder to write.")],
) -> None:
    """Convert a model of Moses, cdec or Joshua."""
    from chiasm.api import converting
    from chiasm.api.summary import training_summary

    converting.import_(config, output)
    print(training_summary(output))
