"""Teaching a model every pair of a memory, as corrections."""

import logging
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.unit import Unit
from chiasm.model.parts.memory import match_key
from chiasm.model.parts.set_aside import languages_of
from chiasm.training.growing import units_of
from chiasm.training.other_languages import check_direction
from chiasm.training.parallel_text import load_with_languages
from chiasm.translation.drafts import Drafter

_log = logging.getLogger("chiasm")


def teach_file(folder: Path, path: Path, encoding: str) -> list[int]:
    """Teach the pairs that the model was not taught yet, and return their ids.

    A pair that cannot be taught is named and passed over. A run that was stopped can be repeated.
    """
    drafter = Drafter.open(folder)
    text, _ = load_with_languages([path], encoding, LanguagePair(*languages_of(drafter.model)))
    check_direction(drafter.model, folder, text, "teach its pairs one by one")
    taught = {match_key(c.source): c.target for c in drafter.learned()}
    ids = []
    for unit in _one_for_each_source(units_of(text), path):
        if taught.get(match_key(unit.source)) == unit.target:
            continue
        place = f"{unit.file}, line {unit.line}: "
        try:
            drafter.check(unit.source, unit.target)
        except ChiasmError as fault:
            _log.warning(f"{place}not learned. {fault}")
        else:
            ids.append(drafter.learn(unit.source, unit.target, place))
    return ids


def _one_for_each_source(rows: list[Unit], path: Path) -> list[Unit]:
    last = {match_key(row.source): row for row in rows}
    if others := [row for row in rows if last[match_key(row.source)].target != row.target]:
        _log.warning(
            f"{path}: a correction has no context or plural form, so only the last translation of "
            f"a source is learned. That leaves out {len(others):,}, the first on line "
            f"{others[0].line}. `chiasm train --add` keeps them all."
        )
    return list(last.values())
