import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.api.basics import AlignOptions, ModelName, Symmetrization, Tokenization
from chiasm.cli.parameters import (
    Encoding,
    JointDistortion,
    JointMethod,
    JointStop,
    Memory,
    Scheduler,
    Seed,
    Threads,
)


def align(
    files: Annotated[
        list[Path],
        Argument(
            metavar="INPUT...",
            help="Two text files, a file of `source ||| target` lines, or whatever `train` reads.",
        ),
    ],
    model: Annotated[ModelName, Option(help="The alignment model.")] = AlignOptions.model,
    symmetrize: Annotated[
        Symmetrization, Option(help="How the two directions are joined.")
    ] = AlignOptions.symmetrize,
    tokenize: Annotated[
        Tokenization | None,
        Option(help="Links count these tokens. [default: none, or the loaded aligner's]"),
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="FOLDER", help="Keep the trained aligner here.")
    ] = None,
    load: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Apply a saved aligner, or a model's, and train nothing."),
    ] = None,
    scores: Annotated[
        bool, Option("--scores", help="Print `links ||| score`. Mismatched pairs score low.")
    ] = False,
    with_text: Annotated[
        bool, Option("--with-text", help="Print each pair's tokens before its links, as TSV.")
    ] = False,
    gold: Annotated[
        Path | None,
        Option(metavar="FILE", help="Report the error rate against these links of the last pairs."),
    ] = None,
    lexicon: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write the words' translation probabilities, as TSV."),
    ] = None,
    source_lang: Annotated[str | None, Option(metavar="L", help="A memory's source.")] = None,
    target_lang: Annotated[str | None, Option(metavar="L", help="A memory's target.")] = None,
    joint_training: JointMethod = None,
    joint_stop: JointStop = None,
    joint_distortion: JointDistortion = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
    seed: Seed = AlignOptions.seed,
) -> None:
    """Link the words of sentence pairs. Prints a line of `i-j` for each pair."""
    options = dict(locals())  # all but these two have the name of a keyword of `align_files`
    del options["scores"], options["with_text"]
    from chiasm.api.aligning import align_files

    aligned, against_gold = align_files(**options)
    for links in aligned:
        text = map(" ".join, (links.source_words, links.target_words)) if with_text else ()
        score = f" ||| {links.score:.3f}" if scores else ""
        print(*text, links.in_pharaoh_format() + score, sep="\t")
    if against_gold:
        print(against_gold, file=sys.stderr)
