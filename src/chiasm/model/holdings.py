"""The pairs that a model was trained on, read back out of it."""

from collections.abc import Callable
from pathlib import Path

from chiasm.formats.unit import Unit
from chiasm.model.corrections import Correction
from chiasm.model.model import Model
from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.model.parts.memory import MEMORY
from chiasm.model.parts.originals import ORIGINALS
from chiasm.model.parts.set_aside import log_for
from chiasm.model.upgrades.older_pairs import older_units


def held_units(model: Model, folder: Path) -> list[Unit]:
    """Return the model's pairs, oldest first. Warn of whatever it cannot give back."""
    memory, originals = MEMORY.of(model), ORIGINALS.of(model)
    units = list(memory) if memory is not None else _indexed(model)
    if originals is None:
        return older_units(model, folder, units, is_memory=memory is not None)
    texts = list(originals.pairs)
    spell, pairs = example_speller(model), zip(texts[::2], texts[1::2], strict=True)
    return [*(Unit(*(pair if pair[0] else spell(int(pair[1])))) for pair in pairs), *units]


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


def _indexed(model: Model) -> list[Unit]:
    index = MATCH_INDEX.of(model)
    texts = list(index.typed) if index else []
    return list(map(Unit, texts[::3], texts[1::3], texts[2::3]))
