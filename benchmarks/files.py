"""The time to rewrite a file of each format, and one ten times as large.

The translator only writes capitals, so all the time is that of reading, writing and checking.
"""

import gc
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from benchmarks.measure import print_table
from chiasm.cli.main import collect_seldom
from chiasm.formats.draft import Draft
from chiasm.formats.table import format_of
from chiasm.formats.unit import Unit
from chiasm.jobs.drafting import Threshold, awaiting_drafts, usable_drafts

_SIZES = 400, 4000
_RUNS = 3


def makers() -> dict[str, Callable[[int], str | bytes]]:
    """Return, by format, a function that makes a file of a size. They are those of the tests."""
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    markup, bilingual = import_module("toys.markup"), import_module("toys.bilingual_files")
    strings, office = import_module("reference.strings_files"), import_module("toys.office_files")

    def strings_file(suffix: str, size: int) -> bytes:
        return strings.strings_file(suffix, [f"The man sees {n} dogs." for n in range(size)])

    by_suffix = {
        s: partial(bilingual.generated, s) for s in (".xlf", ".csv", ".tsv", ".srt", ".vtt")
    }
    by_suffix |= {
        s: partial(strings_file, s)
        for s in (".json", ".yml", ".properties", ".xml", ".resx", ".strings", ".xcstrings", ".ts")
    }
    return {
        **{name: partial(markup.markup_file, name) for name in ("text", "markdown", "html", "po")},
        **{format_of(Path("a" + suffix)).name: make for suffix, make in by_suffix.items()},
        "docx": lambda size: office.word_file(size // 20),
        "xlsx": lambda size: office.workbook_file(A=[[f"The man {n}", n] for n in range(size)]),
        "pptx": lambda size: office.slides_file(size // 20),
    }


def _capitals(units: Sequence[Unit]) -> list[Draft]:
    return [Draft(unit.source.replace("he ", "HE "), 0.5, frozenset(["decoder"])) for unit in units]


def seconds(name: str, content: str | bytes) -> float:
    format = format_of(None, name)
    content, times = content.encode() if isinstance(content, str) else content, []
    for _ in range(_RUNS):
        gc.collect()
        started = time.process_time()
        file = format.read(content, name)
        units = awaiting_drafts(file.units, redraft=True)
        assert file.write(usable_drafts(file, units, _capitals, Threshold())) != content
        times.append(time.process_time() - started)
    return min(times)


def main() -> None:
    collect_seldom()  # as the command does
    rows = []
    for name, make in makers().items():
        small, large = (seconds(name, make(size)) for size in _SIZES)
        rows.append([f"`{name}`", f"{small:.3f}", f"{large:.3f}", f"{large / small:.1f}×"])
    print_table(["Format", "CPU s", "Ten times the file", "Ratio"], rows)


if __name__ == "__main__":
    main()
