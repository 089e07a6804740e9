"""Speed on raw text, by default: tuned training, and translating on one thread and on two.

The environment variable EARLIER_SOURCE names the folder `src` of another checkout to compare with,
which trains its own models. MOSES2 with CREATE_PROBING_PT adds Moses2, on its own Multi30k model.

The command answers 100 lines of the dev set through a pipe, and is then timed on the test set.
"Whole run" is the command on the test set as a file, on all cores, with its start-up. Words are
those of the raw text, for Moses2 too. Each time of translating is a median; contestants take turns.
"""

import argparse
import gzip
import os
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import polib  # type: ignore[import-untyped]

from benchmarks import decoders
from benchmarks.contestant import Contestant, run
from benchmarks.corpora import argument_parser, first_pairs, written
from benchmarks.decoding import word_count
from benchmarks.decoding_report import HEADLINE_POP_LIMITS
from benchmarks.measure import CHIASM, measure, print_table
from chiasm.text.reading import read_lines

_CORPORA = ("multi30k", "gimp-de")
_NOW, _EARLIER = "now", "earlier"
_WARM_UP_LINES, _WARM_UP_PAIRS = 100, 2000


@dataclass(frozen=True)
class RawCorpus:
    train_arguments: Sequence[object]
    dev: list[str]
    test: list[str]


def _sources_in(catalogue: Path) -> list[str]:
    entries = polib.pofile(gzip.decompress(catalogue.read_bytes()).decode())
    return [" ".join(entry.msgid.split()) for entry in entries if entry.msgid.strip()]


def raw_corpus(data: Path, name: str) -> RawCorpus:
    if name == "multi30k":
        train = [data / name / f"train.{language}.gz" for language in ("en", "de")]
        dev = [data / name / f"dev.{language}" for language in ("en", "de")]
        test = read_lines(data / name / "test.en")
        return RawCorpus([*train, "--dev", *dev], read_lines(dev[0]), test)
    train_po, dev_po, test_po = (
        data / "memories" / name / f"{split}.po.gz" for split in ("train", "dev", "test")
    )
    return RawCorpus([train_po], _sources_in(dev_po), _sources_in(test_po))


def _commands() -> dict[str, Sequence[object]]:
    """The command of each version."""
    earlier = os.environ.get("EARLIER_SOURCE")
    return {_NOW: CHIASM} | (
        {_EARLIER: ["env", f"PYTHONPATH={earlier}", *CHIASM]} if earlier else {}
    )


def _compile_training(command: Sequence[object], data: Path) -> None:
    """Train on a little text, so that no timed run compiles."""
    with TemporaryDirectory() as name:
        files = (data / "multi30k" / f"train.{language}.gz" for language in ("en", "de"))
        pairs = first_pairs(files, _WARM_UP_PAIRS, Path(name))
        measure([*command, "train", *pairs, "-o", Path(name) / "model"])


def train(corpora: Mapping[str, RawCorpus], models: Path, data: Path) -> None:
    """Train the models that the folder lacks, and print what each took."""
    rows, compiled = [], set()
    for name, corpus in corpora.items():
        costs = {}
        for version, command in _commands().items():
            if (model := models / version / name).exists():
                continue
            if version not in compiled:
                _compile_training(command, data)
                compiled.add(version)
            model.parent.mkdir(parents=True, exist_ok=True)
            costs[version] = measure([*command, "train", *corpus.train_arguments, "-o", model])
        for version, cost in costs.items():
            ratio = f"{cost.wall / costs[_EARLIER].wall:.2f}×" if _EARLIER in costs else ""
            rows.append([name, version, f"{cost.wall:.1f}", f"{cost.cpu:.1f}", ratio])
    if rows:
        print_table(["Training", "Version", "Wall s", "CPU s", "Against earlier"], rows)
        print(flush=True)


def _moses2(data: Path, scratch: Path) -> tuple[Contestant, int] | None:
    """Moses2, and the raw words of its input: the first lines of the test set, tokenised."""
    if not (os.environ.get("MOSES2") and os.environ.get("CREATE_PROBING_PT")):
        return None
    folder = (data / "peer-models/multi30k-hiero").resolve()
    lines = read_lines(folder / "input.txt")
    cached, _ = decoders.moses2(folder / "moses.ini", False, lines, scratch)
    return cached, word_count(read_lines(data / "multi30k/test.en")[: len(lines)])


def translate(
    name: str, corpus: RawCorpus, models: Path, arguments: argparse.Namespace, scratch: Path
) -> list[list[object]]:
    """Return the table's rows for one corpus."""
    lines, warm_up = corpus.test[: arguments.lines], corpus.dev[:_WARM_UP_LINES]
    text, words = written(scratch / "test.txt", lines), word_count(lines)
    peer = _moses2(arguments.data, scratch) if name == "multi30k" else None
    commands = {
        version: [*command, "translate", models / version / name]
        for version, command in _commands().items()
    }
    speeds, whole, of_peer = defaultdict(list), defaultdict(list), []
    for repeat in range(arguments.repeats):
        print(f"{name}, round {repeat + 1}", file=sys.stderr)
        for version, command in commands.items():
            piped = [*command, "--threads"]  # `run` adds the number
            contestant = Contestant(version, piped, lines, lambda _: 0.0, warm_up=warm_up)
            if not repeat:
                run(contestant, 2)  # compiles, and verifies the model
            for threads in (1, 2):
                speeds[version, threads].append(words / run(contestant, threads).decoding)
            whole[version].append(measure([*command, text, "--format", "lines"]).wall)
        if peer:
            of_peer.append(peer[1] / run(peer[0], HEADLINE_POP_LIMITS["hiero"]).decoding)

    def against(speed: float, others: Sequence[float]) -> str:
        return f"{speed / median(others):.2f}×" if others else ""

    rows: list[list[object]] = []
    for version in commands:
        one, two = (median(speeds[version, threads]) for threads in (1, 2))
        ratios = against(two, [one]), against(one, speeds[_EARLIER, 1]), against(one, of_peer)
        seconds = f"{median(whole[version]):.2f}"
        rows.append([name, version, f"{one:,.0f}", f"{two:,.0f}", *ratios, seconds])
    return rows + ([[name, "Moses2", f"{median(of_peer):,.0f}", *[""] * 5]] if peer else [])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpora", nargs="+", choices=_CORPORA, default=_CORPORA)
    parser.add_argument(
        "--models", type=Path, help="keep them here, as {now,earlier}/CORPUS; reuse any there"
    )
    parser.add_argument("--only-train", action="store_true")
    parser.add_argument("--lines", type=int, help="use only so many lines of each test set")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    corpora = {name: raw_corpus(arguments.data, name) for name in arguments.corpora}
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        models = arguments.models or scratch
        train(corpora, models, arguments.data)
        if arguments.only_train:
            return
        rows = [
            row
            for name, corpus in corpora.items()
            for row in translate(name, corpus, models, arguments, scratch)
        ]
    speeds = ["Words/s", "On two threads", "Two against one"]
    others = ["Against earlier", "Against Moses2", "Whole run, s"]
    print_table(["Translating", "Version", *speeds, *others], rows)


if __name__ == "__main__":
    main()
