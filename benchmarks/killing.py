"""Kill one training, and then one tuning, at seeded random moments, and rerun it after each kill.

The moments are drawn evenly over an unbroken run, and each is found again by its step. The folder
starts with the demo's model, and a reader translates with whatever is in it throughout.
"""

import random
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event as Signal
from threading import Timer

import chiasm
from benchmarks.corpora import LANGUAGES, argument_parser, corpus, first_pairs
from benchmarks.measure import CHIASM, measure, print_table
from benchmarks.watching import Event, Watched, contents, timeline


def _state(folder: Path) -> tuple[str, float]:
    result = chiasm.Translator(folder).translate("a man turns the light on .")
    return result.text, result.score


def _keep_reading(folder: Path, states: Sequence[object], done: Signal) -> int:
    readings = 0
    while not done.wait(1):
        if _state(folder) not in states:
            sys.exit("A reader found neither the old model nor the new one.")
        readings += 1
    return readings


def _attempt(arguments: Sequence[object], cues: set[Event] | None, delay: float) -> list[Event]:
    """What a run told before it was killed, `delay` after the first cue or after its start.

    A run that ends first is followed by one that is killed sooner.
    """
    run, told = Watched(arguments), []
    killer = Timer(delay, run.process.kill)
    if cues is None:
        killer.start()
    for event in run.events():
        told.append(event)
        if killer.ident is None and event in (cues or ()):
            killer.start()
    killer.cancel()
    if run.process.wait() < 0:
        return told
    run.check()
    return told + _attempt(arguments, None, delay / 2)


def _check_nothing_repeated(told: Sequence[Event]) -> None:
    """Once the model is saved, a rerun is a new training, which tokenises to see what changed."""
    finished = set()
    for event in told:
        if event == Event("saving", is_end=True):
            return
        if not event.is_end and event.step in finished:
            sys.exit(f"The finished step {event.step} was begun again.")
        if event.is_end:
            finished.add(event.step)


def _compare(
    command: Sequence[object], unbroken: Path, broken: Path, kills: int, rng: random.Random
) -> list[object]:
    def arguments(folder: Path) -> list[object]:
        return [folder if word == "MODEL" else word for word in command]

    times, total = timeline(arguments(unbroken))
    states, done = (_state(broken), _state(unbroken)), Signal()
    told, struck = list[Event](), Counter[str]()
    with ThreadPoolExecutor(1) as pool:
        readings = pool.submit(_keep_reading, broken, states, done)
        try:
            for moment in sorted(rng.uniform(0, total) for _ in range(kills)):
                last = max((time for time in times.values() if time <= moment), default=0)
                cues = {event for event, time in times.items() if time >= last} if last else None
                events = _attempt(arguments(broken), cues, moment - last)
                told += events
                struck[events[-1].step.rstrip("0123456789") if events else "start"] += 1
                if _state(broken) not in states:
                    sys.exit("After a kill, the folder has neither the old model nor the new one.")
            told += timeline(arguments(broken))[0]
        finally:
            done.set()
    _check_nothing_repeated(told)
    if contents(broken) != contents(unbroken):
        sys.exit(f"After the reruns of {command[0]}, the model differs from the unbroken run's.")
    places = ", ".join(f"{step} {count}" for step, count in struck.items())
    return [command[0], struck.total(), places, readings.result()]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpus", choices=LANGUAGES, default="multi30k")
    for name, default in (("--pairs", 6000), ("--kills", 20), ("--seed", 0)):
        parser.add_argument(name, type=int, default=default)
    options = parser.parse_args()
    files, rng = corpus(options.data, options.corpus), random.Random(options.seed)
    with TemporaryDirectory() as name:
        scratch = Path(name)
        unbroken, broken = scratch / "unbroken", scratch / "broken"
        measure([*CHIASM, "demo", "-o", broken])
        shutil.copytree(broken, unbroken)
        text = first_pairs(files.train, options.pairs, scratch)
        commands = (
            ["train", *text, "-o", "MODEL", "--tokenize", "none", "--memory", "1G"],
            ["tune", "MODEL", *files.dev],
        )
        rows = [_compare(command, unbroken, broken, options.kills, rng) for command in commands]
    print_table(["Command", "Kills", "Last step told", "Readings meanwhile"], rows)
    print("\nThe arrays and weights were the unbroken runs', and no finished step was repeated.")


if __name__ == "__main__":
    main()
