import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from chiasm.cli.parameters import Encoding, ModelFolder, Overwrite


def export(
    folder: ModelFolder,
    output: Annotated[
        Path, Argument(help="The TMX file; or a new folder, or an earlier export to replace.")
    ],
    format: Annotated[
        Literal["moses", "cdec", "tmx"], Option("--format", help="Who will read it.")
    ],
    input: Annotated[
        Path | None,
        Option("--input", metavar="FILE", help="Also write this text as that decoder needs it."),
    ] = None,
    source_lang: Annotated[
        str | None, Option(metavar="L", help="For TMX, if the model names none.")
    ] = None,
    target_lang: Annotated[str | None, Option(metavar="L", help="Likewise.")] = None,
    encoding: Encoding = "utf-8",
    overwrite: Overwrite = False,
) -> None:
    """Write a model's pairs and corrections as TMX, or the model for Moses or cdec to run."""
    options = dict(locals())  # each has the name of a parameter of `chiasm.export`
    from chiasm.api import converting

    print(converting.export(**options), file=sys.stderr if format == "tmx" else sys.stdout)
