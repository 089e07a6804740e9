from enum import Enum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.api.basics import FORMAT_NAMES, TranslateOptions
from chiasm.cli.parameters import (
    BaseUrl,
    Encoding,
    MinConfidence,
    ModelFolder,
    Overwrite,
    Scheduler,
    Threads,
    Trees,
)

Format = Enum("Format", {name: name for name in FORMAT_NAMES})  # type: ignore[misc]


def translate(
    folder: ModelFolder,
    file: Annotated[
        Path | None,
        Argument(
            help="Sentences, one per line; a document; or a folder. [default: standard input]"
        ),
    ] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="PATH", help="[default: standard output]")
    ] = None,
    format: Annotated[
        Format | None,
        Option(
            metavar="NAME",
            help=f"One of {', '.join(FORMAT_NAMES)}. [default: by the suffix, or else lines]",
        ),
    ] = None,
    glossary: Annotated[
        Path | None, Option(metavar="FILE", help="Terms to use always, as TSV, CSV, XLSX or TBX.")
    ] = None,
    protect: Annotated[
        list[str] | None, Option(metavar="REGEX", help="Copy what matches. May be repeated.")
    ] = None,
    min_confidence: MinConfidence = 0.0,
    redraft: Annotated[
        bool, Option("--redraft", help="Also replace stale translations, and unreviewed ones.")
    ] = False,
    overwrite: Overwrite = False,
    nbest: Annotated[
        int | None, Option(min=1, metavar="N", help="Print the N best translations, as Moses does.")
    ] = None,
    pop_limit: Annotated[
        int | None, Option(min=1, metavar="N", help="Higher searches more widely and more slowly.")
    ] = None,
    keep_unknown: Annotated[
        bool, Option("--keep-unknown", help="Copy every unknown word whole.")
    ] = False,
    base: BaseUrl = None,
    trees: Trees = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    scheduler: Scheduler = None,
) -> None:
    """Translate text line by line, or documents, software strings and subtitles."""
    from chiasm.api.filling import translate_path

    translate_path(
        folder,
        TranslateOptions(pop_limit, keep_unknown, glossary, protect or (), encoding, base=base),
        min_confidence,
        threads,
        scheduler,
        file=None if file == Path("-") else file,
        output=output,
        encoding=encoding,
        nbest=nbest,
        trees=trees,
        redraft=redraft,
        overwrite=overwrite,
        format_name=format.value if format else None,
    )
