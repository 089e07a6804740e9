from pathlib import Path
from typing import Annotated

from typer import Option

from chiasm.cli.parameters import Threads
from chiasm.cli.summary import training_summary

_SHOWN = 6
_THINGS = ("a small lamp", "a new computer", "my car", "our heating", "Netflix", "our old radio")
_NEXT_STEPS = """
To train on your own text, put one sentence per line in two files that match line by line:

  chiasm train corpus.en corpus.de -o my-model
  chiasm translate my-model input.en
  chiasm explain my-model "Any sentence." --html why.html"""


def _show_a_gap(folder: Path) -> None:
    """Print a derivation with a gap. Many give the same words, so try several phrases."""
    from chiasm.explain.explanation import explain
    from chiasm.explain.text import tree_lines
    from chiasm.model.folder import open_model
    from chiasm.translation.decoding.line_decoder import LineDecoder

    model = open_model(folder)
    results = LineDecoder.of(model).translate([f"turns {thing} on" for thing in _THINGS])
    trees = ["\n  ".join(tree_lines(explain(model, result))) for result in results]
    shown = max(range(len(trees)), key=lambda index: "turns X1 on" in trees[index])
    print("Rules have gaps. Here X1 is filled by the rules under it:\n")
    print(f"  {results[shown].source_text}\n  → {results[shown]}\n\n  {trees[shown]}")


def _show(folder: Path, threads: int | None) -> None:
    from chiasm import api
    from chiasm.training.demo_corpus import demo_files
    from chiasm.training.parallel_text import load

    print("Training on a small English-German corpus, written by a language model.\n", flush=True)
    translator = api.train(
        demo_files("train"),
        folder,
        dev=demo_files("dev"),
        source_lang="en",
        target_lang="de",
        threads=threads,
    )
    print(training_summary(folder))

    test = load(demo_files("test"), "utf-8")
    results = translator.translate_batch(test.sources, threads)
    bleu = api.evaluate([result.text for result in results], test.references).bleu
    print(f"\nSentences that it has not seen (BLEU {bleu:.1f} on all {len(results)}):\n")
    for source, result in zip(test.sources[:_SHOWN], results, strict=False):
        print(f"  {source}\n  → {result}\n")
    _show_a_gap(folder)
    print(_NEXT_STEPS)


def demo(
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="MODEL", help="Keep the model here.")
    ] = None,
    threads: Threads = None,
) -> None:
    """Train a small English-German translator, and show it at work."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        _show(output or Path(scratch) / "demo", threads)
