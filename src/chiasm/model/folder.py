"""The model folder: `model.json` beside its arrays."""

from contextlib import AbstractContextManager, suppress
from pathlib import Path

from chiasm.model.layout import FORMAT_VERSION, from_tree, to_tree
from chiasm.model.manifest import Kind
from chiasm.model.model import Model
from chiasm.model.store import open_folder
from chiasm.model.writer import FolderWriter, writing_folder

MANIFEST = "model.json"
_MODEL = Kind("a model", MANIFEST, "chiasm train", FORMAT_VERSION, to_tree, from_tree)


def open_model(folder: Path, verify_afresh: bool = False) -> Model:
    return open_folder(_MODEL, folder, verify_afresh)


def writing(folder: Path, task: str) -> AbstractContextManager[FolderWriter[Model]]:
    return writing_folder(_MODEL, folder, task)


def size_on_disk(folder: Path) -> int:
    size = 0
    for path in folder.iterdir():
        with suppress(OSError):  # a writer may have removed it by now
            size += path.stat().st_size
    return size
