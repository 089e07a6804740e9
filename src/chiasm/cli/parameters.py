"""Parameters that mean the same on every command."""

from pathlib import Path
from typing import Annotated

import typer

from chiasm.api.basics import JointOptions, JointTraining, Metric

ModelFolder = Annotated[Path, typer.Argument(metavar="MODEL", help="A model folder.")]
Threads = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Threads to use. [default: one per core]")
]
Memory = Annotated[
    str | None,
    typer.Option(metavar="SIZE", help="Such as 800M or 6G. [default: 3/4 of the machine's]"),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The same seed gives the same result.")]
Encoding = Annotated[
    str, typer.Option(metavar="NAME", help="Encoding of input that does not state its own.")
]
Trees = Annotated[
    str | None,
    typer.Option(
        metavar="FILE",
        help="Trees of the source, in brackets or CoNLL-U, or spacy:PIPELINE to parse it.",
    ),
]
Glossary = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Terms that are always used: TSV, CSV or TBX.")
]
Protect = Annotated[
    list[str] | None,
    typer.Option(metavar="REGEX", help="Text that must come through unchanged. May be repeated."),
]
TuningMetric = Annotated[
    Metric | None,
    typer.Option(help="What to tune for. [default: edits for a memory, or else bleu]"),
]
Base = Annotated[
    str | None,
    typer.Option(
        metavar="ENGINE",
        help="An engine to put under the memory: a chat server's URL, a folder or a hub name.",
    ),
]
BaseModel = Annotated[
    str | None, typer.Option(metavar="NAME", help="The server's model. [default: its only one]")
]
BaseUrl = Annotated[
    str | None,
    typer.Option(metavar="URL", help="Let the model's engine be asked at this chat server."),
]
Overwrite = Annotated[
    bool, typer.Option("--overwrite", help="Replace an output that may hold a person's work.")
]
CheckingModel = Annotated[
    Path | None,
    typer.Option("--model", metavar="MODEL", help="Also find omissions, additions and odd terms."),
]
SkippedChecks = Annotated[
    list[str] | None, typer.Option(metavar="CHECK", help="Leave a check out. May be repeated.")
]
FormatName = Annotated[
    str | None, typer.Option(metavar="NAME", help="As for translate. [default: by suffix]")
]
MinConfidence = Annotated[
    float, typer.Option(metavar="P", help="Leave units untranslated whose confidence is lower.")
]
AsJsonLines = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
JointMethod = Annotated[
    JointTraining | None,
    typer.Option(help=f"How the joint model is trained. [default: {JointOptions.training}]"),
]
JointStop = Annotated[
    float | None,
    typer.Option(
        metavar="P", help=f"Its p$. Higher means fewer phrases. [default: {JointOptions.stop}]"
    ),
]
JointDistortion = Annotated[
    float | None,
    typer.Option(
        metavar="B", help=f"Its b. 1 lets phrases move freely. [default: {JointOptions.distortion}]"
    ),
]


def corpus_paths(text: str) -> Path | tuple[Path, Path]:
    """Split SOURCE,TARGET at the comma that follows a file's name. A memory is not split."""
    from chiasm.api.training import exists

    pairs = [(Path(text[:at]), Path(text[at + 1 :])) for at, c in enumerate(text) if c == ","]
    if not pairs or exists(Path(text)):
        return Path(text)
    return next((pair for pair in pairs if pair[0].name and exists(pair[0])), pairs[0])
