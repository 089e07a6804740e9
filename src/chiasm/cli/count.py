import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from chiasm.api.basics import ChiasmError
from chiasm.cli.parameters import (
    AsJson,
    Encoding,
    FormatName,
    Glossary,
    ModelFolder,
    Protect,
    Threads,
)


def count(
    model: ModelFolder,
    path: Annotated[Path, Argument(metavar="FILE|FOLDER", help="What is to be translated.")],
    as_json: AsJson = False,
    format: FormatName = None,
    glossary: Glossary = None,
    protect: Protect = None,
    redraft: Annotated[
        bool, Option("--redraft", help="Count translations that await review as untranslated.")
    ] = False,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Count words by repetition and match, and the edits to expect."""
    options: dict[str, Any] = dict(locals(), protect=protect or ())
    del options["as_json"]  # all others have the name of a parameter of `chiasm.count`
    from chiasm.api import counting

    found = counting.count(**options)
    print(json.dumps(found.as_dict(), indent=2) if as_json else found)
    if found.failed:
        raise ChiasmError(f"Not counted, for the causes above: {', '.join(found.failed)}.")
