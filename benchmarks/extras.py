"""Words a second and memory with and without each extra, beside Moses2 and the engine alone.

    python -m benchmarks.extras --neural MODEL --base MODEL TEXT

The first is a model of Multi30k, which translates the input of `multi30k-hiero`. The second
translates the sentences of TEXT. Moses2 is found as in `benchmarks.decoding`. Each runs on one
thread, and opening the model and a first sentence are not timed.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import decoders
from benchmarks.contestant import peak_megabytes, run
from benchmarks.corpora import argument_parser
from benchmarks.measure import print_table
from chiasm.engines.engine import Question
from chiasm.engines.files import EngineSource
from chiasm.engines.runner import runner_of
from chiasm.model.folder import open_model
from chiasm.model.parts.base_engine import BASE_ENGINE
from chiasm.text.reading import read_lines
from chiasm.translation.decoding.line_decoder import LineDecoder


def _translator(folder: Path, way: str) -> Callable[[Sequence[str]], object]:
    model = open_model(folder)
    if way == "engine":
        if not isinstance(source := BASE_ENGINE.of(model), EngineSource):
            sys.exit(f"{folder} has no local engine.")
        runner = runner_of(source, (model.source.language.code, model.target.language.code))
        return lambda lines: runner.translate(list(map(Question, lines)))
    turned_down = ("base", "neural") if way == "without" else ()
    return LineDecoder.of(replace(model, turned_down=turned_down)).translate


def _measure_here(folder: Path, text: Path, way: str) -> tuple[float, float]:
    """The time is CPU time, since CTranslate2 has threads of its own."""
    translate, lines = _translator(folder, way), read_lines(text)
    translate(["a man"])
    started = time.process_time()
    translate(lines)
    seconds = time.process_time() - started
    return sum(len(line.split()) for line in lines) / seconds, peak_megabytes(os.getpid())


def _measure(folder: Path, text: Path, way: str) -> tuple[float, float]:
    command = [sys.executable, "-m", __spec__.name, "--alone", str(folder), str(text), way]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def _moses2(folder: Path) -> tuple[float, float]:
    lines = read_lines(folder / "input.txt")
    with TemporaryDirectory() as scratch:
        result = run(decoders.moses2(folder / "moses.ini", False, lines, Path(scratch))[0], 200)
    return sum(len(line.split()) for line in lines) / result.decoding, result.megabytes


def _print(rows: dict[str, tuple[float, float]]) -> None:
    unit = next(iter(rows.values()))[0]
    print_table(
        ["System", "Words/s", "Ratio", "Peak MB"],
        [[name, f"{v:,.0f}", f"{v / unit:.2f}", f"{mb:,.0f}"] for name, (v, mb) in rows.items()],
    )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--neural", type=Path, metavar="MODEL")
    parser.add_argument("--base", type=Path, nargs=2, metavar=("MODEL", "TEXT"))
    parser.add_argument("--alone", nargs=3, help="one measurement; each needs its own process")
    given = parser.parse_args()
    if given.alone:
        print(json.dumps(_measure_here(Path(given.alone[0]), Path(given.alone[1]), given.alone[2])))
    if given.neural:
        peer = (given.data / "peer-models/multi30k-hiero").resolve()
        rows = {"Moses2": _moses2(peer)} if "MOSES2" in os.environ else {}
        ways = {"The default": "without", "`--neural`": "with"}
        _print(rows | {n: _measure(given.neural, peer / "input.txt", w) for n, w in ways.items()})
    if given.base:
        folder, text = given.base
        ways = {"The engine alone": "engine", "The default": "without", "`--base`": "with"}
        _print({name: _measure(folder, text, way) for name, way in ways.items()})


if __name__ == "__main__":
    main()
