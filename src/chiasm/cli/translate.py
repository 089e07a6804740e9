import logging
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.cli.parameters import Encoding, ModelFolder, Threads, Trees


def translate(
    folder: ModelFolder,
    file: Annotated[
        Path | None, Argument(help="One sentence per line. [default: standard input]")
    ] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FILE", help="[default: standard output]")
    ] = None,
    nbest: Annotated[
        int | None, Option(min=1, metavar="N", help="Print the N best translations, as Moses does.")
    ] = None,
    pop_limit: Annotated[
        int | None, Option(min=1, metavar="N", help="Higher searches more widely and more slowly.")
    ] = None,
    keep_unknown: Annotated[
        bool, Option("--keep-unknown", help="Copy every unknown word, even in another script.")
    ] = False,
    trees: Trees = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Translate text, one line for each line."""
    from chiasm.formats.moses_text import nbest_line
    from chiasm.model.folder import open_model
    from chiasm.runtime.executor import thread_count
    from chiasm.runtime.output import text_output
    from chiasm.runtime.progress import progress
    from chiasm.text.reading import iter_lines
    from chiasm.text.streaming import as_they_arrive
    from chiasm.text.trees.parsers import open_parser
    from chiasm.translation.constituents import check_uses_trees
    from chiasm.translation.engine import Engine
    from chiasm.translation.source import parse

    engine = Engine(open_model(folder), pop_limit, keep_unknown)
    parser = None
    if trees is not None:
        check_uses_trees(engine.model)
        parser = open_parser(trees, encoding)
    file = None if file == Path("-") else file
    # Counting a file's lines also finds a bad byte before any output is written.
    total = sum(1 for _ in iter_lines(file, encoding)) if file and file.is_file() else None
    has_bar = total and (output or not sys.stdout.isatty())
    done = left_out = 0
    with (
        text_output(output) as out,
        progress("Translating", total) if has_bar else nullcontext(lambda _: None) as advance,
    ):
        for lines in as_they_arrive(iter_lines(file, encoding)):
            parses = parse(engine.model, lines, parser, done + 1) if parser else None
            for results in engine.nbest(lines, nbest or 1, thread_count(threads), done + 1, parses):
                for r in results:
                    print(nbest_line(done, r.text, r.features, r.score) if nbest else r, file=out)
                done, left_out = done + 1, left_out + results[0].left_out_count
                advance(1)
            out.flush()
        if parser:
            parser.finish()
    if left_out:
        logging.getLogger("chiasm").warning(
            f"Unknown words in the source's script were left out ({left_out:,}). "
            "--keep-unknown copies them."
        )
