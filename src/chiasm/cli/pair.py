import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.cli.parameters import Encoding, FormatName, Overwrite


def pair(
    source: Annotated[Path, Argument(help="A document, a file of lines, or a folder.")],
    target: Annotated[Path, Argument(help="Its translation.")],
    output: Annotated[
        Path | None,
        Option("-o", "--output", metavar="MEMORY", help="A .tmx, .tsv or .csv file to write."),
    ] = None,
    model: Annotated[
        Path | None, Option("--model", metavar="MODEL", help="Use this model's words too.")
    ] = None,
    links: Annotated[
        bool, Option("--links", help="Print each group's numbers, from 0, as in [6]:[6, 7].")
    ] = False,
    format: FormatName = None,
    source_lang: Annotated[str | None, Option(metavar="L", help="A code such as en.")] = None,
    target_lang: Annotated[str | None, Option(metavar="L", help="A code such as de.")] = None,
    encoding: Encoding = "utf-8",
    overwrite: Overwrite = False,
) -> None:
    """Make a memory from a document and its translation, or from two folders."""
    options = dict(locals())  # all but this one have the name of a parameter of `chiasm.pair`
    del options["links"]
    from chiasm.api import pairing

    pairs, failed = pairing.pairs_and_failures(**options, allow_same=links and not output)
    if links:
        sys.stdout.writelines(f"{own.file}\t" * bool(own.file) + f"{own.link}\n" for own in pairs)
    elif not output:
        pairing.print_pairs(pairs)
    doubts = [own.group.is_doubtful for own in pairs if own.source and own.target]
    print(
        f"Pairs: {len(doubts):,}, of which doubtful: {sum(doubts):,}. "
        f"Sentences without a partner: {len(pairs) - len(doubts):,}.",
        file=sys.stderr,
    )
    pairing.check_failures(failed)
