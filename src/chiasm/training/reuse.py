"""Taking a finished model apart into the outputs of its steps, for the next training to use.

The model's report has each step's key, and what little of the outputs the model does not hold.
A key changes with chiasm's code, so another release's record is never used.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from chiasm.errors import ChiasmError
from chiasm.execution.steps import StepRunner
from chiasm.model.folder import open_model
from chiasm.model.model import Model
from chiasm.storage.fingerprint import package_fingerprint
from chiasm.training.assembly import Rules
from chiasm.training.corpus import Linked
from chiasm.training.language_models import EstimatedModel


def record_steps(
    run: StepRunner, model: Model, networks: str, tuning: str | None
) -> dict[str, Any]:
    """`networks` and `tuning` name the steps that the model has these from."""
    outputs = [
        "linked",
        "rules",
        "estimates",
        *(lm.name for lm in model.components.language_models),
    ]
    keys = {output: run.key(output) for output in outputs} | {"networks": run.key(networks)}
    return {
        "code": package_fingerprint(),
        "keys": keys | ({"tuning": run.key(tuning)} if tuning else {}),
        "drift": run.value("linked").drift,
        "tuning": tuning and run.value(tuning),
    }


def _outputs(model: Model) -> dict[str, Any]:
    assert model.examples is not None
    record, pruned, components = model.report["steps"], model.report["pruned"], model.components
    [grammar] = components.grammars
    bare = replace(
        components,
        grammars=(replace(grammar, estimates=None),),
        language_models=(),
        span_features=(),  # which tuning may have added
    )
    outputs = {
        "linked": Linked(model.examples, model.aligner, record["drift"]),
        "rules": Rules(bare, pruned.get("rules", {})),
        "estimates": grammar.estimates,
        "networks": model.rescoring.networks if model.rescoring else {},
        "tuning": record["tuning"],
    }
    for lm in components.language_models:
        found = pruned[lm.name]["found"] if lm.name in pruned else len(lm.automaton.entries) - 1
        outputs[lm.name] = EstimatedModel(lm, found)
    return outputs


def finished_steps(folder: Path) -> dict[str, Any]:
    """Outputs by their keys. None, if the folder has no sound model that this code trained."""
    try:
        model = open_model(folder)
    except ChiasmError:
        return {}
    if model.report.get("steps", {}).get("code") != package_fingerprint():
        return {}
    outputs = _outputs(model)
    return {key: outputs[output] for output, key in model.report["steps"]["keys"].items()}
