from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Option, Typer

from chiasm.api.basics import Tokenization
from chiasm.cli.parameters import Encoding, Memory, Scheduler, Threads

app = Typer(help="Repeat a paper's experiment.", no_args_is_help=True, rich_markup_mode=None)

Data = Annotated[
    Path | None,
    Option(
        metavar="FOLDER",
        help="Files named like train.zh, dev.en and test.en. [default: the demo corpus]",
    ),
]
Output = Annotated[
    Path, Option("-o", "--output", metavar="FOLDER", help="For the report and finished work.")
]
Seeds = Annotated[int, Option(min=1, metavar="N", help="Tune each system N times.")]
SourceLang = Annotated[str | None, Option(metavar="CODE", help="The ending of the source files.")]
TargetLang = Annotated[
    str | None, Option(metavar="CODE", help="The ending of the target files. [default: en]")
]
Tokenize = Annotated[
    Tokenization | None, Option(help="[default: none in a folder named tok, otherwise auto]")
]


def _print_summary(results: dict[str, Any], titles: Mapping[str, str], output: Path) -> None:
    from chiasm.api.summary import table
    from chiasm.experiments.sections import REPORT, verdict, with_spread

    scores = [(titles[n], f"BLEU {with_spread(s['bleu'])}") for n, s in results["systems"].items()]
    print(table([*scores, ("Report", str(output / REPORT))]))
    print("", *(verdict(comparison, titles) for comparison in results["comparisons"]), sep="\n")


@app.command()
def chiang2005(
    data: Data = None,
    output: Output = Path("chiang2005"),
    seeds: Seeds = 3,
    trees: Annotated[
        str | None,
        Option(metavar="spacy:PIPELINE", help="[default: the data's .tree or .conllu files]"),
    ] = None,
    source_lang: SourceLang = None,
    target_lang: TargetLang = None,
    tokenize: Tokenize = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
) -> None:
    """Compare phrase-based translation with Hiero. Run it again to resume."""
    from chiasm.experiments.chiang2005 import TITLES, run
    from chiasm.experiments.running import dataset_or_demo, workers_for

    dataset = dataset_or_demo(data, source_lang, target_lang, tokenize, encoding)
    with workers_for(dataset, threads, memory, scheduler) as workers:
        results = run(dataset, output, seeds, trees, encoding, workers)
    _print_summary(results, TITLES, output)


@app.command("marcu-wong2002")
def marcu_wong2002(
    data: Data = None,
    output: Output = Path("marcu-wong2002"),
    pairs: Annotated[
        int | None, Option(min=1, metavar="N", help="Train on the first N short pairs only.")
    ] = None,
    seeds: Seeds = 1,
    source_lang: SourceLang = None,
    target_lang: TargetLang = None,
    tokenize: Tokenize = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
) -> None:
    """Compare the joint phrase model with IBM Model 4. Run it again to resume."""
    from chiasm.experiments.marcu_wong2002 import run
    from chiasm.experiments.marcu_wong_report import TITLES
    from chiasm.experiments.running import dataset_or_demo, workers_for

    dataset = dataset_or_demo(data, source_lang, target_lang, tokenize, encoding)
    with workers_for(dataset, threads, memory, scheduler) as workers:
        results = run(dataset, output, pairs, seeds, workers)
    _print_summary(results, TITLES, output)
