"""The corrections in a model's folder that do not answer for it.

They are listed in the model, and not in the log, so that they change at the moment when it does.
"""

from pathlib import Path

from chiasm.execution.steps import cheap
from chiasm.model.corrections import CorrectionLog, Languages
from chiasm.model.model import Model
from chiasm.model.parts.part import Part
from chiasm.storage.manifest import Tree

#: By a correction's key: the languages for which it would answer again, or None for no model.
SetAside = dict[str, Languages | None]


def _from_tree(tree: Tree) -> SetAside:
    return {key: (codes[0], codes[1]) if codes else None for key, codes in tree.items()}


#: No step reads it, so training adds it last.
SET_ASIDE: Part[SetAside] = Part(cheap("set_aside", lambda: None), dict, _from_tree)


def languages_of(model: Model) -> Languages:
    return model.source.language.code, model.target.language.code


def log_for(model: Model, folder: Path) -> CorrectionLog:
    """Return a view of the folder's log that has only the corrections which answer for a model."""
    return CorrectionLog(folder, languages_of(model), SET_ASIDE.of(model) or {})
