import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.cli.parameters import ModelFolder, Trees
from chiasm.errors import ChiasmError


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
) -> None:
    """Show why a sentence is translated as it is."""
    from chiasm.explain import explanation
    from chiasm.explain.page import page
    from chiasm.explain.search_space import search_lines
    from chiasm.explain.text import explanation_lines
    from chiasm.model.systems import require
    from chiasm.model.systems.system import Capability
    from chiasm.storage.output import text_output
    from chiasm.text.trees.parsers import open_parser
    from chiasm.translation.decoding.source import parse_whole
    from chiasm.translation.drafts import Drafter
    from chiasm.translation.rule_sources.constituents import check_uses_trees

    drafter = Drafter.open(folder)
    line_decoder = drafter.line_decoder()
    model = line_decoder.model
    if chart:
        require(model.system, Capability.BEAM_SEARCH, "--chart")
    parses = None
    if trees is not None:
        check_uses_trees(model)
        parses = parse_whole(model, [sentence], open_parser(trees))
    [translation] = line_decoder.translate([sentence], trees=parses)
    if not translation.source_words:
        raise ChiasmError("The sentence has no words. Give one, in quotes.")
    if drafter.has_match(sentence):
        print(
            "`translate` takes this sentence whole from the memory or from a correction. "
            "This is what the decoder makes of it.",
            file=sys.stderr,
        )
    explained = explanation.explain(model, translation)
    if html is not None:
        with text_output(html) as output:
            output.write(page(explained))
    with text_output(None) as output:
        print(*explanation_lines(explained), sep="\n", file=output)
        if chart:
            lines = search_lines(line_decoder, sentence, parses)
            print("", *lines, sep="\n", file=output)
