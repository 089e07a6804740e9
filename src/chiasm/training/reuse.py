"""Taking a finished model apart into the outputs of its steps, for the next training to use.

`Model.finished_steps` has each step's key, and what little of the outputs the model does not hold.
A key changes with chiasm's code, so another release's record is never used.
"""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from chiasm.errors import ChiasmError
from chiasm.execution.steps import Keeping, StepRunner
from chiasm.model.folder import open_model
from chiasm.model.model import Model
from chiasm.model.parts import PARTS
from chiasm.model.parts.aligner import ALIGNER
from chiasm.model.systems.system import LearnedGrammar
from chiasm.storage.fingerprint import package_fingerprint
from chiasm.training.corpus import Linked
from chiasm.training.language_models import EstimatedModel


def record_steps(
    run: StepRunner, model: Model, parts: Mapping[str, str], tuning: str | None
) -> dict[str, Any]:
    """Return the model's `finished_steps`. `parts` and `tuning` name the steps that gave these."""
    lms = model.components.language_models
    steps = {name: name for name in ("linked", "rules", "estimates", *(lm.name for lm in lms))}
    steps |= {part.name: parts[part.name] for part in PARTS if part.step.keeping is Keeping.KEPT}
    steps |= {"tuning": tuning} if tuning else {}
    return {
        "code": package_fingerprint(),
        "keys": {output: run.key(step) for output, step in steps.items()},
        "drift": run.value("linked").drift,
        "pruning": run.value("rules").pruning,
        "ngrams_found": {lm.name: run.value(lm.name).found for lm in lms},
        "tuning": tuning and run.value(tuning),
    }


def _outputs(model: Model) -> dict[str, Any]:
    assert model.examples is not None
    record, components = model.finished_steps, model.components
    [grammar] = components.grammars
    bare = replace(components, grammars=(replace(grammar, estimates=None),), language_models=())
    found = record["ngrams_found"]
    return {
        "linked": Linked(model.examples.unpacked(), ALIGNER.of(model), record["drift"]),
        "rules": LearnedGrammar(bare, record["pruning"]),
        "estimates": grammar.estimates,
        "tuning": record["tuning"],
        **{part.name: part.of(model) for part in PARTS},
        **{lm.name: EstimatedModel(lm, found[lm.name]) for lm in components.language_models},
    }


def finished_outputs(folder: Path) -> dict[str, Any]:
    """Return the outputs, by their keys, of a sound model that this code trained in the folder."""
    try:
        model = open_model(folder)
    except ChiasmError:
        return {}
    if model.finished_steps.get("code") != package_fingerprint():
        return {}
    outputs = _outputs(model)
    return {key: outputs[output] for output, key in model.finished_steps["keys"].items()}
