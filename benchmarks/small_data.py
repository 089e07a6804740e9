"""Test BLEU from the first few pairs of a corpus, with no development set."""

from pathlib import Path
from tempfile import TemporaryDirectory

import chiasm
from benchmarks.corpora import LANGUAGES, argument_parser, corpus
from benchmarks.measure import print_table
from chiasm.text.reading import read_parallel
from chiasm.training.options import PresetName

_SYSTEMS: dict[str, tuple[PresetName, bool]] = {
    "`chiang2005`": ("chiang2005", True),
    "`best`, untuned": ("best", False),
    "`best`": ("best", True),
}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpus", choices=LANGUAGES, default="multi30k")
    parser.add_argument("--pairs", type=int, nargs="+", default=(500, 2000, 10_000))
    arguments = parser.parse_args()
    files = corpus(arguments.data, arguments.corpus)
    pairs = list(zip(*read_parallel(files.train), strict=True))
    sources, *references = read_parallel([files.test_source, *files.test_references])

    def bleu(size: int, preset: PresetName, tune: bool) -> str:
        with TemporaryDirectory() as scratch:
            folder = Path(scratch) / "model"
            translator = chiasm.train(
                pairs[:size], folder, preset=preset, tokenize="none", tune=tune
            )
            texts = [result.text for result in translator.translate_batch(sources)]
        scores = chiasm.evaluate(texts, list(zip(*references, strict=True)), tokenize="none")
        return f"{scores.bleu:.2f}"

    rows = [
        [f"{n:,}", *(bleu(n, *system) for system in _SYSTEMS.values())] for n in arguments.pairs
    ]
    print_table(["Pairs", *_SYSTEMS], rows)


if __name__ == "__main__":
    main()
