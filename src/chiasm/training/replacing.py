"""Training into a folder that has a model: what is lost, and which corrections still answer."""

import logging
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.unit import Unit
from chiasm.model.corrections import LOG, CorrectionLog, Languages, name_of_pair, pairs_conflict
from chiasm.model.folder import open_model
from chiasm.model.holdings import held_units
from chiasm.model.model import Model
from chiasm.model.parts.memory import MEMORY, match_key
from chiasm.model.parts.originals import ORIGINALS, KeptText
from chiasm.model.parts.set_aside import SET_ASIDE, SetAside, languages_of, log_for
from chiasm.model.upgrades.older_pairs import seems_grown
from chiasm.training.further_text import FurtherText
from chiasm.training.growing import Growth, units_of
from chiasm.training.other_languages import reads_as_other_pair
from chiasm.training.parallel_text import ParallelText

_log = logging.getLogger("chiasm")
#: A corpus with less than this share of the old model's pairs was probably meant to be added.
_SMALL_SHARE = 0.5


def check_nothing_added_is_lost(
    folder: Path, text: ParallelText, mono: list[str], further: FurtherText
) -> None:
    """Refuse to replace a model that has grown, unless the new text has all that it holds."""
    try:
        old = open_model(folder)
    except ChiasmError:
        return
    if not _has_grown(old):
        return
    given = _contents(units_of(text), mono, further.kept())
    if lost := _contents_of(old, folder) - given - _logged(folder):
        raise ChiasmError(
            f"{folder} has grown by --add, and these inputs lack {len(lost):,} of its pairs or "
            f"lines, such as “{next(filter(None, min(lost))):.60}”. To keep them, give --add. "
            "To replace the model and lose them, give --overwrite."
        )


def grows(
    earlier: Model, folder: Path, text: ParallelText, mono: list[str], further: FurtherText
) -> bool:
    """Tell whether `--add` gives a model any text but its corrections, or has done so before."""
    if _has_grown(earlier) or ORIGINALS.of(earlier) is None:
        return True
    given = _contents(text.units, mono, further.kept())
    return bool(given - _contents_of(earlier, folder) - _logged(folder))


def _has_grown(model: Model) -> bool:
    originals = ORIGINALS.of(model)
    if originals is None or MEMORY.of(model) is None:
        return False
    return seems_grown(model) if originals.has_grown is None else originals.has_grown


def _contents(
    units: Iterable[Unit], mono: Iterable[str], further: Iterable[KeptText]
) -> set[tuple[str, str]]:
    """Return every pair. A line of target text alone has an empty source."""
    sides = [match_key(side) for text in further for side in text.pairs]
    pairs = chain(
        ((match_key(unit.source), match_key(unit.target)) for unit in units),
        zip(sides[::2], sides[1::2], strict=True),
    )
    return {*filter(all, pairs), *(("", line) for line in map(match_key, mono) if line)}


def _contents_of(model: Model, folder: Path) -> set[tuple[str, str]]:
    originals = ORIGINALS.of(model)
    assert originals is not None
    return _contents(held_units(model, folder), originals.mono, originals.further)


def _logged(folder: Path) -> set[tuple[str, str]]:
    """Return the pairs of all corrections, which no training removes from the log."""
    taught = (entry.correction for entry in CorrectionLog(folder).catch_up()[1])
    return {(match_key(own.source), match_key(own.target)) for own in taught}


def set_aside_by_adding(folder: Path, growth: Growth) -> SetAside:
    """Return the corrections that will not answer. The caller has the folder's lock."""
    now, earlier = open_model(folder), growth.earlier
    if (now.report, now.finished_steps) != (earlier.report, earlier.finished_steps):
        raise ChiasmError(f"Another run has just changed {folder}. Repeat the command.")
    return (SET_ASIDE.of(earlier) or {}) | dict.fromkeys(growth.overruled)


def set_aside_by_replacing(folder: Path, text: ParallelText, languages: Languages) -> SetAside:
    """Warn of what the folder loses, and return the corrections that will not answer."""
    try:
        old = open_model(folder)
    except ChiasmError:
        return {}
    own = languages_of(old)
    aside = {
        key: codes
        for key, codes in (SET_ASIDE.of(old) or {}).items()
        if codes is None or not all((*codes, *languages)) or pairs_conflict(codes, languages)
    }
    is_named = all((*own, *languages))
    if pairs_conflict(own, languages) or (not is_named and reads_as_other_pair(old, text)):
        return aside | _of_other_pair(old, folder)
    memory = MEMORY.of(old)
    further = sum(own["pairs"] for own in old.report.get("further", {}).values())
    pairs = old.report.get("pairs_used", 0) - further if memory is None else len(memory)
    if len(text.sources) < _SMALL_SHARE * pairs:
        _log.warning(
            f"{folder} has a model of {pairs:,} pairs, which this replaces with one of "
            f"{len(text.sources):,}. To keep them, stop now with Ctrl-C and repeat with --add."
        )
    return aside


def _of_other_pair(old: Model, folder: Path) -> SetAside:
    own, log = languages_of(old), log_for(old, folder)
    keys = [log.key_of(entry.correction.id) for entry in log.catch_up()[1]]
    _log.warning(
        f"{folder} has a model of another language pair"
        + f" ({name_of_pair(own)})" * any(own)
        + ", which this replaces. "
        + f"Its corrections ({len(keys):,}) stay in {LOG}, and no longer answer. " * bool(keys)
        + "To keep it, stop now with Ctrl-C and name another folder: --add is for the same pair."
    )
    return dict.fromkeys(keys, own)
