from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from chiasm.cli.parameters import Encoding, Threads
from chiasm.cli.summary import table
from chiasm.training.options import Tokenization

app = Typer(help="Repeat a paper's experiment.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def chiang2005(
    data: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="Files named like train.zh, dev.en and test.en. [default: the demo corpus]",
        ),
    ] = None,
    output: Annotated[
        Path, Option("-o", "--output", metavar="FOLDER", help="For the report and finished work.")
    ] = Path("chiang2005"),
    seeds: Annotated[int, Option(min=1, metavar="N", help="Tune each system N times.")] = 3,
    trees: Annotated[
        str | None,
        Option(metavar="spacy:PIPELINE", help="[default: the data's .tree or .conllu files]"),
    ] = None,
    source_lang: Annotated[
        str | None, Option(metavar="CODE", help="The ending of the source files.")
    ] = None,
    target_lang: Annotated[
        str | None, Option(metavar="CODE", help="The ending of the target files. [default: en]")
    ] = None,
    tokenize: Annotated[
        Tokenization | None, Option(help="[default: none in a folder named tok, otherwise auto]")
    ] = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Compare phrase-based translation with Hiero. Run it again to resume."""
    from chiasm.experiments.chiang2005 import TITLES, run, verdict
    from chiasm.experiments.dataset import find_dataset
    from chiasm.experiments.sections import REPORT, with_spread
    from chiasm.runtime.executor import thread_count
    from chiasm.training import demo_corpus

    if data is None and source_lang is None and target_lang is None:
        source_lang = "en"
    dataset = find_dataset(data or demo_corpus.FOLDER, source_lang, target_lang, tokenize, encoding)
    results = run(dataset, output, seeds, trees, encoding, thread_count(threads))
    scores = [(TITLES[n], f"BLEU {with_spread(s['bleu'])}") for n, s in results["systems"].items()]
    print(table([*scores, ("Report", str(output / REPORT))]))
    print("", *map(verdict, results["comparisons"]), sep="\n")
