import sys
from typing import Annotated

from typer import Argument, Option

from chiasm.cli.parameters import ModelFolder

_MOST_TRANSLATIONS = 10


def _marked(text: str, span: tuple[int, int] | None) -> str:
    from chiasm.api.browsing import visible

    if span is None:
        return visible(text)
    opening, closing = ("\x1b[1;4m", "\x1b[0m") if sys.stdout.isatty() else ("⟦", "⟧")
    before, inside, after = map(visible, (text[: span[0]], text[slice(*span)], text[span[1] :]))
    return before + opening + inside + closing + after


def search(
    folder: ModelFolder,
    text: Annotated[str, Argument(help="A source word or phrase, in any case.")],
    limit: Annotated[int, Option(min=0, metavar="N", help="Show the N latest units.")] = 20,
) -> None:
    """Show the units that hold a phrase, and how they translate it."""
    from chiasm.api import browsing
    from chiasm.api.browsing import counted, visible

    found = browsing.search(folder, text, limit)
    shown = f", of which the latest {limit:,} are shown" * (found.count > limit)
    print(f"“{visible(text)}” is in {counted(found.count, 'unit')}{shown}.")
    for translation, count in found.translations[:_MOST_TRANSLATIONS]:
        print(f"{count:7,}  {visible(translation)}")
    for hit in found.hits:
        print(f"\nline {hit.line}" if hit.line else "\ntaught")
        print(f"  {_marked(hit.source, hit.source_span)}\n  {_marked(hit.target, hit.target_span)}")
