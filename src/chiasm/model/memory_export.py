"""A model's pairs and corrections as a TMX file."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.tmx.writing import write_tmx
from chiasm.formats.unit import Unit
from chiasm.model.corrections import Languages, name_of_pair, pairs_conflict
from chiasm.model.folder import open_model
from chiasm.model.holdings import corrections_of, held_units
from chiasm.model.parts.memory import distinct, match_key
from chiasm.model.parts.set_aside import languages_of
from chiasm.storage.output import text_output
from chiasm.text.language_codes import standard_code


def export_memory(folder: Path, path: Path, asked: Languages = (None, None)) -> int:
    """Write the pairs and then the corrections, each once, and return how many there are."""
    model = open_model(folder)
    if path.is_dir() or folder.resolve() in path.resolve().parents:
        raise ChiasmError(f"{path} is a folder, or is in the model's. Name a file such as all.tmx.")
    held = held_units(model, folder)
    taught = [Unit(c.source, c.target) for c in corrections_of(model, folder)]
    units = distinct([*held, *taught, *_corrected(held, taught)])
    if not units:
        raise ChiasmError(
            f"{folder} holds no pairs and no corrections. Export its rules with --format moses."
        )
    codes = _codes(folder, languages_of(model), asked)
    with text_output(path) as file:
        write_tmx(file, units, *codes)
    return len(units)


def _corrected(held: list[Unit], taught: list[Unit]) -> Iterator[Unit]:
    """Repeat a correction for each context and plural form of its source, as it answers in all."""
    latest = {match_key(unit.source): unit.target for unit in taught}
    for unit in held:
        if target := latest.get(match_key(unit.source)):
            yield replace(unit, target=target)


def _codes(folder: Path, own: Languages, asked: Languages) -> tuple[str, str]:
    if pairs_conflict(own, asked):
        raise ChiasmError(
            f"{folder} translates {name_of_pair(own)}, and not {name_of_pair(asked)}. "
            "Leave out --source-lang and --target-lang."
        )
    source, target = (standard_code(asked[side] or own[side]) for side in (0, 1))
    if not source or not target:
        logging.getLogger("chiasm").warning(
            f"{folder} does not name both its languages, so the file says x-source or x-target. "
            "A CAT tool needs real codes: give --source-lang and --target-lang."
        )
    return source or "x-source", target or "x-target"
