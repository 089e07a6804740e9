"""How the time, memory and disk of training and translating grow tenfold. This needs Linux.

    python -m benchmarks.scale [--corpus kyoto] [--memory 6G] [--keep MODEL]

It trains on every tenth pair and on all, and translates 10,000 and 100,000 of the corpus's short
sentences with the large model. Then it times eflomal, but only until training has taken at most
`--times` as long.
"""

import os
import shutil
import signal
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from time import sleep

import psutil

from benchmarks.corpora import LANGUAGES, argument_parser, corpus, unpacked, written
from benchmarks.measure import CHIASM, finish, measure, print_table
from benchmarks.watching import Watched
from chiasm.model.folder import size_on_disk
from chiasm.text.reading import read_lines

_SHORT = 10  # words
_OPENING = (
    "import sys, time; from chiasm import Translator; t = time.perf_counter(); "
    "Translator(sys.argv[1]); print(time.perf_counter() - t)"
)


@dataclass
class Use:
    """Sizes are in megabytes."""

    seconds: float = 0
    cpu: float = 0
    resident: float = 0
    private: float = 0  # without the pages of mapped files, which the system can take back
    disk: float = 0
    written: float = 0


@dataclass
class Meter:
    """Adds what a run uses to its present step."""

    run: Watched
    work: Path | None
    step: str = "between steps"
    uses: dict[str, Use] = field(default_factory=lambda: defaultdict(Use))

    def _disk(self) -> float:
        size = 0
        for folder, _, names in os.walk(self.work) if self.work else ():
            with suppress(OSError):
                size += sum(Path(folder, name).stat().st_size for name in names)
        return size / 1e6

    def watch(self) -> None:
        process, before, polls = psutil.Process(self.run.process.pid), (0.0, 0.0, 0.0), 0
        with suppress(psutil.Error):
            while (memory := process.memory_info()).rss:
                now = (
                    self.run.seconds(),
                    sum(process.cpu_times()[:2]),
                    process.io_counters().write_chars,
                )
                use, polls = self.uses[self.step], polls + 1
                use.seconds += now[0] - before[0]
                use.cpu += now[1] - before[1]
                use.written += (now[2] - before[2]) / 1e6
                use.resident = max(use.resident, memory.rss / 1e6)
                use.private = max(use.private, (memory.rss - memory.shared) / 1e6)
                use.disk = max(use.disk, self._disk() if polls % 20 == 0 else 0)
                before = now
                sleep(0.1)


def metered(arguments: Sequence[object], work: Path | None = None) -> dict[str, Use]:
    meter = Meter(Watched(arguments), work)
    watcher, under_way = Thread(target=meter.watch), [meter.step]
    watcher.start()
    for event in meter.run.events():
        under_way = under_way[:-1] if event.is_end else [*under_way, event.step]
        meter.step = under_way[:2][-1]
    cpu, peak = finish(meter.run.process)
    meter.run.check()
    watcher.join()
    uses = meter.uses.values()
    largest = max(u.private for u in uses), max(u.disk for u in uses), sum(u.written for u in uses)
    return meter.uses | {"all": Use(meter.run.seconds(), cpu, peak, *largest)}


def _print_uses(title: str, uses: dict[str, Use]) -> None:
    header = ["Wall s", "CPU s", "Resident MB", "Private MB", "Disk MB", "Written MB"]
    rows = [[name, *(f"{n:,.0f}" for n in vars(use).values())] for name, use in uses.items()]
    print_table([title, *header], rows)
    print(flush=True)


def _opening_ms(folder: Path) -> float:
    return 1000 * min(
        float(measure([sys.executable, "-c", _OPENING, folder]).output) for _ in range(5)
    )


def _eflomal_outlasts(text: Sequence[Path], scratch: Path, seconds: float) -> bool:
    program = Path(sys.executable).with_name("eflomal-align")
    command = [program, "-s", text[0], "-t", text[1], "-f", scratch / "f", "-r", scratch / "r"]
    with subprocess.Popen(list(map(str, command)), start_new_session=True) as process:
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return True
    return False


def _translating(model: Path, lines: Sequence[str], scratch: Path) -> dict[str, Use]:
    short = [line for line in lines if len(line.split()) <= _SHORT]
    many = (short * (1 + 100_000 // len(short)))[:100_000]
    uses = {}
    for part in many[::10], many:
        arguments = ["translate", model, written(scratch / "lines", part), "-o", scratch / "out"]
        uses[f"{len(part):,} lines"] = metered(arguments)["all"]
    return uses


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpus", choices=LANGUAGES, default="kyoto")
    parser.add_argument("--memory", default="6G")
    parser.add_argument("--times", type=float, default=10)
    parser.add_argument("--keep", type=Path, help="A new folder for the large model.")
    options = parser.parse_args()
    files = corpus(options.data, options.corpus)
    with TemporaryDirectory() as name:
        scratch = Path(name)
        measure([*CHIASM, "demo", "-o", scratch / "demo"])  # and compile
        whole = [unpacked(path, scratch) for path in files.train]
        tenth = [written(scratch / f"tenth{p.suffix}", read_lines(p)[::10]) for p in whole]
        settings = ["--dev", *files.dev, "--tokenize", "none", "--memory", options.memory]
        for label, text in ("tenth", tenth), ("all", whole):
            model = scratch / label
            uses = metered(["train", *text, *settings, "-o", model], model.with_suffix(".work"))
            _print_uses(f"Training on {label}", uses)
        if options.keep:
            shutil.copytree(model, options.keep)
        rows = [
            [folder.name, f"{size_on_disk(folder) / 1e6:,.0f}", f"{_opening_ms(folder):.1f}"]
            for folder in (scratch / "demo", scratch / "tenth", model)
        ]
        print_table(["Model", "MB", "Opens in ms"], rows)
        print()
        _print_uses("Translating", _translating(model, read_lines(whole[0]), scratch))
        bound = uses["all"].seconds / options.times
        verdict = "was not done" if _eflomal_outlasts(whole, scratch, bound) else "was done"
        print(f"eflomal {verdict} after {bound:.0f} s, 1/{options.times:g} of the training's time.")


if __name__ == "__main__":
    main()
