"""Timing a decoder as a process that answers line by line through a pipe. This needs Linux."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from threading import Thread
from typing import IO

_WARM_UP_WORDS = 3


@dataclass(frozen=True)
class Contestant:
    name: str
    command: Sequence[object]  # lacks only its last argument, the pop limit
    lines: Sequence[str]  # the input, as this decoder spells it
    score: Callable[[str], float]  # from a line of output, on the scale of chiasm
    folder: Path | None = None  # to run in
    warm_up: Sequence[str] = ()  # lines to answer first, in place of a few words


@dataclass(frozen=True)
class Run:
    loading: float  # wall seconds from the start to the answer to the warm-up
    decoding: float  # from then to the last answer
    megabytes: float  # peak resident memory
    mean_score: float


def _send(pipe: IO[bytes], lines: Sequence[str]) -> None:
    pipe.write("".join(f"{line}\n" for line in lines).encode())
    pipe.flush()


def _answers(process: "subprocess.Popen[bytes]", lines: Sequence[str]) -> list[str]:
    """The input stays open. A thread writes it, or both pipes could fill up."""
    assert process.stdin and process.stdout
    Thread(target=_send, args=(process.stdin, lines), daemon=True).start()
    return [process.stdout.readline().decode() for _ in lines]


def peak_megabytes(pid: int) -> float:
    # `ru_maxrss` would not do: a child inherits it from the benchmark's own process.
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def run(contestant: Contestant, pop_limit: int) -> Run:
    command, pipe = [*map(str, contestant.command), str(pop_limit)], subprocess.PIPE
    warm_up = contestant.warm_up or [" ".join(contestant.lines[0].split()[:_WARM_UP_WORDS])]
    started = time.perf_counter()
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=errors, cwd=contestant.folder
        ) as process,
    ):
        try:
            answers = _answers(process, warm_up)
            loaded = time.perf_counter()
            if all(answers):
                answers = _answers(process, contestant.lines)
            ended = time.perf_counter()
            if not all(answers):
                errors.seek(0)
                sys.exit(f"{contestant.name} failed:\n{errors.read().decode()[-2000:]}")
            megabytes = peak_megabytes(process.pid)
        finally:
            process.kill()
    return Run(loaded - started, ended - loaded, megabytes, fmean(map(contestant.score, answers)))
