"""The finished pieces of an experiment, kept so that it can resume.

A piece's name holds a digest of everything that it was made from, and it appears only when it is
whole. So a piece that exists is right, and changed input makes a new one beside the old.
"""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from chiasm.errors import ChiasmError
from chiasm.model.folder import MANIFEST, open_model, writing
from chiasm.model.model import Model
from chiasm.storage.output import text_output
from chiasm.text.reading import read_lines

_DIGITS = 12


def digest(*inputs: object) -> str:
    """Of plain JSON values."""
    text = json.dumps([version("chiasm"), *inputs])
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGITS]


class Pieces:
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ChiasmError(
                f"{folder}: cannot be made: {error.strerror}. Choose another place with -o."
            ) from None
        self.folder = folder

    def lines(self, name: str, make: Callable[[], Iterable[str]]) -> list[str]:
        path = self.folder / name
        if not path.exists():
            logging.getLogger("chiasm").info("Making %s", name)
            lines = list(make())
            with text_output(path) as file:
                file.writelines(f"{line}\n" for line in lines)
        return read_lines(path)

    def record(self, name: str, make: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        try:
            return json.loads("".join(self.lines(name, lambda: [json.dumps(make(), indent=1)])))
        except json.JSONDecodeError as error:
            raise ChiasmError(
                f"{self.folder / name} is damaged: {error}. Delete it, and it is made again."
            ) from None

    def model(self, name: str, make: Callable[[], Model]) -> Model:
        folder = self.folder / name
        if not (folder / MANIFEST).exists():
            logging.getLogger("chiasm").info("Making %s", name)
            with writing(folder, "experiment") as writer:
                writer.save(make())
        return open_model(folder)
