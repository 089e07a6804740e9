"""What `chiasm check --model` finds in translators' own work and with faults planted in it.

    python -m benchmarks.checks MEMORY... [--split dev] [--models FOLDER] [--show] [--no-times]

A memory is a folder with `train.po.gz`, `dev.po.gz` and `test.po.gz`. The model is trained on the
first alone, unless `--models` already has one of the memory's name. Entries with plural forms are
left out. A planted fault counts as found if its unit gets a finding from a check that passed the
unspoiled unit. translate-toolkit's `pofilter`, with its standard checks, is judged in the same way.
"""

import argparse
import gzip
import random
import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import polib  # type: ignore[import-untyped]
from translate.filters import checks
from translate.filters.decorators import Category
from translate.storage import po

import chiasm
from benchmarks.measure import print_table

_SEED = 1
_FEWEST_WORDS = 6
#: How many of the targets nearest in length a swapped one is drawn from.
_LIKE_LENGTH = 10
#: Of a source's words, the share that an unrelated source may have too.
_MOST_SHARED = 0.3
#: Written apart from chiasm's own patterns: printf, braces and tags.
_MARKUP = re.compile(
    r"(?<!%)%(?:\d+\$|\(\w+\))?[-+#0]?\d*(?:\.\d+)?(?:ll?|z)?[sdiufgxXc]|%\d|\{\w*\}"
    r"|</?[a-z]+(?: [^<>]*)?/?>"
)
#: The roles and literals of reStructuredText.
_CODE = re.compile(r"(?::[a-z]+)+:`[^`]+`|``[^`]+``")

Entries = Sequence[polib.POEntry]
#: For each entry, the names of the checks that it fails, and whether each is an error.
Verdicts = list[dict[str, bool]]
#: Returns a spoiled target, or None if the entry does not lend itself to this fault.
Spoiler = Callable[[polib.POEntry, Entries, random.Random], str | None]


def lose(
    pattern: re.Pattern[str], entry: polib.POEntry, _: Entries, chance: random.Random
) -> str | None:
    if not (found := [m for m in pattern.finditer(entry.msgstr) if m[0] in entry.msgid]):
        return None
    lost = chance.choice(found)
    return entry.msgstr[: lost.start()] + entry.msgstr[lost.end() :]


