"""Kill `chiasm learn` at seeded random moments, run it again, and compare with unbroken runs.

    python -m benchmarks.killing_learn MODEL SOURCE TARGET [--kills 20] [--aimed 5] [--seed 0]

Each pair of lines is taught to two copies of the model, and one copy's run is killed first. Nearly
all of a run is start-up, so some more kills are aimed: they strike as soon as the log has grown.
All the while a reader opens that copy afresh and translates with it. This needs a Unix.
"""

import argparse
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import chiasm
from benchmarks.measure import CHIASM, measure, print_table
from chiasm.model.corrections import LOG
from chiasm.text.reading import read_parallel

Pair = tuple[str, str]


def _command(folder: Path, pair: Pair) -> list[str]:
    return [*CHIASM, "learn", str(folder), "--", *pair]


def _log_size(folder: Path) -> int:
    return (folder / LOG).stat().st_size if (folder / LOG).exists() else 0


def _contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def _draft(folder: Path, sentence: str) -> str:
    return chiasm.Translator(folder).translate(sentence).text


def _kill(folder: Path, pair: Pair, delay: float | None) -> bool:
    """Whether the run was still alive. Without a delay, the kill is aimed."""
    size = _log_size(folder)
    process = subprocess.Popen(_command(folder, pair), stderr=subprocess.DEVNULL)
    if delay is not None:
        time.sleep(delay)
    while delay is None and _log_size(folder) == size and process.poll() is None:
        time.sleep(0.0002)
    process.kill()
    return process.wait() == -signal.SIGKILL


def _teach_both(unbroken: Path, broken: Path, pair: Pair, share: float | None) -> str | None:
    """When the kill struck, unless it came too late. `share` is of the unbroken run's time."""
    before, size = _draft(unbroken, pair[0]), _log_size(broken)
    seconds = measure(_command(unbroken, pair)).wall
    struck = _kill(broken, pair, None if share is None else share * seconds)
    if _draft(broken, pair[0]) not in (before, _draft(unbroken, pair[0])):
        sys.exit(f"After a kill, {pair[0]!r} has neither its old translation nor its new one.")
    moment = "before the write" if _log_size(broken) == size else "after the write"
    measure(_command(broken, pair))
    if _contents(broken) != _contents(unbroken):
        sys.exit(f"After a kill and a rerun of {pair[0]!r}, the folders differ.")
    return moment if struck else None


def _kills(
    unbroken: Path, broken: Path, pairs: Iterator[Pair], count: int, seed: int | None
) -> tuple[int, int]:
    """How many struck at each moment. Without a seed, they are aimed."""
    rng, moments = random.Random(seed), Counter[str]()
    while moments.total() < count:
        pair = next(pairs, None) or sys.exit("The text has too few lines.")
        if moment := _teach_both(unbroken, broken, pair, None if seed is None else rng.random()):
            moments[moment] += 1
    return moments["before the write"], moments["after the write"]


def _keep_reading(folder: Path, sentence: str, done: Event) -> int:
    readings = 0
    while not done.wait(0.5):
        _draft(folder, sentence)
        readings += 1
    return readings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "source", "target"):
        parser.add_argument(name, type=Path)
    for name, default in (("--kills", 20), ("--aimed", 5), ("--seed", 0)):
        parser.add_argument(name, type=int, default=default)
    options = parser.parse_args()
    sources, targets = read_parallel([options.source, options.target])
    pairs, done = zip(sources, targets, strict=True), Event()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as pool:
        warm, unbroken, broken = (
            shutil.copytree(options.model, Path(scratch, name))
            for name in ("warm", "unbroken", "broken")
        )
        measure(_command(warm, (sources[0], targets[0])))  # compiles
        readings = pool.submit(_keep_reading, broken, sources[0], done)
        try:
            at_random = _kills(unbroken, broken, pairs, options.kills, options.seed)
            aimed = _kills(unbroken, broken, pairs, options.aimed, None)
        finally:
            done.set()
        print_table(
            ["Kills", "Before the write", "After the write"],
            [("At random moments", *at_random), ("Aimed", *aimed)],
        )
        print(f"\nA reader opened the model and translated {readings.result()} times meanwhile.")
        print("After every rerun, each file was identical to the unbroken run's.")


if __name__ == "__main__":
    main()
