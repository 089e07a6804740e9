"""What `chiasm learn` does with arguments that name files."""

from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.table import LINES, format_by_suffix, is_for_translating
from chiasm.text.display import quoted
from chiasm.training.inputs.path_kinds import exists
from chiasm.training.inputs.paths import stands_alone
from chiasm.training.teaching import teach_file


def learn_file(folder: Path, path: Path, encoding: str) -> list[int]:
    """Teach a model the pairs of a memory, and return their ids."""
    if not stands_alone(path):
        raise ChiasmError(
            "TARGET is missing. Give the sentence and its translation, in quotes, or a memory."
        )
    return teach_file(folder, path, encoding)


def check_not_files(folder: Path, source: str, target: str) -> None:
    """Refuse to take the names of files for sentences. One of the two may be mistyped."""
    found = [Path(text) for text in (source, target) if text.strip("./ ") and exists(Path(text))]
    if len(found) < 2 and not any(map(is_for_translating, found)):
        return
    model, both = quoted(folder), quoted(source, target)
    if all(map(stands_alone, found)):
        remedy = f"Give one memory at a time: chiasm learn {model} {quoted(found[0])}"
    elif all(format_by_suffix(path) in (None, LINES) for path in found):
        remedy = f"If they match line by line, run: chiasm train {both} -o {model} --add"
    else:
        remedy = (
            f"Make a memory of them, and teach that: chiasm pair {both} -o pairs.tsv; "
            f"chiasm learn {model} pairs.tsv"
        )
    raise ChiasmError(f"{source} and {target} name files, and are not sentences. {remedy}")
