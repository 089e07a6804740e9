"""A model from another toolkit's configuration, whose content tells which toolkit it is."""

import re
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.model.folder import HEAVIEST_WEIGHT
from chiasm.model.model import Model
from chiasm.toolkits.cdec_import import import_cdec
from chiasm.toolkits.config import filled_lines, notify
from chiasm.toolkits.joshua_import import import_joshua
from chiasm.toolkits.moses_import import import_moses
from chiasm.toolkits.provenance import read_provenance

#: A line that only this toolkit's configuration has.
_SIGNS = {
    "moses": re.compile(r"\[(feature|mapping|input-factors|ttable-file)\]$"),
    "cdec": re.compile(r"(formalism|grammar)\s*="),
    "joshua": re.compile(r"tm\s*=", re.IGNORECASE),
}
_EXPECTED = "Name a moses.ini, cdec.ini or joshua.config"


def _toolkit(path: Path) -> str:
    if path.is_dir():
        raise ChiasmError(f"{path} is a folder. {_EXPECTED} in it.")
    for line in filled_lines(path):
        for toolkit, sign in _SIGNS.items():
            if sign.match(line.value):
                return toolkit
    raise ChiasmError(f"{path} has no `[feature]`, `formalism=` or `tm =` line. {_EXPECTED}.")


def _check_weights(model: Model, path: Path) -> None:
    """Refuse weights that are out of range.

    A converted weight is a product of numbers, and can be so although each of them was in range.
    """
    for name, weight in model.weights.items():
        if abs(weight) > HEAVIEST_WEIGHT:
            raise ChiasmError(
                f"{path}: the weight of {name} comes to {weight:g}. Give weights, and the glue "
                "rules' scores, of ordinary size."
            )


def import_model(path: Path) -> Model:
    toolkit, provenance = _toolkit(path), read_provenance(path)
    if toolkit == "moses":
        model = import_moses(path)
    elif toolkit == "cdec":
        model = import_cdec(path, escapes="moses" if provenance else None)
    else:
        model = import_joshua(path)
    _check_weights(model, path)
    if provenance is None:
        return model
    notify(f"{path} was written by `chiasm export`. Scores and search are as they were before it.")
    return provenance.restore(model)
