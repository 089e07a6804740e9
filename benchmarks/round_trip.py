"""Does an exported model translate alike in Moses and cdec, and score alike when imported again?

    MOSES=path/to/moses CDEC=path/to/cdec python -m benchmarks.round_trip

Trains a `chiang2005` model on Multi30k, and translates dev sentences with a wide beam everywhere.
"""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import chiasm
from benchmarks.corpora import argument_parser, corpus
from chiasm.model.folder import open_model
from chiasm.model.model import Model
from chiasm.search.beam import Beam
from chiasm.text.reading import read_lines, read_parallel
from chiasm.toolkits.exporting import Toolkit, export_model
from chiasm.toolkits.importing import import_model
from chiasm.toolkits.moses_text import unescape
from chiasm.toolkits.provenance import read_provenance
from chiasm.translation.decoding.line_decoder import LineDecoder

Result = tuple[str, float]

_ARGUMENTS: dict[Toolkit, str] = {
    "moses": "-f moses.ini -threads 1 -v 0 -stack {pop_limit} -n-best-list - 1",
    "cdec": "-c cdec.ini -k 1 --quiet",
}
#: The peers print six significant digits.
_TOLERANCE = 1e-3
_WIDER = 10


def _ours(model: Model, lines: Sequence[str]) -> list[Result]:
    return [(result.text, result.score) for result in LineDecoder.of(model).translate(lines)]


def _theirs(program: str, toolkit: Toolkit, folder: Path, pop_limit: int) -> list[Result]:
    provenance = read_provenance(folder / f"{toolkit}.ini")
    offset = provenance.score_offset if provenance else 0.0
    printed = subprocess.run(
        [program, *shlex.split(_ARGUMENTS[toolkit].format(pop_limit=pop_limit))],
        input=(folder / "prepared-input.txt").read_bytes(),
        cwd=folder,
        capture_output=True,
        check=True,
    ).stdout.decode()
    rows = (line.split("|||") for line in printed.split("\n") if line)
    return [(unescape(row[1].strip()), float(row[3]) + offset) for row in rows]


def _compare(label: str, ours: list[Result], others: list[Result]) -> None:
    pairs = list(zip(ours, others, strict=True))
    same = sum(a[0] == b[0] for a, b in pairs)
    gains = [a[1] - b[1] for a, b in pairs]
    print(
        f"{label}: the same translation for {same} of {len(pairs)}; chiasm scores higher on "
        f"{sum(gain > _TOLERANCE for gain in gains)}, lower on "
        f"{sum(gain < -_TOLERANCE for gain in gains)}; largest gap {max(map(abs, gains)):.1e}",
        flush=True,
    )


def _compare_wider(
    model: Model, program: str, toolkit: Toolkit, folder: Path, lines: Sequence[str]
) -> None:
    """Differences that are search errors, on either side, go away with a wider beam."""
    pops = _WIDER * model.beam.pop_limit
    model = replace(model, beam=Beam(pop_limit=pops))
    export_model(model, folder, toolkit, lines)
    label = f"{toolkit}, those that differ at pop limit {pops}"
    _compare(label, _ours(model, lines), _theirs(program, toolkit, folder, pops))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--pairs", type=int, default=10_000, help="to train on")
    parser.add_argument("--sentences", type=int, default=300)
    parser.add_argument("--pop-limit", type=int, default=1000)
    options = parser.parse_args()
    files = corpus(options.data, "multi30k")
    pairs = list(zip(*read_parallel(files.train), strict=True))[: options.pairs]
    lines = read_lines(files.dev[0])[: options.sentences]
    with tempfile.TemporaryDirectory() as scratch:
        trained = Path(scratch, "model")
        chiasm.train(pairs, trained, preset="chiang2005", tokenize="none", tune=False)
        model = replace(open_model(trained), beam=Beam(pop_limit=options.pop_limit))
        ours = _ours(model, lines)
        for toolkit in _ARGUMENTS:
            folder = Path(scratch, toolkit)
            export_model(model, folder, toolkit, lines)
            if program := os.environ.get(toolkit.upper()):
                theirs = _theirs(program, toolkit, folder, options.pop_limit)
                _compare(toolkit, ours, theirs)
                differing = [
                    line for line, a, b in zip(lines, ours, theirs, strict=True) if a[0] != b[0]
                ]
                if differing:
                    _compare_wider(model, program, toolkit, Path(scratch, "wider"), differing)
            else:
                print(f"{toolkit}: skipped, as {toolkit.upper()} is not set")
            imported = import_model(folder / f"{toolkit}.ini")
            _compare(f"{toolkit}, imported again", ours, _ours(imported, lines))


if __name__ == "__main__":
    main()
