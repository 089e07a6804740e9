"""What a path names: a folder, a memory, software strings, a document, or else plain text."""

import os
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.table import Kind, format_by_suffix, format_suffix, suffixes_of
from chiasm.text.reading import read_bytes

_MEMORIES = Kind.MEMORY, Kind.BILINGUAL
MEMORY_SUFFIXES = ", ".join(suffixes_of(*_MEMORIES))


def exists(path: Path) -> bool:
    """Unlike `Path.exists`, answer also for a text that is too long to be a name."""
    return os.path.exists(path)  # noqa: PTH110


def is_folder(path: Path) -> bool:
    return exists(path) and path.is_dir()


def is_memory(path: Path) -> bool:
    return _is_of(_MEMORIES, path)


def is_compiled(path: Path) -> bool:
    """Tell whether a memory is one of gettext's compiled catalogues."""
    format = format_by_suffix(path)
    return format is not None and format.name == "mo"


def is_strings(path: Path) -> bool:
    """Tell whether a file holds a program's strings in one language."""
    return _is_of((Kind.KEYED,), path)


def refuse_documents(paths: list[Path]) -> None:
    documents = (p for p in paths if _is_of((Kind.DOCUMENT,), p) and not is_memory(p))
    if found := next((path for path in documents if not is_folder(path)), None):
        raise ChiasmError(
            f"{found} is a document, whose lines do not match those of its translation. First make "
            "a memory of the two: `chiasm pair SOURCE TARGET -o pairs.tsv`. If it is really plain "
            "text with a sentence on each line, rename it to end in .txt."
        )


def _is_of(kinds: tuple[Kind, ...], path: Path) -> bool:
    format = format_by_suffix(path)
    if format is None or not format.can_be(*kinds):
        return False
    if not format.signature or format_suffix(path) == ".json":  # a broken one is still no text
        return True
    return exists(path) and not is_folder(path) and format.recognises(read_bytes(path))
