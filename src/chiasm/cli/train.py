import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand

from chiasm.api.basics import ChiasmError, PresetName, SystemName, Tokenization, TrainOptions
from chiasm.cli.parameters import (
    Base,
    BaseModel,
    Encoding,
    JointDistortion,
    JointMethod,
    JointStop,
    Memory,
    Overwrite,
    Scheduler,
    Seed,
    Threads,
    TuningMetric,
    corpus_paths,
)


class TrainCommand(TyperCommand):
    """`--dev` takes one file or two. Typer's options take a fixed number, so one is padded."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        padded = []
        for before, word, after in zip(["", *args], args, [*args[1:], "--"], strict=False):
            padded.append(word)
            is_first_file = before == "--dev" or word.startswith("--dev=")
            if is_first_file and after.startswith("-") and after != "-":
                padded.append("")
        return super().parse_args(ctx, padded)


def _named_values(settings: list[str]) -> dict[str, str]:
    """Split each NAME=VALUE. Of a name that repeats, the last value counts."""
    for text in settings:
        if "=" not in text:
            raise ChiasmError(f"--set {text:.60} has no `=`. Write it as in --set lm_order=3.")
    return dict(text.split("=", 1) for text in settings)


def train(
    files: Annotated[
        list[Path] | None,
        Argument(
            metavar="INPUT...",
            help="Pairs of text files or of software strings, memories (TMX, XLIFF, PO, Qt, TSV, "
            "CSV, XLSX), and folders of memories. Later ones are newer.",
        ),
    ] = None,
    *,
    output: Annotated[Path, Option("-o", "--output", metavar="MODEL", help="The model folder.")],
    add: Annotated[
        bool,
        Option("--add", help="Keep what MODEL holds, and add its corrections and these files."),
    ] = False,
    overwrite: Overwrite = False,
    dev: Annotated[
        tuple[str, str] | None,
        Option(
            metavar="FILE [FILE]",
            help="Pairs to tune on: a memory, or two text files. [default: hold some out]",
        ),
    ] = None,
    mono: Annotated[
        list[Path] | None,
        Option(metavar="TEXT", help="More target text, for the language model. May be repeated."),
    ] = None,
    corpora: Annotated[
        list[str] | None,
        Option(
            "--corpus",
            metavar="SOURCE,TARGET",
            help="A further corpus or memory, which tuning weighs by itself. May be repeated.",
        ),
    ] = None,
    dictionary: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Words to learn from: TSV, CSV, XLSX or TBX. May be repeated."),
    ] = None,
    system: Annotated[
        SystemName | None, Option(help=f"The kind of model. [default: {TrainOptions.system}]")
    ] = None,
    preset: Annotated[
        PresetName | None, Option(help=f"The recipe. [default: {TrainOptions.preset}]")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option(
            "--set",
            metavar="NAME=VALUE",
            help="Change what the preset chooses. May be repeated. `info --settings` lists them.",
        ),
    ] = None,
    tokenize: Annotated[
        Tokenization | None,
        Option(
            help="none only splits on spaces, and char into characters. "
            "[default: auto; none with --alignment]"
        ),
    ] = None,
    alignment: Annotated[
        Path | None, Option(metavar="LINKS", help="Use these word links (Pharaoh format).")
    ] = None,
    tune: Annotated[bool, Option(help="Tune the weights.")] = TrainOptions.tune,
    metric: TuningMetric = None,
    neural: Annotated[
        bool | None, Option(help="Also train two small networks, which rerank. It takes longer.")
    ] = None,
    base: Base = None,
    base_model: BaseModel = None,
    source_lang: Annotated[str | None, Option(metavar="L", help="A code such as zh.")] = None,
    target_lang: Annotated[str | None, Option(metavar="L", help="A code such as de.")] = None,
    joint_training: JointMethod = None,
    joint_stop: JointStop = None,
    joint_distortion: JointDistortion = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
    seed: Seed = TrainOptions.seed,
) -> None:
    """Learn a translator from parallel text, or from translation memories."""
    options = dict(locals())  # each has the name of a keyword of `chiasm.train`
    if not files and not add:
        where = " Name them before --dev, which takes up to two files." if dev else ""
        raise ChiasmError(f"There is nothing to train on. Give two text files, or memories.{where}")
    options["dev"] = [Path(name) for name in dev if name] if dev else None
    options["settings"] = _named_values(settings or [])
    options["corpora"] = list(map(corpus_paths, corpora or []))
    from chiasm.api import training
    from chiasm.api.summary import training_summary

    training.train(options.pop("files") or [], options.pop("output"), **options)
    print(training_summary(output), file=sys.stderr)
