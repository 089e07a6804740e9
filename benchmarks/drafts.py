"""Drafts from a memory against its fuzzy matches, and how well confidence foretells them.

    python -m benchmarks.drafts MEMORY... [--split dev] [--keep FOLDER] [--base ENGINE] [--dev]

A memory is a folder with `train.po.gz`, `dev.po.gz` and `test.po.gz`. The model is trained on the
first alone, with the defaults, or with `--dev` tuned on the second. `--keep` saves the models and
the drafted catalogues. Entries with plural forms are drafted, but not scored.

If `ENGINE` is the URL of a server that replays the memory's `engine.json.gz`, the drafts are also
compared with that recording.
"""

import argparse
import gzip
import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import correlation, fmean
from tempfile import TemporaryDirectory

import polib  # type: ignore[import-untyped]
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extractOne

import chiasm
from benchmarks.draft_faults import Accelerators, faults
from benchmarks.measure import print_table

_CLOSE, _CONFIDENT = 0.85, 0.9
_FEWEST_CLOSE = 30
#: In characters. A draft from the engine that exceeds its recording by more has chatter.
_MOST_ADDED = 8

Measure = Callable[[Sequence[str], Sequence[str]], float]


@dataclass(frozen=True)
class Scored:
    """One string. Its texts lack accelerators, because their letter is the translator's choice."""

    real: str
    draft: str
    fuzzy: str  # the translation of the memory's closest source
    closeness: float  # of that source
    confidence: float
    faults: Sequence[str]
    is_from_engine: bool
    recorded: str  # the engine's translation, if there is a recording

    @property
    def similarity(self) -> float:
        return Levenshtein.normalized_similarity(self.draft, self.real)


def _catalogue(memory: Path, split: str) -> polib.POFile:
    return polib.pofile(gzip.decompress((memory / f"{split}.po.gz").read_bytes()).decode())


def drafted(
    memory: Path, split: str, scratch: Path, base: str | None, dev: bool = False
) -> polib.POFile:
    """Train on the memory, and return the split's catalogue with drafts for its translations."""
    path, blank = scratch / f"{memory.name}.{split}.po", _catalogue(memory, split)
    for entry in blank:
        entry.msgstr, entry.msgstr_plural = "", dict.fromkeys(entry.msgstr_plural, "")
    tuned_on = memory / "dev.po.gz" if dev else None
    translator = chiasm.train(
        memory / "train.po.gz", scratch / memory.name, base=base, dev=tuned_on
    )
    blank.save(str(path))
    translator.translate_file(path, path)
    return polib.pofile(str(path))


def recording(memory: Path, base: str | None) -> dict[str, str]:
    path = memory / "engine.json.gz"
    is_replayed = base is not None and "://" in base and path.exists()
    return json.loads(gzip.decompress(path.read_bytes())) if is_replayed else {}


def scored(
    train: polib.POFile,
    real: polib.POFile,
    drafts: polib.POFile,
    recorded: Mapping[str, str] | None = None,
) -> list[Scored]:
    """Compare each draft with its real translation. An entry left empty has a confidence of 0."""
    units = {entry.msgid: entry.msgstr for entry in train if entry.msgstr}
    accelerators = Accelerators.of(units)
    bare = accelerators.removed
    sources, targets = [bare(source).lower() for source in units], list(units.values())

    def compare(entry: polib.POEntry, draft: polib.POEntry) -> Scored:
        source = bare(entry.msgid).lower()
        _, closeness, place = extractOne(source, sources, scorer=Levenshtein.normalized_similarity)
        noted = re.search(r"chiasm: confidence ([\d.]+)", draft.tcomment)
        return Scored(
            bare(entry.msgstr),
            bare(draft.msgstr),
            bare(targets[place]),
            closeness,
            float(noted[1]) if noted else 0.0,
            faults(entry.msgid, entry.msgstr, draft.msgstr, accelerators),
            "the engine" in draft.tcomment,
            bare((recorded or {}).get(entry.msgid, "")),
        )

    return [compare(*pair) for pair in zip(real, drafts, strict=True) if pair[0].msgstr]


