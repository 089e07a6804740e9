"""Start-up and compilation against `import numba`, and decoding time against sentence length."""

import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import chiasm
from benchmarks.corpora import argument_parser
from benchmarks.measure import CHIASM, measure, print_table
from chiasm.text.reading import read_lines

_REPEATS = 7
_WORDS = 4000


def seconds_per_word(model: Path, words: list[str], length: int) -> float:
    """The same words, cut into lines of this length."""
    lines = [" ".join(words[start : start + length]) for start in range(0, len(words), length)]
    translator = chiasm.Translator(model)
    started = time.perf_counter()
    translator.translate_batch(lines, threads=1)
    return (time.perf_counter() - started) / len(words)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("text", type=Path, help="source sentences for the model")
    arguments = parser.parse_args()
    lines = read_lines(arguments.text)
    with TemporaryDirectory() as name:
        scratch, sentence = Path(name), Path(name) / "sentence"
        sentence.write_text(lines[0], encoding="utf-8")
        cache = {"NUMBA_CACHE_DIR": str(scratch / "cache")}
        cold, warm = (measure([*CHIASM, "demo"], cache).wall for _ in range(2))
        commands = (
            [sys.executable, "-c", "import numba"],
            [*CHIASM, "translate", arguments.model, sentence],
        )
        runs = [[measure(command, cache).wall for command in commands] for _ in range(_REPEATS)]
    unit, first_sentence = map(median, zip(*runs, strict=True))
    words = " ".join(lines).split()[:_WORDS]
    pairs = [[seconds_per_word(arguments.model, words, n) for n in (40, 400)] for _ in range(3)]
    short, long = map(median, zip(*pairs, strict=True))
    print_table(
        ["What", "Time", "Ratio"],
        [
            ["`import numba`", f"{unit:.2f} s", "1"],
            [
                "`translate`, one sentence",
                f"{first_sentence:.2f} s",
                f"{first_sentence / unit:.1f}",
            ],
            [
                "First-use compilation for `demo`",
                f"{cold - warm:.0f} s",
                f"{(cold - warm) / unit:.0f}",
            ],
            ["A word in lines of 40 words", f"{short * 1e6:.0f} µs", "1"],
            ["A word in lines of 400 words", f"{long * 1e6:.0f} µs", f"{long / short:.2f}"],
        ],
    )


if __name__ == "__main__":
    main()
