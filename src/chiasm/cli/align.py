from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.alignment.options import AlignOptions, ModelName, Symmetrization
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
from chiasm.training.options import Tokenization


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
    options = dict(locals())  # all but four have the name of a keyword of `api.align`
    del options["source"], options["target"], options["scores"], options["lexicon"]
    from chiasm import api
    from chiasm.alignment.pharaoh import format_links
    from chiasm.storage.output import text_output
    from chiasm.text.reading import iter_lines
    from chiasm.toolkits.fast_align import split_pairs

    pairs = [source, target] if target else split_pairs(iter_lines(source, encoding), str(source))
    with text_output(lexicon) if lexicon else nullcontext() as table:
        aligned = api.align(pairs, **options)
        if table:
            table.writelines(
                f"{source or ''}\t{target or ''}\t{onward:.6g}\t{back:.6g}\n"
                for source, target, onward, back in aligned.lexicon
            )
    with text_output(None) as output:
        for links in aligned:
            score = f" ||| {links.score:.3f}" if scores else ""
            output.write(f"{format_links(links)}{score}\n")
