"""Decoding speed, memory and model score on one model: chiasm against Moses, Moses2 and cdec.

The environment variables MOSES, MOSES2 with CREATE_PROBING_PT, and CDEC name the peers' programs,
and EARLIER_SOURCE the folder `src` of another checkout of chiasm.
On a phrase-based model, Moses and Moses2 search by cube pruning, and cdec is skipped.
"""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import decoders
from benchmarks.contestant import Contestant, Run, run
from benchmarks.corpora import argument_parser
from benchmarks.decoding_report import (
    HEADLINE_POP_LIMITS,
    OURS,
    Result,
    plot,
    print_headline,
    print_results,
)
from benchmarks.measure import CHIASM, measure, print_table
from chiasm.model.folder import open_model
from chiasm.text.reading import read_lines

_OUR_POP_LIMITS = (10, 20, 30, 50, 70, 100, 150, 200, 300, 500, 1000)
_PEER_POP_LIMITS = (10, 30, 100, 1000)  # besides the headline
_SCALING_SECONDS = 8  # on one thread


def word_count(lines: Sequence[str]) -> int:
    return sum(len(line.split()) for line in lines)


def idle_megabytes(system: str, scratch: Path) -> float:
    """Of a process that has translated one line with a model of two sentences."""
    text, model = scratch / "two", scratch / "idle"
    text.write_text("a b\nb c\n", encoding="utf-8")
    options = ["--system", system, "--no-tune", "--tokenize", "none"]
    measure([*CHIASM, "train", text, text, "-o", model, *options])
    idle, pop_limit = decoders.ours(model, ["a b c"]), HEADLINE_POP_LIMITS[system]
    run(idle, pop_limit)  # only the first run compiles
    return run(idle, pop_limit).megabytes


def race(
    contestants: Sequence[Contestant], headline: int, arguments: argparse.Namespace
) -> dict[tuple[str, int], list[Run]]:
    """The contestants take turns. Peers are slow, so only their headline figure is repeated."""
    runs, theirs = defaultdict(list), arguments.pop_limits or (*_PEER_POP_LIMITS, headline)
    for repeat in range(arguments.repeats):
        for pop_limit in sorted({*theirs, *arguments.our_pop_limits}):
            for contestant in contestants:
                if contestant.name == OURS:
                    wanted = pop_limit in arguments.our_pop_limits
                elif repeat or contestant.name == decoders.UNCACHED_MOSES2:
                    wanted = pop_limit == headline and pop_limit in theirs
                else:
                    wanted = pop_limit in theirs
                if wanted:
                    result = run(contestant, pop_limit)
                    runs[contestant.name, pop_limit].append(result)
                    progress = f"{contestant.name} at {pop_limit}: {result.decoding:.2f} s"
                    print(f"Round {repeat + 1}, {progress}", file=sys.stderr)
    return runs


def summary(name: str, pop_limit: int, runs: Sequence[Run], words: int, idle: float) -> Result:
    seconds, megabytes = median(r.decoding for r in runs), median(r.megabytes for r in runs)
    return Result(
        decoder=name,
        pop_limit=pop_limit,
        runs=len(runs),
        loading_seconds=median(r.loading for r in runs),
        decoding_seconds=seconds,
        words_per_second=words / seconds,
        megabytes=megabytes,
        megabytes_less_idle=megabytes - (idle if name == OURS else 0),
        mean_score=median(r.mean_score for r in runs),
    )


def scaling(model: Path, lines: list[str], pop_limit: int, repeats: int) -> list[float]:
    """Words per second on one thread and on two, with the input repeated to last some seconds."""
    seconds = run(decoders.ours(model, lines), pop_limit).decoding
    lines = lines * max(1, round(_SCALING_SECONDS / seconds))
    pair = [decoders.ours(model, lines, threads) for threads in (1, 2)]
    times = [[run(each, pop_limit).decoding for each in pair] for _ in range(repeats)]
    return [word_count(lines) / median(column) for column in zip(*times, strict=True)]


