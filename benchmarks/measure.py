"""The time and memory of a command. This needs a Unix."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

CHIASM = (sys.executable, "-m", "chiasm")
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Cost:
    wall: float  # seconds
    cpu: float
    megabytes: float  # peak resident memory
    output: str


def finish(process: "subprocess.Popen[bytes] | subprocess.Popen[str]") -> tuple[float, float]:
    """Wait for a process, and return its CPU seconds and peak megabytes."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _RSS_UNIT / 1e6


def measure(command: Sequence[object], env: Mapping[str, str] | None = None) -> Cost:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=errors, env={**os.environ, **(env or {})}
        )
        cpu, megabytes = finish(process)
        wall = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{command[0]} failed:\n{errors.read().decode()[-2000:]}")
        return Cost(wall, cpu, megabytes, output.read().decode())


def eflomal(source: Path, target: Path, scratch: Path) -> Cost:
    """Both directions, with its defaults. The links are left in `scratch`."""
    program = Path(sys.executable).with_name("eflomal-align")
    links = ("-f", scratch / "forward", "-r", scratch / "reverse")
    return measure([program, "--overwrite", "-s", source, "-t", target, *links])


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
