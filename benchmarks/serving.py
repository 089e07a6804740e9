"""`chiasm serve` under load: errors, lost corrections, memory, and throughput against a batch.

It serves a copy of the model on a free loopback port. No sentence is sent twice until the text
runs out, and the server keeps no cache. A correction is lost if the client's next request does
not return it, or if a new reader of the folder does not find it.
"""

import argparse
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

import chiasm
from benchmarks.measure import CHIASM, print_table
from chiasm.text.reading import read_parallel

_CLIENTS = 32
_SENTENCES_PER_REQUEST = 20
_REQUESTS_PER_CORRECTION = 5
_MEMORY_SAMPLES = 6
_TIMEOUT_SECONDS = 60


@dataclass
class Load:
    """What the clients share. Appending to a list and drawing from a `count` are atomic."""

    port: int
    languages: tuple[str | None, str | None]
    pairs: list[tuple[str, str]]
    deadline: float
    requests: Iterator[int] = field(default_factory=count)
    latencies: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    taught: list[tuple[str, str]] = field(default_factory=list)
    lost: list[tuple[str, str]] = field(default_factory=list)

    def pairs_of(self, request: int) -> list[tuple[str, str]]:
        start = request * _SENTENCES_PER_REQUEST
        return [self.pairs[(start + i) % len(self.pairs)] for i in range(_SENTENCES_PER_REQUEST)]


@contextmanager
def serving(model: Path) -> Iterator[tuple[psutil.Process, int]]:
    command = [*CHIASM, "serve", str(model), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr is not None
        with ThreadPoolExecutor(1) as log:
            try:
                for line in server.stderr:
                    if line.startswith("Listening"):
                        log.submit(shutil.copyfileobj, server.stderr, sys.stderr)
                        yield psutil.Process(server.pid), int(line.split()[2].split(":")[-1])
                        return
                    sys.stderr.write(line)
                sys.exit("The server did not start.")
            finally:
                server.terminate()


def post(connection: HTTPConnection, path: str, body: dict[str, Any]) -> Any:
    connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
    reply = connection.getresponse()
    content = reply.read()
    if reply.status >= 300:
        raise HTTPException(f"{reply.status} {content.decode()}")
    return json.loads(content)


def exchange(connection: HTTPConnection, load: Load, request: int) -> None:
    def translate(texts: list[str]) -> list[str]:
        source, target = (code or "und" for code in load.languages)
        body = {"q": texts, "source": source, "target": target}
        return post(connection, "/translate", body)["translatedText"]

    pairs, started = load.pairs_of(request), time.perf_counter()
    if len(translate([source for source, _ in pairs])) != len(pairs):
        raise HTTPException("The reply has another number of texts.")
    load.latencies.append(time.perf_counter() - started)
    if request % _REQUESTS_PER_CORRECTION == 0:
        # The number sets it apart from every other sentence, so no later request is a look-up.
        source, target = (f"{request} {side.strip()}" for side in pairs[0])
        post(connection, "/corrections", {"source": source, "target": target})
        load.taught.append((source, target))
        if translate([source]) != [target]:
            load.lost.append((source, target))


def client(load: Load) -> None:
    with closing(HTTPConnection("127.0.0.1", load.port, timeout=_TIMEOUT_SECONDS)) as connection:
        while time.perf_counter() < load.deadline:
            try:
                exchange(connection, load, next(load.requests))
            except (OSError, HTTPException) as error:
                load.errors.append(repr(error))
                connection.close()


def run_clients(load: Load, server: psutil.Process, seconds: float) -> list[float]:
    """The server's resident megabytes, at even intervals."""
    megabytes = []
    with ThreadPoolExecutor(_CLIENTS) as pool:
        clients = [pool.submit(client, load) for _ in range(_CLIENTS)]
        for _ in range(_MEMORY_SAMPLES):
            time.sleep(seconds / _MEMORY_SAMPLES)
            megabytes.append(server.memory_info().rss / 1e6)
    for finished in clients:
        finished.result()
    return megabytes


def batch_rate(translator: chiasm.Translator, lines: list[str]) -> float:
    translator.translate_batch(lines[:100])
    started = time.perf_counter()
    translator.translate_batch(lines)
    return len(lines) / (time.perf_counter() - started)


def report(
    load: Load,
    seconds: float,
    megabytes: list[float],
    untaught: chiasm.Translator,
    taught: chiasm.Translator,
) -> None:
    saved = {(correction.source, correction.target) for correction in taught.learned()}
    sent = [source for n in range(len(load.latencies)) for source, _ in load.pairs_of(n)]
    served = len(sent) / seconds
    before, after = (batch_rate(translator, sent[::3]) for translator in (untaught, taught))
    lost, latencies = set(load.lost) | (set(load.taught) - saved), sorted(load.latencies)
    print_table(
        ["What", f"{_CLIENTS} clients, {seconds:.0f} s"],
        [
            ["Sentences", f"{len(sent):,}, of which {len(set(sent)):,} distinct"],
            ["Errors", " ".join([str(len(load.errors)), *load.errors[:1]])],
            ["Corrections lost", f"{len(lost)} of {len(load.taught):,}"],
            ["Memory over time", ", ".join(f"{size:.0f}" for size in megabytes) + " MB"],
            ["Wait, median", f"{latencies[len(latencies) // 2]:.2f} s"],
            ["Wait, longest", f"{latencies[-1]:.2f} s"],
            ["Served", f"{served:,.0f} sentences/s"],
            ["Against `translate_batch`, before the corrections", f"{served / before:.0%}"],
            ["Against `translate_batch`, after them", f"{served / after:.0%}"],
        ],
    )
    sys.exit(bool(load.errors or lost))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("source", type=Path, help="sentences that the model was not trained on")
    parser.add_argument("target", type=Path, help="their translations, for the corrections")
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()
    sides = read_parallel((arguments.source, arguments.target))
    pairs = [pair for pair in zip(*sides, strict=True) if all(map(str.strip, pair))]
    untaught = chiasm.Translator(arguments.model)
    with TemporaryDirectory() as scratch:
        model = shutil.copytree(arguments.model, Path(scratch) / "model")
        with serving(model) as (server, port):
            started = time.perf_counter()
            load = Load(port, untaught.languages, pairs, started + arguments.seconds)
            megabytes = run_clients(load, server, arguments.seconds)
            seconds = time.perf_counter() - started
        if not load.latencies:
            sys.exit(f"No request was answered: {load.errors[:1]}")
        report(load, seconds, megabytes, untaught, chiasm.Translator(model))


if __name__ == "__main__":
    main()
