"""The pairs of older models, which kept less of what they were given."""

import logging
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from chiasm.formats.unit import Unit
from chiasm.kernels.arrays import Array, Int32s
from chiasm.model.model import Model, Side
from chiasm.text.corpus import FIRST_WORD
from chiasm.text.markup.placeholders import PLACEHOLDER
from chiasm.text.vocabulary import Vocabulary

_log = logging.getLogger("chiasm")


def with_contexts(memory: Mapping[str, Array], no_form: int) -> Mapping[str, Array]:
    """Add the arrays that a memory of format 1 or 2 lacks. It has one target for each source."""
    if "source_ids" in memory:
        return memory
    rows = np.arange(len(memory["target_ids"]), dtype=np.int32)
    return {
        **memory,
        **Vocabulary.from_words([""]).arrays("context_"),
        "source_ids": rows + FIRST_WORD,
        "context_ids": np.full_like(rows, FIRST_WORD),
        "plural_forms": np.full_like(rows, no_form),
        "by_source": rows,
    }


def seems_grown(model: Model) -> bool:
    """Tell whether a model of memories, from before that was noted, looks as `--add` leaves one.

    `--add` numbers the earlier pairs from 1, and then the lines of the new file begin again.
    Several tables without headers look the same.
    """
    if model.examples is None:
        return False
    further = sum(own["pairs"] for own in model.report.get("further", {}).values())
    lines = model.examples.lines[: len(model.examples.lines) - further]
    return bool(lines[0] == 1 and (np.diff(lines) < 0).any())


def older_units(model: Model, folder: Path, units: list[Unit], is_memory: bool) -> list[Unit]:
    """Return the pairs of a model without `Originals`, given those that it has as text."""
    if is_memory:
        _log.warning(
            f"{folder} is from an earlier release. It may have kept only the newest translation "
            "of each source, with no context. If you still have its memories, use those too."
        )
        return units
    if skipped := sum(model.report.get("pairs_skipped", {}).values()):
        _log.warning(f"{folder} did not keep the {skipped:,} pairs that its training skipped.")
    return units or _rebuilt(model, folder)


def _rebuilt(model: Model, folder: Path) -> list[Unit]:
    """Spell out the pairs of a model that has only their tokens."""
    if (examples := model.examples) is None:
        return []
    units = [
        Unit(_text(model.source, examples.source[row]), _text(model.target, examples.target[row]))
        for row in range(len(examples.lines))
    ]
    whole = [unit for unit in units if PLACEHOLDER not in unit.source + unit.target]
    lost = len(units) - len(whole)
    _log.warning(
        f"{folder} is from an earlier release, and has its pairs only as tokens. Their capitals "
        "and spaces are rebuilt, and may differ from what was typed. "
        + f"{lost:,} pairs are left out, because their placeholders were not kept. " * (lost > 0)
        + "If you still have the files that it was trained on, use those instead."
    )
    return whole


def _text(side: Side, words: Int32s) -> str:
    text = side.language.joined(list(map(side.vocabulary.word, words.tolist())))
    was_truecased = side.language.settings()["mode"] == "auto"
    return text[:1].upper() + text[1:] if was_truecased and text.endswith((".", "?", "!")) else text
