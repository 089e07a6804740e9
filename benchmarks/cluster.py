"""Train, tune and translate locally, and through a Dask scheduler with two worker processes.

All run on this machine and listen on its loopback address only. In a third run, one worker is
killed in the middle of extracting the grammar.
"""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer

from benchmarks.corpora import LANGUAGES, argument_parser, corpus, first_pairs
from benchmarks.measure import CHIASM, measure, print_table
from benchmarks.watching import Event, Watched, contents, timeline

_LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_WORKER = ("--nthreads", "1", "--memory-limit", "0", "--no-nanny")


@contextmanager
def _dask(*arguments: object) -> Iterator["subprocess.Popen[bytes]"]:
    command = [sys.executable, "-m", "dask", *map(str, arguments), *_LOCAL]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def local_cluster(scratch: Path) -> Iterator[tuple[str, list["subprocess.Popen[bytes]"]]]:
    """The scheduler's address, and its two workers."""
    from distributed import Client

    card = scratch / "scheduler.json"
    with ExitStack() as stack:
        stack.enter_context(_dask("scheduler", "--port", 0, "--scheduler-file", card))
        with Client(scheduler_file=str(card), timeout=60, set_as_default=False) as client:
            address = json.loads(card.read_text())["address"]
            worker = "worker", address, *_WORKER, "--local-directory", scratch
            workers = [stack.enter_context(_dask(*worker)) for _ in range(2)]
            client.wait_for_workers(len(workers), timeout=60)
        yield address, workers


def _train_and_kill(
    arguments: Sequence[object], worker: "subprocess.Popen[bytes]", delay: float
) -> float:
    run = Watched(arguments)
    for event in run.events():
        if event == Event("rules", is_end=False):
            Timer(delay, worker.kill).start()
        if event == Event("rules", is_end=True) and worker.poll() is None:
            run.process.kill()
            sys.exit("The grammar was finished before the worker was killed.")
    run.check()
    return run.seconds()


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpus", choices=LANGUAGES, default="multi30k")
    parser.add_argument("--pairs", type=int, default=10**9)
    options = parser.parse_args()
    files = corpus(options.data, options.corpus)
    measure([*CHIASM, "demo"])  # compile first
    with TemporaryDirectory() as name, local_cluster(scratch := Path(name)) as (address, workers):
        text, remote = first_pairs(files.train, options.pairs, scratch), ["--scheduler", address]
        train = ["train", *text, "--dev", *files.dev, "--tokenize", "none", "-o"]
        folders = {"Local": scratch / "local", "Two workers": scratch / "two"}
        folders["One of them killed"] = scratch / "killed"
        local, two, killed = folders.values()
        _, alone = timeline([*train, local])
        times, together = timeline([*train, two, *remote])
        half = (times[Event("rules", True)] - times[Event("rules", False)]) / 2
        drafts = [
            measure([*CHIASM, "translate", local, files.test_source, *where])
            for where in ([], remote)
        ]
        seconds = alone, together, _train_and_kill([*train, killed, *remote], workers[0], half)
        rows = [
            [f"`train`: {label}", f"{spent:.0f}", contents(folder) == contents(local)]
            for (label, folder), spent in zip(folders.items(), seconds, strict=True)
        ]
        for label, cost in zip(folders, drafts, strict=False):
            rows.append(
                [f"`translate`: {label}", f"{cost.wall:.0f}", cost.output == drafts[0].output]
            )
    print_table(["Run", "Wall s", "Same as the local one"], rows)


if __name__ == "__main__":
    main()
