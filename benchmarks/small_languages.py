"""chrF from Spanish into the languages of AmericasNLP 2021, with no setting per language.

    python -m benchmarks.small_languages CLONE [--split dev] [--set NAME=VALUE]...

CLONE is a clone of github.com/AmericasNLP/americasnlp2021. For choosing between ideas,
`--split dev` tunes on every other line of the development set and scores the rest.
"""

import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import chiasm
from benchmarks.measure import print_table
from chiasm.text.reading import read_parallel

_FOLDERS = {
    "cni": "ashaninka",
    "bzd": "bribri",
    "aym": "aymara",
    "hch": "wixarika",
    "shp": "shipibo_konibo",
    "tar": "raramuri",
}
Pairs = list[tuple[str, str]]


def _pairs(stem: Path, code: str) -> Pairs:
    files = [stem.with_suffix(".es"), stem.with_suffix("." + code)]
    return list(zip(*read_parallel(files), strict=True))


def _length(lines: list[str]) -> int:
    return sum(len(word) for line in lines for word in line.split())


def _scores(drafts: list[str], pairs: Pairs) -> list[float]:
    references = [reference for _, reference in pairs]
    scores = chiasm.evaluate(drafts, references)
    return [scores.chrf, scores.chrfpp, scores.bleu, _length(drafts) / _length(references)]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--language", choices=_FOLDERS, nargs="+", default=list(_FOLDERS)[:3])
    parser.add_argument("--split", choices=("test", "dev"), default="test")
    parser.add_argument("--metric", choices=("chrf", "bleu"), default="chrf")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--seed", type=int, default=0)
    given, rows = parser.parse_args(), {}
    for code in given.language:
        data = given.clone / "data" / f"{_FOLDERS[code]}-spanish"
        dev = _pairs(data / "dev", code)
        if given.split == "dev":
            dev, scored = dev[::2], dev[1::2]
        else:
            scored = _pairs(given.clone / "test_data" / "test", code)
        sources, start = [source for source, _ in scored], time.process_time()
        with TemporaryDirectory() as scratch:
            translator = chiasm.train(
                (data / "train.es", data / f"train.{code}"),
                Path(scratch) / "model",
                dev=dev,
                metric=given.metric,
                settings=dict(setting.split("=", 1) for setting in given.set),
                threads=given.threads,
                seed=given.seed,
            )
            seconds = time.process_time() - start
            drafts = [result.text for result in translator.translate_batch(sources, given.threads)]
        rows[code] = [*_scores(drafts, scored), _scores(sources, scored)[0], seconds / 60]
    rows["Mean"] = list(map(mean, zip(*rows.values(), strict=True)))
    print_table(
        ["Language", "chrF", "chrF++", "BLEU", "Length", "chrF of copying", "CPU minutes"],
        [[name, *(f"{value:.2f}" for value in row)] for name, row in rows.items()],
    )


if __name__ == "__main__":
    main()
