"""Test BLEU and chrF on the tokenised corpora. Unknown options are passed on to `chiasm train`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import chiasm
from benchmarks.corpora import LANGUAGES, argument_parser, corpus
from benchmarks.measure import CHIASM, measure, print_table
from chiasm.text.reading import read_parallel


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpus", choices=LANGUAGES, nargs="+", default=list(LANGUAGES)[:3])
    arguments, options = parser.parse_known_args()
    rows = []
    for name in arguments.corpus:
        files = corpus(arguments.data, name)
        with TemporaryDirectory() as scratch:
            model = Path(scratch) / "model"
            cost = measure([*CHIASM, "train", *files.train_arguments(), "-o", model, *options])
            output = measure([*CHIASM, "translate", model, files.test_source]).output
        references = list(zip(*read_parallel(files.test_references), strict=True))
        scores = chiasm.evaluate(output.split("\n")[:-1], references, tokenize="none")
        rows.append([name, f"{scores.bleu:.2f}", f"{scores.chrf:.2f}", f"{cost.wall:.0f}"])
    print_table(["Corpus", "BLEU", "chrF", "Training s"], rows)


if __name__ == "__main__":
    main()
