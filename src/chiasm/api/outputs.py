"""Keeping a result off the files that it is made from."""

from pathlib import Path

from chiasm.errors import ChiasmError


def check_not_input(output: Path | None, *inputs: Path | None) -> None:
    """Refuse an output that is an input under any name, or a file of an input that is a folder."""
    if output is None or not output.is_file():
        return
    for given in filter(None, inputs):
        files = given.iterdir() if given.is_dir() else [given]
        if any(file.is_file() and output.samefile(file) for file in files):
            raise ChiasmError(
                f"The output {output} would overwrite the input {given}. Choose another place."
            )
