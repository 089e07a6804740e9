"""The page's editor in Chromium, on a file of 50 units and on one of 5,000.

Each file gets a server of its own, on a copy of the model. Work starts as soon as the first drafts
show. The page's own clock times each action, from its event to the end of the frame that shows the
result, so a frame's 17 ms are the grain.
"""

import argparse
import json
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.measure import print_table
from benchmarks.serving import serving
from chiasm.text.reading import read_lines

_SIZES = (50, 5000)
_CONFIRMATIONS = 15
_TYPED = " and so on"
#: Promises the milliseconds from the next such event until a text is on screen.
_WATCH = """([type, selector, text]) => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const isShown = () => document.querySelector(selector)?.textContent.includes(text);
  const event = new Promise((done) => addEventListener(type, done, { capture: true, once: true }));
  const timing = event.then(async ({ timeStamp }) => {
    do await frame();
    while (!isShown() && performance.now() - timeStamp < 60_000);
    if (!isShown()) throw new Error(`${selector} never showed "${text}".`);
    return performance.now() - timeStamp;
  });
  return { timing };
}"""


@dataclass
class Timings:
    """In milliseconds."""

    first_drafts: float
    was_drafting: bool
    keys: list[float] = field(default_factory=list)
    #: From a confirmation until the next row is open, and until the server has learned it.
    moves: list[float] = field(default_factory=list)
    lessons: list[float] = field(default_factory=list)


def watch(page: Page, event: str, selector: str, text: str) -> Callable[[], float]:
    """Return what waits for the text, and gives the time since the next such event."""
    watching = page.evaluate_handle(_WATCH, [event, selector, text])
    return lambda: float(watching.evaluate("({ timing }) => timing"))


def open_file(page: Page, sentences: list[str]) -> Timings:
    content = json.dumps({f"unit{n}": text for n, text in enumerate(sentences)}).encode()
    drafted = watch(page, "change", '.unit[data-row="1"] .state', "draft")
    page.set_input_files("#file", {"name": "en.json", "mimeType": "text/plain", "buffer": content})
    return Timings(drafted(), "Drafting" in page.inner_text("#summary"))


def edit_rows(page: Page, timings: Timings) -> None:
    """Add a few words to each of the first drafts, and confirm it."""
    page.click('.unit[data-row="1"] .cell')
    for row in range(1, _CONFIRMATIONS + 1):
        page.wait_for_selector(f'.unit.chosen[data-row="{row}"][data-state=draft]')
        page.keyboard.press("Control+End")
        for end, key in enumerate(_TYPED, 1):
            typed = watch(page, "keydown", "#box", _TYPED[:end])
            page.keyboard.press(key)
            timings.keys.append(typed())
        page.keyboard.down("Control")
        moved = watch(page, "keydown", ".unit.chosen .number", str(row + 1))
        taught = watch(page, "keydown", "#outcome", f"Row {row}: Taught")
        page.keyboard.press("Enter")
        timings.moves.append(moved())
        timings.lessons.append(taught())
        page.keyboard.up("Control")


def measured(browser: Browser, model: Path, sentences: list[str]) -> Timings:
    with (
        TemporaryDirectory() as scratch,
        serving(shutil.copytree(model, Path(scratch) / "model")) as (_, port),
        browser.new_page() as page,
    ):
        page.goto(f"http://127.0.0.1:{port}/", wait_until="networkidle")
        timings = open_file(page, sentences)
        edit_rows(page, timings)
        return timings


def report(short: Timings, long: Timings) -> None:
    def row(name: str, one: float, other: float) -> list[str]:
        return [name, f"{one:.0f} ms", f"{other:.0f} ms", f"{other / one:.2f}"]

    def both(name: str, one: list[float], other: list[float]) -> list[list[str]]:
        return [
            row(f"{name}, median of {len(one)}", median(one), median(other)),
            row(f"{name}, slowest", max(one), max(other)),
        ]

    still_due = ["yes" if timings.was_drafting else "no" for timings in (short, long)]
    print_table(
        ["What", *(f"{size:,} units" for size in _SIZES), "Ratio"],
        [
            row("First drafts on screen", short.first_drafts, long.first_drafts),
            ["The rest were still due", *still_due, ""],
            *both("A key press", short.keys, long.keys),
            *both("Confirming, to the next row", short.moves, long.moves),
            *both("Confirming, until taught", short.lessons, long.lessons),
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("source", type=Path, help="sentences that the model was not trained on")
    arguments = parser.parse_args()
    sentences = list(dict.fromkeys(filter(str.strip, read_lines(arguments.source))))
    if len(sentences) < max(_SIZES):
        sys.exit(f"{arguments.source} has fewer than {max(_SIZES):,} different lines.")
    with sync_playwright() as playwright:
        # Chromium's sandbox does not run as root.
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        report(*(measured(browser, arguments.model, sentences[:size]) for size in _SIZES))


if __name__ == "__main__":
    main()
