"""Writing paired sentences as a memory, in which training skips the doubtful ones."""

import csv
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.table import format_suffix
from chiasm.formats.tables.rows import as_text
from chiasm.formats.tmx.writing import write_tmx
from chiasm.formats.unit import Unit
from chiasm.jobs.pair.sentences import Pair
from chiasm.storage.output import text_output

#: ISO 639 keeps these for local use.
_UNNAMED_SOURCE, _UNNAMED_TARGET = "qaa", "qab"


def check_memory_path(path: Path, inputs: Sequence[Path]) -> None:
    if format_suffix(path) not in (".tmx", ".tsv", ".csv"):
        raise ChiasmError(f"{path}: a memory is written as .tmx, .tsv or .csv. Choose one of them.")
    if path.exists() and any(own.exists() and path.samefile(own) for own in inputs):
        raise ChiasmError(f"{path} is one of the documents. Choose another name for the memory.")


def write_memory(pairs: Sequence[Pair], languages: LanguagePair, path: Path | None) -> None:
    """Write in the format of the path's suffix, or TSV to standard output."""
    suffix = format_suffix(path) if path else ".tsv"
    with text_output(path) as out:
        if suffix == ".tmx":
            _write_tmx(pairs, languages, out)
        else:
            _write_table(pairs, "," if suffix == ".csv" else "\t", out)


def _write_table(pairs: Sequence[Pair], delimiter: str, out: TextIO) -> None:
    writer = csv.writer(out, delimiter=delimiter, lineterminator="\n")
    has_files = any(pair.file for pair in pairs)
    writer.writerow(["source", "target", "fuzzy", "probability", *["file"] * has_files])
    for source, target, group, _, file in pairs:
        verdict = "yes" if group.is_doubtful else "no", f"{group.probability:.2f}"
        writer.writerow([as_text(source), as_text(target), *verdict, *[as_text(file)] * has_files])


def _write_tmx(pairs: Sequence[Pair], languages: LanguagePair, out: TextIO) -> None:
    """TMX has no mark for a draft, so a doubtful target is a note, which no tool will offer."""
    codes = languages.source or _UNNAMED_SOURCE, languages.target or _UNNAMED_TARGET
    if not (languages.source and languages.target):
        logging.getLogger("chiasm").warning(
            f"TMX needs two languages, so the memory names {' and '.join(codes)}. "
            "For a CAT tool, pair again with --source-lang and --target-lang."
        )
    notes = {
        place: f"Doubtful ({pair.group.probability:.2f}): {pair.target}"
        for place, pair in enumerate(pairs)
        if pair.source and pair.target and pair.group.is_doubtful
    }
    units = (
        Unit(p.source, "" if n in notes else p.target, file=p.file) for n, p in enumerate(pairs)
    )
    write_tmx(out, units, *codes, notes)
