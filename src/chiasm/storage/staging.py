"""The array files that a change adds to a folder. They wait in a folder of their own."""

from pathlib import Path

from chiasm.kernels.arrays import Array
from chiasm.storage.array_files import header_of, is_intact, name_of, place_of, write_array


class Staging:
    """Collects the array files that a change adds to a folder.

    `intact` names files of `folder` that need no check. Nothing else is taken on trust.
    """

    def __init__(self, folder: Path, intact: set[str], staged: Path) -> None:
        self._folder, self._intact, self._staged = folder, intact, staged
        #: Of all the arrays that were added, whether or not the folder has them already.
        self.names: set[str] = set()

    def add(self, array: Array) -> str:
        name = self._name_if_saved(array) or name_of(array)
        if name not in self.names and not self._has(name):
            write_array(self._staged / name, array)
        self.names.add(name)
        return name

    def _has(self, name: str) -> bool:
        path = self._folder / name
        return name in self._intact or (path.is_file() and is_intact(path))

    def _name_if_saved(self, array: Array) -> str | None:
        """Return the name of the intact file that the array is the whole of, if any.

        After tuning, most arrays have one.
        """
        place = place_of(array)
        if place is None or place.path.name not in self._intact or array.flags.writeable:
            return None
        header = header_of(array)
        with (self._folder / place.path.name).open("rb") as file:
            is_whole = place.offset == len(header) and file.read(len(header)) == header
        return place.path.name if is_whole and array.flags.c_contiguous else None
