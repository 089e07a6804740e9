"""An experiment's output folder.

`steps/` holds the `Results` from which a run resumes. `pieces/` holds copies for the user, in the
usual formats, and is never read back.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.model.folder import writing
from chiasm.model.model import Model
from chiasm.storage.output import text_output
from chiasm.storage.results import Results
from chiasm.storage.work_folder import task_folder


@dataclass(frozen=True)
class OutputFolder:
    results: Results
    pieces: Path

    def save_lines(self, name: str, lines: Iterable[str]) -> None:
        with text_output(self.pieces / name) as file:
            file.writelines(f"{line}\n" for line in lines)

    def save_model(self, name: str, model: Model) -> None:
        with writing(self.pieces / name, "experiment") as writer:
            writer.save(model)


@contextmanager
def output_folder(folder: Path) -> Iterator[OutputFolder]:
    """Create the folder if it is missing, and keep other runs out of it meanwhile."""
    steps, pieces = folder / "steps", folder / "pieces"
    try:
        for each in (steps, pieces):
            each.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ChiasmError(
            f"{folder}: cannot be made: {error.strerror}. Choose another place with -o."
        ) from None
    try:
        with task_folder(steps, "experiment"):
            yield OutputFolder(Results(steps), pieces)
    except OSError as error:
        raise ChiasmError(
            f"{error.filename or folder}: cannot be written: {error.strerror}. "
            "Free some space and run the command again, or choose another place with -o."
        ) from None
