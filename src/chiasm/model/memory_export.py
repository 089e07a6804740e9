"""A model's pairs and corrections as a TMX file."""

import logging
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.tmx.writing import write_tmx
from chiasm.formats.variants import MemoryUnit
from chiasm.model.corrections import Languages, name_of_pair, pairs_conflict
from chiasm.model.folder import open_model
from chiasm.model.holdings import corrections_of, held_units
from chiasm.model.parts.set_aside import languages_of
from chiasm.storage.output import text_output
from chiasm.text.language_codes import standard_code


def export_memory(folder: Path, path: Path, asked: Languages = (None, None)) -> int:
    """Write the pairs and then the corrections, each once, and return how many there are."""
    model = open_model(folder)
    if path.is_dir() or folder.resolve() in path.resolve().parents:
        raise ChiasmError(f"{path} is a folder, or is in the model's. Name a file such as all.tmx.")
    taught = [MemoryUnit(c.source, c.target) for c in corrections_of(model, folder)]
    units = list(dict.fromkeys(reversed([*held_units(model, folder), *taught])))[::-1]
    if not units:
        raise ChiasmError(
            f"{folder} holds no pairs and no corrections. Export its rules with --format moses."
        )
    codes = _codes(folder, languages_of(model), asked)
    with text_output(path) as file:
        write_tmx(file, units, *codes)
    return len(units)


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
