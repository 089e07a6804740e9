"""Walking and making the folders that users name."""

from pathlib import Path

from chiasm.errors import ChiasmError

#: Hidden files, and the locks that Word keeps beside an open document.
_NOT_CONTENT = (".", "~$")


def files_in(folder: Path, without: Path | None = None) -> list[Path]:
    """Return the files at any depth, in order, but none of a folder `without` that is inside."""
    inner = without and without.resolve()
    is_inside = inner is not None and folder.resolve() in inner.parents
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith(_NOT_CONTENT) for part in path.relative_to(folder).parts)
        and not (is_inside and inner in path.resolve().parents)
    ]


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ChiasmError(
            f"{path}: cannot be made: {error.strerror}. Choose another place."
        ) from None