def halve(entry: polib.POEntry, _: Entries, __: random.Random) -> str | None:
    words = list(re.finditer(r"\S+", entry.msgstr))
    if len(entry.msgid.split()) < _FEWEST_WORDS or len(words) < 2:
        return None
    return entry.msgstr[: words[len(words) // 2 - 1].end()]


def swap(entry: polib.POEntry, entries: Entries, chance: random.Random) -> str | None:
    if len(entry.msgid.split()) < _FEWEST_WORDS:
        return None
    own = set(entry.msgid.lower().split())
    others = [
        other.msgstr
        for other in entries
        if len(own.intersection(other.msgid.lower().split())) <= _MOST_SHARED * len(own)
    ]
    others.sort(key=lambda target: abs(len(target) - len(entry.msgstr)))
    return chance.choice(others[:_LIKE_LENGTH])


SPOILERS: dict[str, Spoiler] = {
    "Lost placeholder or tag": partial(lose, _MARKUP),
    "Lost code": partial(lose, _CODE),
    "Halved": halve,
    "Swapped": swap,
}


def _save(like: polib.POFile, texts: Sequence[tuple[polib.POEntry, str]], path: Path) -> None:
    catalogue = polib.POFile()
    catalogue.metadata = like.metadata
    for entry, target in texts:
        own = {"msgid": entry.msgid, "msgctxt": entry.msgctxt, "flags": entry.flags}
        catalogue.append(polib.POEntry(msgstr=target, **own))
    catalogue.save(str(path))


def by_chiasm(path: Path, model: Path, shows: bool = False) -> Verdicts:
    found: dict[tuple[str, str], dict[str, bool]] = {}
    for finding in chiasm.check(path, model=model):
        own = found.setdefault((finding.source, finding.target), {})
        own[finding.check] = own.get(finding.check, False) or finding.severity == "error"
        if shows:
            print(finding)
    return [found.get((entry.msgid, entry.msgstr), {}) for entry in polib.pofile(str(path))]


def by_pofilter(path: Path) -> Verdicts:
    """Its critical failures count as errors. Spelling is left out, as it needs dictionaries."""
    store = po.pofile.parsefile(str(path))
    checker = checks.TeeChecker(
        checkerconfig=checks.CheckerConfig(targetlanguage=store.gettargetlanguage()),
        excludefilters=["spellcheck"],
        checkerclasses=[checks.StandardChecker, checks.StandardUnitChecker],
        languagecode=store.gettargetlanguage(),
    )
    failures = (checker.run_filters(u, categorised=True) for u in store.units if not u.isheader())
    return [
        {name: failure["category"] == Category.CRITICAL for name, failure in own.items()}
        for own in failures
    ]


def _shares(*by_tool: Sequence[bool]) -> str:
    return " / ".join(f"{100 * sum(own) / len(own):.1f}" for own in by_tool)


def row(catalogue: polib.POFile, model: Path, path: Path, shows: bool) -> list[object]:
    entries = [entry for entry in catalogue.translated_entries() if entry.msgstr]
    _save(catalogue, [(entry, entry.msgstr) for entry in entries], path)
    clean = by_chiasm(path, model, shows), by_pofilter(path)
    cells: list[object] = [
        len(entries),
        _shares(*([any(verdict.values()) for verdict in own] for own in clean)),
        _shares(*(list(map(bool, own)) for own in clean)),
    ]
    for spoil in SPOILERS.values():
        chance = random.Random(_SEED)
        targets = [spoil(entry, entries, chance) for entry in entries]
        if not any(targets):
            cells.append("–")
            continue
        _save(catalogue, [(e, t or e.msgstr) for e, t in zip(entries, targets, strict=True)], path)
        places = [place for place, target in enumerate(targets) if target]
        tools = zip(clean, (by_chiasm(path, model), by_pofilter(path)), strict=True)
        found = ([bool(new[n].keys() - old[n].keys()) for n in places] for old, new in tools)
        cells.append(f"{_shares(*found)} of {len(places)}")
    return cells


def seconds_for(count: int, catalogue: polib.POFile, path: Path) -> float:
    """Time a check without a model. Each unit is numbered, so that no two are the same."""
    entries = islice(cycle(entry for entry in catalogue if entry.msgstr), count)
    texts = [
        (polib.POEntry(msgid=f"{n} {entry.msgid}", flags=entry.flags), f"{n} {entry.msgstr}")
        for n, entry in enumerate(entries)
    ]
    _save(catalogue, texts, path)
    start = time.process_time()
    chiasm.check(path)
    return time.process_time() - start


def _catalogue(memory: Path, split: str) -> polib.POFile:
    return polib.pofile(gzip.decompress((memory / f"{split}.po.gz").read_bytes()).decode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("memories", type=Path, nargs="+")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--models", type=Path)
    parser.add_argument("--show", action="store_true", help="print the translators' own findings")
    parser.add_argument("--no-times", action="store_true")
    given = parser.parse_args()
    with TemporaryDirectory() as name:
        path, rows = Path(name, "catalogue.po"), []
        for memory in given.memories:
            model = (given.models or Path(name)) / memory.name
            if not model.exists():
                chiasm.train(memory / "train.po.gz", model)
            catalogue = _catalogue(memory, given.split)
            rows.append([f"`{memory.name}`", *row(catalogue, model, path, given.show)])
        print("A pair of figures is chiasm's and pofilter's, in percent.\n")
        print_table(["Memory", "Units", "With an error", "With any finding", *SPOILERS], rows)
        if not given.no_times:
            catalogue, counts = _catalogue(given.memories[0], "train"), (10_000, 100_000)
            times = {count: seconds_for(count, catalogue, path) for count in counts}
            print()
            print_table(
                ["Units, without a model", "CPU time", "Ratio"],
                [[f"{n:,}", f"{t:.1f} s", f"{t / times[counts[0]]:.1f}"] for n, t in times.items()],
            )


if __name__ == "__main__":
    main()
