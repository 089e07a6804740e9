"""Test BLEU of `train --neural --dev`, beside the same model without its networks.

    python -m benchmarks.neural FOLDER [--corpus multi30k ...]

A corpus's model is trained into FOLDER, unless it is there.
"""

from dataclasses import replace
from pathlib import Path

import chiasm
from benchmarks.corpora import LANGUAGES, argument_parser, corpus
from benchmarks.measure import CHIASM, measure, print_table
from chiasm.execution.threads import thread_count
from chiasm.model.folder import open_model
from chiasm.training.parallel_text import load
from chiasm.translation.decoding.line_decoder import LineDecoder


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpus", choices=LANGUAGES, nargs="+", default=list(LANGUAGES)[:3])
    given, rows = parser.parse_args(), []
    for name in given.corpus:
        files, folder = corpus(given.data, name), given.folder / name
        if not folder.exists():
            measure([*CHIASM, "train", *files.train_arguments(), "--neural", "-o", folder])
        test = load([files.test_source, *files.test_references], "utf-8", many_references=True)
        model, row = open_model(folder), [f"`{name}`"]
        for own in (replace(model, turned_down=("neural",)), model):
            results = LineDecoder.of(own).translate(test.sources, thread_count(None))
            scores = chiasm.evaluate([r.text for r in results], test.references, tokenize="none")
            row.append(f"{scores.bleu:.2f}")
        rows.append([*row, f"{sum(model.report['seconds'].values()) / 60:.0f}"])
    print_table(["Corpus", "Without", "With `--neural`", "Training, minutes"], rows)


if __name__ == "__main__":
    main()
