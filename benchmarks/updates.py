"""The drafts of `chiasm update` for a project's next release, with and without a background.

    python -m benchmarks.updates PROJECT... --background FOLDER [--language de] [--dev]

A project is a folder with its files at two releases, `old` and `new`. `update` runs on a copy of
`old`, the English files of `new` are copied in, and it runs again. Its drafts are scored against
the translations in `new`. The background is a folder of other programs' `.mo` files.

`--dev` leaves `new` alone: it trains on four fifths of the translations in `old`, and drafts the
last fifth of each file. Settings are chosen so.
"""

import argparse
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import chiasm
from benchmarks.drafts import edits
from benchmarks.measure import print_table
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.unit import State, Unit
from chiasm.jobs.fill.route import Route
from chiasm.jobs.layout import Layout
from chiasm.jobs.update.models import ProjectModels
from chiasm.jobs.update.target_file import TargetFile

#: A source, its draft, and its real translation.
Drafted = tuple[str, str, str]


def _files(project: Path, language: str) -> Iterator[tuple[Path, TargetFile]]:
    for target in Layout(project, "en").targets([language]):
        route = Route(target.source, target.path, ("en", target.language), is_in_folder=True)
        yield target.path.relative_to(project), TargetFile(route)


def _units(project: Path, language: str, *states: State) -> dict[tuple[Path, str], Unit]:
    return {
        (path, unit.id): unit
        for path, file in _files(project, language)
        for unit in file.live(file.units)
        if unit.state in states
    }


def next_release(project: Path, copy: Path, language: str, corpora: list[Path]) -> list[Drafted]:
    """Return each string that people translated only in `new`. One that is left empty counts."""
    old, new = project / "old", project / "new"
    shutil.copytree(old, copy)
    chiasm.update(copy, target_lang=language, corpora=corpora)
    for source in {target.source for target in Layout(new, "en").targets([language])}:
        (path := copy / source.relative_to(new)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, path)
    chiasm.update(copy, target_lang=language, corpora=corpora)
    drafts = _units(copy, language, State.OUR_DRAFT, State.EMPTY)
    reals = _units(new, language, State.REVIEWED)
    return [(u.source, u.target, reals[key].target) for key, u in drafts.items() if key in reals]


def held_out(project: Path, copy: Path, language: str, corpora: list[Path]) -> list[Drafted]:
    known: list[Unit] = []
    held: list[Unit] = []
    for _, file in _files(project / "old", language):
        units = list(file.peoples_units())
        known += units[: (cut := len(units) - len(units) // 5)]
        held += units[cut:]
    models = ProjectModels(copy, corpora)
    models.model_for(LanguagePair("en", language), known, ())
    drafts = chiasm.Translator(models.folder_of(language)).translate_batch([u.source for u in held])
    return [(u.source, draft.text, u.target) for u, draft in zip(held, drafts, strict=True)]


def measured(
    project: Path, corpora: list[Path], given: argparse.Namespace
) -> tuple[int, float, float]:
    """Return the number of strings, their edits, and the CPU seconds."""
    with TemporaryDirectory() as scratch:
        copy, start = Path(scratch) / project.name, time.process_time()
        found = (held_out if given.dev else next_release)(project, copy, given.language, corpora)
        seconds = time.process_time() - start
        shutil.rmtree(ProjectModels(copy).folder_of(given.language).parent)
    if given.keep:
        name = f"{project.name}.{'with' if corpora else 'without'}.txt"
        (given.keep / name).write_text("\n\n".join(map("\n".join, found)), "utf-8")
    _, drafts, reals = zip(*found, strict=True)
    return len(found), edits(drafts, reals), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--background", type=Path, required=True)
    parser.add_argument("--language", default="de")
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder for the drafts, to read them")
    given = parser.parse_args()
    rows: list[list[object]] = []
    savings = []
    for project in given.projects:
        count, alone, short = measured(project, [], given)
        _, helped, long = measured(project, [given.background], given)
        savings.append(1 - helped / alone)
        figures = f"{alone:.1f}", f"{helped:.1f}", f"{savings[-1]:.1%}", f"{short:.0f} / {long:.0f}"
        rows.append([f"`{project.name}`", count, *figures])
    rows.append(["Mean", "", "", "", f"{fmean(savings):.1%}", ""])
    print_table(["Project", "Strings", "Edits alone", "With background", "Saved", "CPU s"], rows)


if __name__ == "__main__":
    main()
