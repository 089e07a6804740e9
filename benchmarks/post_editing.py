"""Simulated post-editing: translate a sentence, learn its reference, and go on to the next.

    python -m benchmarks.post_editing MODEL SOURCE REFERENCE [--lines 500] [--skip 0]

The text is tokenised already. The model is copied first, and times are CPU time on one thread.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import chiasm
from chiasm.model.corrections import LOG
from chiasm.text.reading import read_parallel

_PARTS = 5


def _milliseconds(seconds: list[float]) -> str:
    size = -(-len(seconds) // _PARTS)
    parts = [statistics.mean(seconds[i : i + size]) for i in range(0, len(seconds), size)]
    return "  ".join(f"{1000 * part:6.1f}" for part in parts)


def simulate(folder: Path, sources: list[str], references: list[str]) -> None:
    translator = chiasm.Translator(folder)
    static, static_times = [], []
    translator.translate(sources[0])  # loads the kernels
    for source in sources:
        start = time.process_time()
        static.append(translator.translate(source).text)
        static_times.append(time.process_time() - start)

    translator.undo(translator.learn(sources[0], references[0]))
    drafts, draft_times, learn_times = [], [], []
    for source, reference in zip(sources, references, strict=True):
        start = time.process_time()
        drafts.append(translator.translate(source))
        middle = time.process_time()
        translator.learn(source, reference)
        draft_times.append(middle - start)
        learn_times.append(time.process_time() - middle)

    for name, texts in (("static", static), ("learning", [draft.text for draft in drafts])):
        scores = chiasm.evaluate(texts, references, tokenize="none")
        print(f"{name:10} BLEU {scores.bleu:5.2f}  chrF {scores.chrf:5.2f}")
    print("exact matches:", sum(draft.origin != "decoder" for draft in drafts))
    print("ms per sentence, in each fifth of the text")
    print("  translate, static  ", _milliseconds(static_times))
    print("  translate, learning", _milliseconds(draft_times))
    print("  learn              ", _milliseconds(learn_times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "source", "reference"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--lines", type=int, default=500)
    parser.add_argument("--skip", type=int, default=0)
    given = parser.parse_args()
    sides = read_parallel([given.source, given.reference])
    sources, references = (side[given.skip :][: given.lines] for side in sides)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "model")
        shutil.copytree(given.model, folder, ignore=shutil.ignore_patterns(LOG))
        simulate(folder, sources, references)


if __name__ == "__main__":
    main()
