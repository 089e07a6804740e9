"""What completing a typed prefix costs, and the keystrokes that it saves.

    python -m benchmarks.completion MODEL SOURCE REFERENCE [--lines N]
    python -m benchmarks.completion MODEL CATALOGUE.po[.gz]

The typist wants the reference, and has the page's keys. One key takes the whole offer, if all of it
is right. Another takes its next word, if that is right and whole. Otherwise the typist types one
character. An offer stands for as long as the text agrees with it. Reading costs nothing.

Times are CPU time on one thread. A completion is set against its sentence's plain translation.
"""

import argparse
import gzip
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean, median, quantiles

import polib  # type: ignore[import-untyped]

from benchmarks.measure import print_table
from chiasm.text.reading import read_parallel
from chiasm.translation.constrained.splicing import spliced
from chiasm.translation.drafts import Drafter

_NEXT_WORD = re.compile(r"\s*(?:\w+|\S)")
_PLAIN_RUNS = 3


def keystrokes(reference: str, draft: str, complete: Callable[[str], str]) -> int:
    """Count the keys that write the reference. `complete` returns a text that has a prefix."""
    typed, offer, keys = "", draft, 0
    while typed != reference:
        if not offer.startswith(typed):
            offer = complete(typed)
        word = _NEXT_WORD.match(offer, len(typed))
        wanted = _NEXT_WORD.match(reference, len(typed))
        is_right = word and wanted and word[0] == wanted[0]
        typed += word[0] if word and is_right else reference[len(typed)]
        typed, keys = reference if offer == reference else typed, keys + 1
    return keys


def _pairs(paths: list[Path]) -> list[tuple[str, str]]:
    if len(paths) == 2:
        return list(zip(*read_parallel(paths), strict=True))
    content = paths[0].read_bytes()
    text = (gzip.decompress(content) if paths[0].suffix == ".gz" else content).decode()
    return [(entry.msgid, entry.msgstr) for entry in polib.pofile(text) if entry.msgstr]


def _seconds(call: Callable[[], object]) -> float:
    start = time.process_time()
    call()
    return time.process_time() - start


def simulate(drafter: Drafter, pairs: list[tuple[str, str]]) -> None:
    times: list[tuple[float, float]] = []  # of a completion, and of its plain translation

    def complete(source: str, plain: float, prefix: str) -> str:
        start = time.process_time()
        text = drafter.complete(source, prefix).text
        times.append((time.process_time() - start, plain))
        assert text.startswith(prefix)
        return text

    drafter.complete(pairs[0][0], "Xyzzy x")  # loads the kernels
    keys = dict.fromkeys(("The draft, until it goes wrong", "The draft's rest", "Completion"), 0)
    for source, reference in pairs:
        translate = partial(drafter.translate, [source])
        draft = translate()[0].text
        plain = median(_seconds(translate) for _ in range(_PLAIN_RUNS))
        offers: list[Callable[[str], str]] = [str, partial(spliced, text=draft)]
        offers.append(partial(complete, source, plain))
        for name, offer in zip(keys, offers, strict=True):
            keys[name] += keystrokes(reference, draft, offer)

    characters = sum(len(reference) for _, reference in pairs)
    print(f"{len(pairs):,} sentences, {characters:,} characters, {len(times):,} completions\n")
    rows = [(name, f"{count:,}", f"{1 - count / characters:.1%}") for name, count in keys.items()]
    print_table(("Offers", "Keystrokes", "Saved"), rows)
    own, plain = (1000 * fmean(column) for column in zip(*times, strict=True))
    ratios = [one / other for one, other in times]
    print(f"\nCompleting takes {own:.1f} ms, and translating {plain:.1f} ms: {own / plain:.2f}x.")
    high = quantiles(ratios, n=100)[-1]
    print(f"Ratios: median {median(ratios):.2f}, 99th percentile {high:.2f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("text", type=Path, nargs="+")
    parser.add_argument("--lines", type=int)
    given = parser.parse_args()
    simulate(Drafter.open(given.model), _pairs(given.text)[: given.lines])


if __name__ == "__main__":
    main()
