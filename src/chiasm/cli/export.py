from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from chiasm.cli.parameters import Encoding, ModelFolder


def export(
    model: ModelFolder,
    folder: Annotated[Path, Argument(help="A new folder, or an earlier export to replace.")],
    toolkit: Annotated[Literal["moses", "cdec"], Option("--format", help="Who will read it.")],
    text: Annotated[
        Path | None,
        Option("--input", metavar="FILE", help="Also write this text as that decoder needs it."),
    ] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Write a model for Moses or cdec to run."""
    from chiasm.model.folder import open_model
    from chiasm.model.systems import require
    from chiasm.model.systems.system import Capability
    from chiasm.text.reading import read_lines
    from chiasm.toolkits.exporting import export_model

    opened = open_model(model)
    require(opened.system, Capability.EXPORT, "export")
    lines = read_lines(text, encoding) if text else None
    print(export_model(opened, folder, toolkit, lines))
