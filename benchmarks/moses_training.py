"""From tokenised Multi30k to a tuned model: `chiasm train` against Moses' Hiero pipeline.

Both get the same two cores. MOSES_ROOT names a folder with Moses' `bin` and `scripts`. This needs
Linux.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from shlex import quote
from tempfile import TemporaryDirectory

from benchmarks.corpora import argument_parser, corpus
from benchmarks.measure import CHIASM, measure, print_table
from chiasm.text.reading import read_lines

_CORES = 2
_FILES = ("train.en", "train.de", "dev.en", "dev.de")


def linked_positions(links: str, length: int, side: int) -> str:
    """One side of a pair as symal reads it: each word's partner, counted from 1, or else 0."""
    pairs = [tuple(map(int, link.split("-"))) for link in links.split()]
    partner = {pair[side]: pair[1 - side] + 1 for pair in pairs}
    return f"{length} {'w ' * length}# " + " ".join(str(partner.get(i, 0)) for i in range(length))


def write_symal_input(work: Path) -> None:
    files = (read_lines(work / name) for name in ("train.en", "train.de", "forward", "reverse"))
    with (work / "both").open("w", encoding="utf-8") as out:
        for source, target, forward, reverse in zip(*files, strict=True):
            print(1, file=out)
            print(linked_positions(forward, len(target.split()), 1), file=out)
            print(linked_positions(reverse, len(source.split()), 0), file=out)


def moses_steps(root: Path, work: Path) -> Iterator[tuple[str, str]]:
    """Names and shell commands. Each must have run, in `work`, before the next is asked for."""
    programs, scripts = quote(str(root / "bin")), quote(str(root / "scripts" / "training"))
    eflomal = quote(str(Path(sys.executable).with_name("eflomal-align")))
    here = quote(str(work))
    yield "eflomal", f"{eflomal} -s train.en -t train.de -f forward -r reverse"
    write_symal_input(work)
    yield (
        "symal",
        f"{programs}/symal -alignment=grow -diagonal=yes -final=yes -both=yes"
        " < both > aligned.grow-diag-final-and",
    )
    yield (
        "lmplz",
        f"{programs}/lmplz -o 5 -S 1G -T . --discount_fallback < train.de > lm.arpa"
        f" && {programs}/build_binary lm.arpa lm.bin",
    )
    yield (
        "train-model.perl",
        f"mkdir model && {scripts}/train-model.perl -root-dir {here} -first-step 4"
        f" -corpus {here}/train -f en -e de -alignment-file {here}/aligned"
        " -alignment grow-diag-final-and -hierarchical -glue-grammar -score-options --GoodTuring"
        f" -lm 0:5:{here}/lm.bin:8 -cores {_CORES}",
    )
    yield (
        "filter-model-given-input.pl",
        f"{scripts}/filter-model-given-input.pl {here}/filtered {here}/model/moses.ini"
        f" {here}/dev.en -Hierarchical",
    )
    yield (
        "mert-moses.pl",
        f"{scripts}/mert-moses.pl {here}/dev.en {here}/dev.de {programs}/moses"
        f" {here}/filtered/moses.ini --working-dir {here}/tune --mertdir {programs}"
        " --no-filter-phrase-table --batch-mira --return-best-dev --maximum-iterations 8"
        f" --decoder-flags '-threads {_CORES} -cube-pruning-pop-limit 200 -v 0'",
    )


def run_step(command: str, work: Path, seconds: float | None) -> bool:
    """Whether the command finished in time. Nothing that it started outlives it."""
    log = work / "step.log"
    with log.open("wb") as out:
        process = subprocess.Popen(
            command, shell=True, cwd=work, stdout=out, stderr=out, start_new_session=True
        )
    try:
        if process.wait(seconds):
            sys.exit(f"{command} failed:\n{log.read_text(errors='replace')[-2000:]}")
    except subprocess.TimeoutExpired:
        return False
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    return True


def time_moses(root: Path, work: Path, budget: float | None) -> tuple[dict[str, float], bool]:
    """Each step's wall seconds, and whether the last one finished within the budget for all."""
    times: dict[str, float] = {}
    for name, command in moses_steps(root, work):
        started = time.perf_counter()
        finished = run_step(command, work, budget and budget - sum(times.values()))
        times[name] = time.perf_counter() - started
        print(f"{name}: {times[name]:.1f} s", file=sys.stderr)
        if not finished:
            return times, False
    return times, True


def time_chiasm(plain: Path) -> float:
    source, target, *dev = (plain / name for name in _FILES)
    options = ["--preset", "chiang2005", "--tokenize", "none", "--threads", _CORES]
    train = [*CHIASM, "train", source, target, "--dev", *dev, *options, "-o"]
    measure([*train, plain / "compiled"])  # only the first run compiles
    return measure([*train, plain / "model"]).wall


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--stop-at", type=float, metavar="RATIO", help="end Moses' run early")
    parser.add_argument("--pairs", type=int, help="only so many, and a twentieth as many for dev")
    arguments = parser.parse_args()
    if "MOSES_ROOT" not in os.environ:
        sys.exit("Set MOSES_ROOT to the folder that holds Moses' bin and scripts.")
    root, pairs = Path(os.environ["MOSES_ROOT"]).absolute(), arguments.pairs
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:_CORES])
    files = corpus(arguments.data, "multi30k")
    with TemporaryDirectory() as plain_name, TemporaryDirectory() as work_name:
        plain, work = Path(plain_name), Path(work_name)
        escape = quote(str(root / "scripts" / "tokenizer" / "escape-special-chars.perl"))
        for name, path in zip(_FILES, (*files.train, *files.dev), strict=True):
            lines = read_lines(path)[: pairs and (pairs if path in files.train else pairs // 20)]
            (plain / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
            run_step(f"{escape} < {quote(str(plain / name))} > {name}", work, None)
        unit = time_chiasm(plain)
        print(f"chiasm train: {unit:.1f} s", file=sys.stderr)
        steps, finished = time_moses(root, work, arguments.stop_at and arguments.stop_at * unit)
    total = sum(steps.values())
    rows = {"`chiasm train`": unit, **{f"`{name}`": s for name, s in steps.items()}}
    rows["Moses' pipeline" if finished else "Moses' pipeline, until stopped"] = total
    print_table(
        ["Step", "Wall s", "× chiasm"],
        [[name, f"{seconds:.1f}", f"{seconds / unit:.1f}"] for name, seconds in rows.items()],
    )
    if finished:
        print(f"\nMoses takes {total / unit:.1f}× as long.")
    else:
        print(f"\nMoses takes more than {arguments.stop_at:g}× as long: stopped in {[*steps][-1]}.")


if __name__ == "__main__":
    main()
