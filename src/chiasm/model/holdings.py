"""The pairs that a model was trained on, read back out of it."""

import logging
from collections.abc import Callable
from pathlib import Path

from chiasm.formats.variants import MemoryUnit
from chiasm.kernels.arrays import Int32s
from chiasm.model.corrections import Correction
from chiasm.model.model import Model, Side
from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.model.parts.memory import MEMORY
from chiasm.model.parts.originals import ORIGINALS
from chiasm.model.parts.set_aside import log_for
from chiasm.text.markup.placeholders import PLACEHOLDER

_log = logging.getLogger("chiasm")


def held_units(model: Model, folder: Path) -> list[MemoryUnit]:
    """Return the model's pairs, oldest first. Warn of whatever it cannot give back."""
    memory, originals = MEMORY.of(model), ORIGINALS.of(model)
    units = list(memory) if memory is not None else _indexed(model)
    if originals is not None:
        texts = list(originals.pairs)
        spell, pairs = example_speller(model), zip(texts[::2], texts[1::2], strict=True)
        return [
            *(MemoryUnit(*(pair if pair[0] else spell(int(pair[1])))) for pair in pairs),
            *units,
        ]
    if memory is not None:
        _log.warning(
            f"{folder} is from an earlier release. It may have kept only the newest translation "
            "of each source, with no context. If you still have its memories, use those too."
        )
        return units
    if skipped := sum(model.report.get("pairs_skipped", {}).values()):
        _log.warning(f"{folder} did not keep the {skipped:,} pairs that its training skipped.")
    return units or _rebuilt(model, folder)


def corrections_of(model: Model, folder: Path) -> list[Correction]:
    """Return the corrections that answer for the model, oldest first."""
    return [entry.correction for entry in log_for(model, folder).catch_up()[1]]


def example_speller(model: Model) -> Callable[[int], tuple[str, str]]:
    """Return a function that gives a row of the examples as tokens between spaces."""
    examples, ours, theirs = (
        model.examples,
        *(side.vocabulary.words() for side in (model.source, model.target)),
    )

    def spell(row: int) -> tuple[str, str]:
        assert examples is not None
        source, target = examples.source[row].tolist(), examples.target[row].tolist()
        return " ".join([ours[id] for id in source]), " ".join([theirs[id] for id in target])

    return spell


def has_typed_pairs(model: Model) -> bool:
    index = MATCH_INDEX.of(model)
    return index is not None and len(index.typed) > 0


def _indexed(model: Model) -> list[MemoryUnit]:
    index = MATCH_INDEX.of(model)
    texts = list(index.typed) if index else []
    return list(map(MemoryUnit, texts[::3], texts[1::3], texts[2::3]))


def _rebuilt(model: Model, folder: Path) -> list[MemoryUnit]:
    """Spell out the pairs of a model that has only their tokens."""
    if (examples := model.examples) is None:
        return []
    units = [
        MemoryUnit(
            _text(model.source, examples.source[row]), _text(model.target, examples.target[row])
        )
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
