from pathlib import Path
from typing import Annotated

from typer import Option

from chiasm.api.basics import ChiasmError
from chiasm.cli.parameters import Encoding, ModelFolder


def info(
    folder: ModelFolder,
    verify: Annotated[
        bool, Option("--verify", help="Check every array and correction afresh.")
    ] = False,
    coverage: Annotated[
        Path | None,
        Option(metavar="FILE", help="Report instead how much of this source text is covered."),
    ] = None,
    by_sentence: Annotated[
        bool, Option("--by-sentence", help="With --coverage: give each sentence a row.")
    ] = False,
    settings: Annotated[
        bool, Option("--settings", help="List instead what `train --set` takes, with its values.")
    ] = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Describe a model, its settings, or how much of a text it covers."""
    from chiasm.api import describing
    from chiasm.api.summary import table

    if settings and coverage is not None:
        raise ChiasmError("--settings and --coverage are two reports. Ask for one at a time.")
    if by_sentence and coverage is None:
        raise ChiasmError("--by-sentence needs a text. Give it with --coverage FILE.")
    if verify:
        describing.verify_folder(folder)
    if settings:
        print(describing.describe_settings(folder))
    elif coverage is not None:
        print(describing.describe_coverage(folder, coverage, encoding, by_sentence))
    else:
        print(table(describing.describe(folder) + [("Arrays", "all intact")] * verify))
