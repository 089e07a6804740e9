"""The model folder: `model.json` beside its arrays."""

from contextlib import AbstractContextManager
from pathlib import Path

from chiasm.model.layout import FORMAT_VERSION, from_tree, to_tree
from chiasm.model.model import Model
from chiasm.model.store import FolderWriter, Kind, open_folder, writing_folder

MANIFEST = "model.json"
_MODEL = Kind("a model", MANIFEST, "chiasm train", FORMAT_VERSION, to_tree, from_tree)


def open_model(folder: Path, verify_afresh: bool = False) -> Model:
    return open_folder(_MODEL, folder, verify_afresh)


def writing(folder: Path) -> AbstractContextManager[FolderWriter[Model]]:
    return writing_folder(_MODEL, folder)


def size_on_disk(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())
