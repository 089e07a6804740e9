"""What `chiasm explain` does."""

import logging
from collections.abc import Iterator
from pathlib import Path

from chiasm.api.outputs import check_not_input
from chiasm.errors import ChiasmError
from chiasm.explain.explanation import explain
from chiasm.explain.page import page
from chiasm.explain.search_space import search_lines
from chiasm.explain.second_opinion import opinion_lines
from chiasm.explain.text import explanation_lines
from chiasm.model.systems import require
from chiasm.model.systems.system import Capability
from chiasm.storage.output import text_output
from chiasm.text.trees.parsers import open_parser
from chiasm.translation.decoding.source import parse_whole
from chiasm.translation.drafts import Drafter
from chiasm.translation.options import TranslateOptions
from chiasm.translation.rule_sources.constituents import check_uses_trees


def explain_sentence(
    folder: Path, sentence: str, chart: bool, html: Path | None, trees: str | None, base: str | None
) -> Iterator[str]:
    """Yield the lines that say why a sentence is translated so, and draw that on a page."""
    check_not_input(html, folder, Path(trees) if trees else None)
    drafter = Drafter.open(folder, TranslateOptions(base=base))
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
        logging.getLogger("chiasm").info(
            "`translate` takes this sentence whole from the memory or from a correction. "
            "This is what the decoder makes of it."
        )
    explained = explain(model, translation)
    opinion = []
    if drafter.engine_lists:
        opinion = list(opinion_lines(next(drafter.nbest([sentence], 2, 1, trees=parses))))
    if html is not None:
        with text_output(html) as output:
            output.write(page(explained, opinion))
    yield from opinion
    yield from explanation_lines(explained)
    if chart:
        yield ""
        yield from search_lines(line_decoder, sentence, parses)
