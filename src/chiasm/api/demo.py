"""What `chiasm demo` does."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp

from chiasm.api.evaluating import evaluate
from chiasm.api.summary import training_summary
from chiasm.api.training import train
from chiasm.explain.explanation import explain
from chiasm.explain.text import tree_lines
from chiasm.model.folder import open_model
from chiasm.storage.in_use import remove
from chiasm.training.demo_corpus import demo_files
from chiasm.training.parallel_text import load
from chiasm.translation.decoding.line_decoder import LineDecoder

_SHOWN = 6
_THINGS = ("a small lamp", "a new computer", "my car", "our heating", "Netflix", "our old radio")


def _a_gap_at_work(folder: Path) -> Iterator[str]:
    """Show a derivation with a gap. Many give the same words, so try several phrases."""
    model = open_model(folder)
    results = LineDecoder.of(model).translate([f"turns {thing} on" for thing in _THINGS])
    trees = ["\n  ".join(tree_lines(explain(model, result))) for result in results]
    shown = max(range(len(trees)), key=lambda index: "turns X1 on" in trees[index])
    yield "Rules have gaps. Here X1 is filled by the rules under it:\n"
    yield f"  {results[shown].source_text}\n  → {results[shown]}\n\n  {trees[shown]}"


def demonstration(folder: Path | None, threads: int | None) -> Iterator[str]:
    """Train on the demo corpus, and yield each paragraph of the account as it is ready."""
    scratch = Path(mkdtemp(prefix="chiasm-"))
    try:
        yield from _account(folder or scratch / "demo", threads)
    finally:
        remove([scratch])


def _account(folder: Path, threads: int | None) -> Iterator[str]:
    yield "Training on a small English-German corpus, written by a language model.\n"
    translator = train(
        demo_files("train"),
        folder,
        dev=demo_files("dev"),
        source_lang="en",
        target_lang="de",
        threads=threads,
    )
    yield training_summary(folder)

    test = load(demo_files("test"), "utf-8")
    results = translator.translate_batch(test.sources, threads)
    bleu = evaluate([result.text for result in results], test.references).bleu
    yield f"\nSentences that it has not seen (BLEU {bleu:.1f} on all {len(results)}):\n"
    for source, result in zip(test.sources[:_SHOWN], results, strict=False):
        yield f"  {source}\n  → {result}\n"
    yield from _a_gap_at_work(folder)
