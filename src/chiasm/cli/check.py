import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from chiasm.cli.parameters import (
    AsJsonLines,
    CheckingModel,
    Encoding,
    FormatName,
    Glossary,
    Protect,
    SkippedChecks,
)


def check(
    source: Annotated[Path, Argument(help="A bilingual file, a source file, or a folder.")],
    target: Annotated[Path | None, Argument(help="The source's translation.")] = None,
    model: CheckingModel = None,
    glossary: Glossary = None,
    protect: Protect = None,
    skip: SkippedChecks = None,
    as_json: AsJsonLines = False,
    format: FormatName = None,
    source_lang: Annotated[str | None, Option(metavar="L", help="A code such as en.")] = None,
    target_lang: Annotated[str | None, Option(metavar="L", help="A code such as de.")] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Find the faults of a translation. Exits 1 if any is an error."""
    options: dict[str, Any] = dict(locals(), protect=protect or (), skip=skip or ())
    del options["as_json"]  # all others have the name of a parameter of `chiasm.check`
    from chiasm.api.reviewing import each_finding

    has_errors = False
    for finding in each_finding(**options):
        print(json.dumps(asdict(finding), ensure_ascii=False) if as_json else finding)
        has_errors |= finding.severity == "error"
    raise Exit(has_errors)
