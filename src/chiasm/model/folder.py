"""The model folder: `model.json` beside its arrays."""

from contextlib import AbstractContextManager, suppress
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.model.corrections import LOG, LOG_LOCK
from chiasm.model.layout import FORMAT_VERSION, from_tree, to_tree
from chiasm.model.model import Model
from chiasm.model.upgrades.version1 import check_model
from chiasm.search.reordering import ORIENTATION_FEATURES
from chiasm.storage.manifest import FolderFormat, Tree
from chiasm.storage.reader import load_folder, open_folder
from chiasm.storage.schema import by_name, check, number, require
from chiasm.storage.writer import FolderWriter, writing_folder

MANIFEST = "model.json"
#: Far above any tuned weight, and low enough for scores to stay finite in single precision.
HEAVIEST_WEIGHT = 1e15


def _with_checked_weights(tree: Tree) -> Model:
    """Build the model, and check its weights: people may edit them and delete their checksum."""
    check(tree["weights"], by_name(number(-HEAVIEST_WEIGHT, HEAVIEST_WEIGHT)), "weights")
    model = from_tree(tree)
    # A phrase-based model without rules has weights for orientations, and no values.
    known = {*model.components.feature_names, *model.added_features, *ORIENTATION_FEATURES}
    for name in model.weights:
        require(name in known, f"weights.{name}", "is not a feature of this model")
    return model


_MODEL = FolderFormat(
    "a model",
    MANIFEST,
    "chiasm train",
    FORMAT_VERSION,
    to_tree,
    _with_checked_weights,
    check_model,
    (LOG, LOG_LOCK),
)


def open_model(folder: Path, verify_afresh: bool = False) -> Model:
    return open_folder(_MODEL, folder, verify_afresh)


def load_model(folder: Path) -> Model:
    """Read the whole model into memory, where `open_model` maps it."""
    return load_folder(_MODEL, folder)


def writing(folder: Path, task: str) -> AbstractContextManager[FolderWriter[Model]]:
    return writing_folder(_MODEL, folder, task)


def tidy(folder: Path) -> None:
    """Remove the arrays of a model that was replaced while it was mapped, which Windows keeps."""
    with suppress(ChiasmError), writing(folder, "tidy") as writer:
        writer.remove_unused()


def size_on_disk(folder: Path) -> int:
    size = 0
    for path in folder.iterdir():
        with suppress(OSError):  # a writer may have removed it by now
            size += path.stat().st_size
    return size
