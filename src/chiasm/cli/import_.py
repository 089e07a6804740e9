from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.cli.summary import training_summary


def import_(
    config: Annotated[Path, Argument(help="A moses.ini, cdec.ini or joshua.config.")],
    output: Annotated[Path, Option("-o", "--output", metavar="MODEL", help="The folder to write.")],
) -> None:
    """Convert a model of Moses, cdec or Joshua."""
    from chiasm.model.folder import writing
    from chiasm.toolkits.importing import import_model

    with writing(output, "import") as writer:
        writer.save(import_model(config))
    print(training_summary(output))
