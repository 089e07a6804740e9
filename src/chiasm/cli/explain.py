from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.cli.parameters import BaseUrl, ModelFolder, Trees


def explain(
    folder: ModelFolder,
    sentence: Annotated[str, Argument(metavar="SENTENCE", help="One sentence, in quotes.")],
    chart: Annotated[
        bool, Option("--chart", help="Print the chart too, or a phrase-based model's stacks.")
    ] = False,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the trees and the alignment on this page.")
    ] = None,
    trees: Trees = None,
    base: BaseUrl = None,
) -> None:
    """Show why a sentence is translated as it is."""
    from chiasm.api.explaining import explain_sentence

    print(*explain_sentence(folder, sentence, chart, html, trees, base), sep="\n")
