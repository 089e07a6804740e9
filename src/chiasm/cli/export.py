import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from chiasm.cli.parameters import Encoding, ModelFolder
from chiasm.errors import ChiasmError


def export(
    model: ModelFolder,
    output: Annotated[
        Path, Argument(help="The TMX file; or a new folder, or an earlier export to replace.")
    ],
    toolkit: Annotated[
        Literal["moses", "cdec", "tmx"], Option("--format", help="Who will read it.")
    ],
    text: Annotated[
        Path | None,
        Option("--input", metavar="FILE", help="Also write this text as that decoder needs it."),
    ] = None,
    source_lang: Annotated[
        str | None, Option(metavar="L", help="For TMX, if the model names none.")
    ] = None,
    target_lang: Annotated[str | None, Option(metavar="L", help="Likewise.")] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Write a model's pairs and corrections as TMX, or the model for Moses or cdec to run."""
    if toolkit == "tmx":
        if text is not None:
            raise ChiasmError("--input does not apply to --format tmx. Leave it out.")
        from chiasm.model.memory_export import export_memory

        count = export_memory(model, output, (source_lang, target_lang))
        print(f"Wrote {count:,} unit{'s' * (count != 1)} to {output}.", file=sys.stderr)
        return
    if source_lang or target_lang:
        raise ChiasmError("--source-lang and --target-lang apply only to --format tmx.")
    from chiasm.model.folder import open_model
    from chiasm.model.systems import require
    from chiasm.model.systems.system import Capability
    from chiasm.text.reading import read_lines
    from chiasm.toolkits.exporting import export_model

    opened = open_model(model)
    require(opened.system, Capability.EXPORT, "export")
    lines = read_lines(text, encoding) if text else None
    print(export_model(opened, output, toolkit, lines))