def own_speed(model: Path, lines: list[str], repeats: int) -> float:
    """Words per second on one thread, at the model's own pop limit."""
    contestant, pop_limit = decoders.ours(model, lines), open_model(model).beam.pop_limit
    return word_count(lines) / median(run(contestant, pop_limit).decoding for _ in range(repeats))


def parse_arguments() -> argparse.Namespace:
    parser = argument_parser(__doc__)
    parser.add_argument("ini", type=Path, nargs="?", help="a moses.ini")
    parser.add_argument("input", type=Path, nargs="?", help="its input, as Moses reads it")
    parser.add_argument("--model", type=Path, nargs=2, metavar=("FOLDER", "TEXT"), help="instead")
    parser.add_argument("--beside", type=Path, help="also time this model of ours, as it is")
    parser.add_argument("--lines", type=int, help="use only so many lines of the input")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--pop-limits", type=int, nargs="+", help="of the peers")
    parser.add_argument("--our-pop-limits", type=int, nargs="+", default=_OUR_POP_LIMITS)
    parser.add_argument("--output", type=Path, default=Path(), help="for the plot and figures")
    parser.add_argument("--name", help="for the plot and the files; by default the model's folder")
    arguments = parser.parse_args()
    if arguments.model and arguments.ini:
        parser.error("give either a moses.ini or --model")
    arguments.ini = arguments.ini or arguments.data / "peer-models/multi30k-hiero/moses.ini"
    folder, text = arguments.model or (arguments.ini.parent, arguments.ini.with_name("input.txt"))
    arguments.input = arguments.input or text
    arguments.name = arguments.name or folder.resolve().name
    return arguments


def main() -> None:
    arguments = parse_arguments()
    lines = [line for line in read_lines(arguments.input) if line.strip()][: arguments.lines]
    with TemporaryDirectory() as name:
        scratch, ini = Path(name), arguments.ini.resolve()
        if arguments.model:
            ini, lines = decoders.as_moses_model(arguments.model[0], lines, scratch)
        model = scratch / "imported"
        measure([*CHIASM, "import", ini, "-o", model])
        system = open_model(model).system
        headline, idle = HEADLINE_POP_LIMITS[system], idle_megabytes(system, scratch)
        peers, skipped = decoders.peers(ini, model, lines, scratch)
        contestants = [decoders.ours(model, lines), *peers]
        run(replace(contestants[0], lines=lines[:1]), 1)  # a model's first opening verifies it
        runs = race(contestants, headline, arguments)
        one, two = scaling(model, lines, headline, arguments.repeats)

    names, words = [contestant.name for contestant in contestants], word_count(lines)
    keys = sorted(runs, key=lambda key: (names.index(key[0]), key[1]))
    results = [summary(*key, runs[key], words, idle) for key in keys]
    title = f"{arguments.name}: {len(lines):,} sentences, {words:,} words"
    print(f"{title}. The idle runtime takes {idle:.0f} MB.\n")
    print_results(results)
    print()
    print_headline(results, headline)
    print()
    print_table(
        ["Threads", "Words/s", "Ratio"],
        [[1, f"{one:,.0f}", "1"], [2, f"{two:,.0f}", f"{two / one:.2f}×"]],
    )
    if arguments.beside:
        speed = own_speed(arguments.beside, lines, arguments.repeats)
        print(f"\n{arguments.beside.name} translates the same input at {speed:,.0f} words/s.")
    for reason in skipped:
        print(f"\nSkipped {reason}.")

    record = {
        "sentences": len(lines),
        "words": words,
        "idle_megabytes": idle,
        "words_per_second_by_threads": {1: one, 2: two},
        "skipped": skipped,
        "results": list(map(asdict, results)),
    }
    arguments.output.mkdir(parents=True, exist_ok=True)
    stem = f"decoding-{arguments.name}"
    (arguments.output / f"{stem}.json").write_text(json.dumps(record, indent=1) + "\n")
    plot(results, headline, title, arguments.output / f"{stem}.png")


if __name__ == "__main__":
    main()
