import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from chiasm.cli.parameters import (
    AsJsonLines,
    CheckingModel,
    Encoding,
    Glossary,
    Overwrite,
    Protect,
    SkippedChecks,
)


def merge(
    source: Annotated[Path, Argument(help="The file that was translated.")],
    xliff: Annotated[Path, Argument(help="The XLIFF that translate made of it, as reviewed.")],
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="The translation.")],
    model: CheckingModel = None,
    glossary: Glossary = None,
    protect: Protect = None,
    skip: SkippedChecks = None,
    as_json: AsJsonLines = False,
    format: Annotated[
        str | None, Option(metavar="NAME", help="As for translate. [default: as the XLIFF says]")
    ] = None,
    encoding: Encoding = "utf-8",
    overwrite: Overwrite = False,
) -> None:
    """Put a reviewed XLIFF's targets back into their file. Exits 1 if any has an error."""
    options: dict[str, Any] = dict(locals(), protect=protect or (), skip=skip or ())
    del options["as_json"]  # all others have the name of a parameter of `chiasm.merge`
    from chiasm.api import merging

    report = merging.merge(**options)
    for finding in report.findings:
        print(json.dumps(asdict(finding), ensure_ascii=False) if as_json else finding)
    raise Exit(report.has_errors)
