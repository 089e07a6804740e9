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
    source: Annotated[Path, Argument(help="Source sentences, or lines of `source ||| target`.")],
    target: Annotated[Path | None, Argument(help="Their translations.")] = None,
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
    lexicon: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write the words' translation probabilities, as TSV."),
    ] = None,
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
    options = dict(locals())  # all but this one have the name of a keyword of `align_files`
    del options["scores"]
    from chiasm.api.aligning import align_files

    for links in align_files(**options):
        print(links.in_pharaoh_format() + (f" ||| {links.score:.3f}" if scores else ""))
