"""Training into a folder that has a model: what is lost, and which corrections still answer."""

import logging
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.model.corrections import LOG, Languages, name_of_pair, pairs_conflict
from chiasm.model.folder import open_model
from chiasm.model.model import Model
from chiasm.model.parts.memory import MEMORY
from chiasm.model.parts.set_aside import SET_ASIDE, SetAside, languages_of, log_for
from chiasm.training.growing import Growth
from chiasm.training.other_languages import reads_as_other_pair
from chiasm.training.parallel_text import ParallelText

_log = logging.getLogger("chiasm")
#: A corpus with less than this share of the old model's pairs was probably meant to be added.
_SMALL_SHARE = 0.5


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
