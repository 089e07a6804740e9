"""The JSON file that holds a saved folder's settings and names its arrays.

Kernels trust its numbers, so it carries a checksum. The weights have one of their own, which
whoever edits them deletes. Both are of the parsed values: spacing and line ends do not count.
"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from chiasm.errors import ChiasmError
from chiasm.kernels.arrays import Array
from chiasm.storage.array_files import NAME

REMEDY = "Restore the folder from a copy, or make it again."
_ARRAY = "$array"
_CHECKSUM = "checksum"
_WEIGHTS = "weights"
_WEIGHTS_CHECKSUM = "weights_checksum"

#: JSON values, with arrays among the leaves.
Tree = dict[str, Any]
Saved = TypeVar("Saved")


@dataclass(frozen=True)
class FolderFormat(Generic[Saved]):
    """The description of one kind of saved folder: what it may hold, and in which format."""

    noun: str  # with its article
    manifest: str
    command: str  # that makes one
    format_version: int
    to_tree: Callable[[Saved], Tree]
    from_tree: Callable[[Tree], Saved]
    #: For a manifest without a checksum. It raises `ValueError` if the tree is not sound.
    check_unsealed: Callable[[Tree], None]
    #: Files that belong in the folder, and that a writer leaves alone.
    other_files: tuple[str, ...] = ()


class NewerFormatError(ChiasmError):
    """A later release wrote the folder."""


def damaged(path: Path, cause: object) -> ChiasmError:
    return ChiasmError(f"{path} is damaged: {cause}. {REMEDY}")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:24]


def _checksum(tree: Tree) -> str:
    apart = _CHECKSUM, _WEIGHTS, _WEIGHTS_CHECKSUM
    return _digest({key: value for key, value in tree.items() if key not in apart})


def encode_manifest(tree: Tree, name_of: Callable[[Array], str]) -> bytes:
    text = json.dumps(tree, default=lambda array: {_ARRAY: name_of(array)}, allow_nan=False)
    named = json.loads(text)
    if _WEIGHTS in named:
        named[_WEIGHTS_CHECKSUM] = _digest(named[_WEIGHTS])
    return f"{json.dumps(named | {_CHECKSUM: _checksum(named)}, indent=1)}\n".encode()


def read_manifest(folder_format: FolderFormat[Saved], folder: Path) -> Tree:
    """Read a folder's manifest, and check only that it has this format, in a version that this
    release reads.
    """
    path = folder / folder_format.manifest
    try:
        if not path.is_file():
            cause = f"it has no {path.name}" if folder.is_dir() else "there is no such folder"
            raise ChiasmError(
                f"{folder} is not {folder_format.noun}: {cause}. "
                f"`{folder_format.command}` makes one."
            )
        tree = json.loads(path.read_bytes())
    except OSError as error:
        raise ChiasmError(f"{path}: cannot be read: {error.strerror}.") from None
    except (RecursionError, ValueError) as error:
        raise damaged(path, error) from None
    if not isinstance(tree, dict) or not isinstance(tree.get("format_version"), int):
        raise ChiasmError(
            f"{folder} is not {folder_format.noun}: its {path.name} is damaged, "
            "or was not written by chiasm."
        )
    if tree["format_version"] > folder_format.format_version:
        raise NewerFormatError(
            f"{folder} has format version {tree['format_version']}, and this release reads up to "
            f"{folder_format.format_version}. Upgrade chiasm."
        )
    return tree


def is_sealed(tree: Tree) -> bool:
    """Return whether the manifest has a checksum, which only version 1 may lack.

    A wrong one raises `ValueError`.
    """
    if _CHECKSUM not in tree and tree["format_version"] == 1:
        return False
    if tree.get(_CHECKSUM) != _checksum(tree):
        raise ValueError("it does not match its checksum")
    if _WEIGHTS_CHECKSUM in tree and tree[_WEIGHTS_CHECKSUM] != _digest(tree[_WEIGHTS]):
        raise ValueError(
            "the weights do not match their checksum (if you edited them, delete the line "
            f"`{_WEIGHTS_CHECKSUM}`)"
        )
    return True


def with_arrays(value: Any, array_named: Callable[[str], object]) -> Any:
    """Replace the names of arrays in a manifest's value by the arrays.

    A name that could lead out of the folder raises `ValueError`.
    """
    if isinstance(value, list):
        return [with_arrays(member, array_named) for member in value]
    if not isinstance(value, dict):
        return value
    if _ARRAY not in value:
        return {key: with_arrays(member, array_named) for key, member in value.items()}
    name = value[_ARRAY]
    if not isinstance(name, str) or not NAME.fullmatch(name):
        raise ValueError(f"{name!r} is not the name of an array")
    return array_named(name)


def array_names(tree: Tree) -> set[str]:
    names: set[str] = set()
    with_arrays(tree, names.add)
    return names
