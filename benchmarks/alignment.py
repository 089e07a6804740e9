"""Alignment error rate and CPU time of chiasm's aligners and of eflomal, in one run.

`alignment/` in the data folder holds `fr-en.fr.gz`, `fr-en.en.gz` and `fr-en.gold`, and the same
for `zh-en`. The gold links are those of the last lines: `i-j` is sure, and `i?j` is possible.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import numpy as np

from benchmarks.corpora import argument_parser, unpacked
from benchmarks.measure import eflomal, print_table
from chiasm.alignment.aligner import Alignment, align
from chiasm.alignment.bitext import Bitext
from chiasm.alignment.options import AlignOptions, ModelName, Symmetrization
from chiasm.alignment.symmetrize import symmetrize
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Int16s
from chiasm.metrics.link_errors import MarkedLinks, parse_gold, parse_marked_links, score_links
from chiasm.text.corpus import Sentences
from chiasm.text.reading import read_lines
from chiasm.text.tokenizer import split_on_spaces
from chiasm.text.vocabulary import encode

SETS = ("zh-en", "fr-en")
METHODS: tuple[Symmetrization, ...] = ("grow-diag-final-and", "intersect")
_WARM_UP_PAIRS = 50

LinkSet = set[tuple[int, int]]


@dataclass(frozen=True)
class Directions:
    """An aligner's links for the gold lines, and what the whole corpus cost it."""

    forward: list[LinkSet]
    reverse: list[LinkSet]
    cpu: float


def _align(sides: Iterable[list[str]], options: AlignOptions, workers: Workers) -> Alignment:
    (sources, source), (targets, target) = (encode(map(split_on_spaces, s)) for s in sides)
    return align(source, target, sources.words(), targets.words(), options, workers)


def _chiasm(
    files: Sequence[Path], options: AlignOptions, last: int, workers: Workers
) -> Directions:
    _align((read_lines(path)[:_WARM_UP_PAIRS] for path in files), options, workers)  # compile first
    started = time.process_time()
    found = _align(map(read_lines, files), options, workers)
    cpu = time.process_time() - started
    rows = np.arange(len(found.links))[-last:]
    forward, reverse = (list(map(set, way.select(rows))) for way in (found.forward, found.reverse))
    return Directions(forward, reverse, cpu)


def _eflomal(files: Sequence[Path], last: int) -> Directions:
    with TemporaryDirectory() as name:
        scratch = Path(name)
        source, target = (unpacked(path, scratch) for path in files)
        cost = eflomal(source, target, scratch)
        forward, reverse = (
            [links.sure for links in parse_marked_links(read_lines(scratch / way)[-last:], way)]
            for way in ("forward", "reverse")
        )
    return Directions(forward, reverse, cost.cpu)


def _positions(emitted: Sentences, links: Iterable[LinkSet], emitted_side: int) -> Int16s:
    positions = np.zeros(len(emitted.words), np.int16)
    for first, pair in zip(emitted.starts, links, strict=False):
        for link in pair:
            positions[first + link[emitted_side]] = link[1 - emitted_side] + 1
    return positions


def _rates(found: Directions, bitext: Bitext, gold: list[MarkedLinks]) -> Iterator[str]:
    forward = _positions(bitext.emitted, found.forward, emitted_side=1)
    reverse = _positions(bitext.given, found.reverse, emitted_side=0)
    half = len(gold) // 2
    for method in METHODS:
        links = list(map(set, symmetrize(bitext, forward, reverse, method)))
        parts = (slice(half), slice(half, None), slice(None))
        yield " / ".join(f"{score_links(links[part], gold[part]).error_rate:.2f}" for part in parts)


def _rows(
    folder: Path, name: str, aligners: Sequence[AlignOptions], workers: Workers
) -> Iterator[list[str]]:
    files = [folder / f"{name}.{language}.gz" for language in name.split("-")]
    gold = parse_gold(read_lines(folder / f"{name}.gold"), name)
    last = len(gold)
    bitext = Bitext.of(*(encode(map(split_on_spaces, read_lines(p)[-last:]))[1] for p in files))
    results = {f"`{options.model}`": _chiasm(files, options, last, workers) for options in aligners}
    for aligner, found in (results | {"eflomal": _eflomal(files, last)}).items():
        yield [name, aligner, *_rates(found, bitext, gold), f"{found.cpu:.0f}"]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--models", nargs="+", choices=get_args(ModelName), default=["best"])
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    aligners = [AlignOptions(model) for model in arguments.models]
    folder, workers = arguments.data / "alignment", Workers(arguments.threads)
    rows = [r for name in arguments.sets for r in _rows(folder, name, aligners, workers)]
    print("Error rates are for the first half, the second half, and all of the gold lines.\n")
    print_table(["Set", "Aligner", *(f"`{method}`" for method in METHODS), "CPU s"], rows)


if __name__ == "__main__":
    main()