def edits(texts: Sequence[str], reals: Sequence[str]) -> float:
    """Characters changed per 100 of the real translations."""
    return 100 * sum(map(Levenshtein.distance, texts, reals)) / sum(map(len, reals))


def exact(texts: Sequence[str], reals: Sequence[str]) -> float:
    return 100 * fmean(text == real for text, real in zip(texts, reals, strict=True))


def spearman(xs: Sequence[float], ys: Sequence[float]) -> float:
    """The correlation of ranks. Equal values share the mean of theirs."""

    def ranks(values: Sequence[float]) -> list[float]:
        ordered = sorted(values)
        return [(bisect_left(ordered, x) + bisect_right(ordered, x)) / 2 for x in values]

    return correlation(ranks(xs), ranks(ys))


def _against_fuzzy(strings: Sequence[Scored], measure: Measure) -> str:
    reals = [string.real for string in strings]
    ours = measure([string.draft for string in strings], reals)
    return f"{ours:.1f} / {measure([string.fuzzy for string in strings], reals):.1f}"


def quality_row(strings: Sequence[Scored]) -> list[object]:
    close = [string for string in strings if string.closeness >= _CLOSE]
    return [
        len(strings),
        _against_fuzzy(strings, edits),
        _against_fuzzy(strings, exact),
        len(close),
        _against_fuzzy(close, edits) if len(close) >= _FEWEST_CLOSE else "too few",
        sum(bool(string.faults) for string in strings),
    ]


def confidence_row(strings: Sequence[Scored]) -> list[object]:
    ranked = spearman([s.confidence for s in strings], [s.similarity for s in strings])
    sure = [string.similarity for string in strings if string.confidence > _CONFIDENT]
    return [f"{ranked:.2f}", len(sure), f"{fmean(sure):.3f}" if sure else ""]


def engine_row(strings: Sequence[Scored]) -> list[object]:
    reals, taken = [s.real for s in strings], [s for s in strings if s.is_from_engine]
    ours, theirs = (
        edits([s.draft for s in strings], reals),
        edits([s.recorded for s in strings], reals),
    )
    chatter = sum(len(s.draft) > len(s.recorded) + _MOST_ADDED or "```" in s.draft for s in taken)
    return [f"{theirs:.1f}", f"{ours / theirs:.3f}", len(taken), chatter]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memories", type=Path, nargs="+")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--base", metavar="ENGINE")
    parser.add_argument("--dev", action="store_true")
    given = parser.parse_args()
    results = []
    with TemporaryDirectory() as name:
        scratch = given.keep or Path(name)
        for memory in given.memories:
            train, real = _catalogue(memory, "train"), _catalogue(memory, given.split)
            drafts = drafted(memory, given.split, scratch, given.base, given.dev)
            strings = scored(train, real, drafts, recording(memory, given.base))
            results.append((f"`{memory.name}`", strings))
    print("A pair of figures is the drafts' and the fuzzy matches'.\n")
    print_table(
        ["Memory", "Strings", "Edits", "Exact, %", "Close strings", "Their edits", "Faulty drafts"],
        [[name, *quality_row(strings)] for name, strings in results],
    )
    print()
    print_table(
        ["Memory", "Rank correlation", f"Drafts over {_CONFIDENT}", "Their mean similarity"],
        [[name, *confidence_row(strings)] for name, strings in results],
    )
    if replayed := [row for row in results if any(string.recorded for string in row[1])]:
        print()
        print_table(
            [
                "Memory",
                "The recording's edits",
                "Ours over those",
                "From the engine",
                "With chatter",
            ],
            [[name, *engine_row(strings)] for name, strings in replayed],
        )


if __name__ == "__main__":
    main()
