"""A translator that no change to its folder can harm, and that notices such a change."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from typing_extensions import Self

from chiasm.api.translator import Translator
from chiasm.errors import ChiasmError
from chiasm.model.folder import MANIFEST, load_model
from chiasm.model.parts.base_engine import BASE_ENGINE, at_server, server_of
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.drafts import Drafter
from chiasm.translation.options import TranslateOptions

Stamp = dict[str, tuple[int, ...]]


def _stamp(paths: Iterable[Path]) -> Stamp:
    """Return what differs once one of these files is written, replaced or removed."""
    stamp: Stamp = {}
    with suppress(OSError):
        for path in paths:
            stat = path.stat()
            stamp[path.name] = stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
    return stamp


class HeldTranslator(Translator):
    """Holds its model in memory, where `Translator` maps the folder's files.

    `cp` empties a file before it writes it, and reading a mapping of that file kills the process.
    """

    def __init__(self, folder: Path, options: TranslateOptions) -> None:
        self._folder, self._options = folder, options
        self._seen = _stamp([folder / MANIFEST])
        #: Why the folder's present contents are not served. It may not be taught meanwhile.
        self.fault: str | None = None
        model = at_server(load_model(folder), options.base)
        server = server_of(model)
        if server and server.named_url is None and BASE_ENGINE.in_use(model):
            logging.getLogger("chiasm").warning(
                f"{folder} answers only from its memory. {server.objection}"
            )
        self._drafter = Drafter(LineDecoder.of(model, options), folder)

    def is_outdated(self) -> bool:
        """Say whether the folder is worth opening again.

        After a fault any file counts, since a copy may bring the manifest before the arrays.
        """
        return self._seen != (self._files() if self.fault else _stamp([self._folder / MANIFEST]))

    def reopened(self) -> Self:
        """Return a translator for what the folder holds now. If that fails, set `fault`."""
        files = self._files()
        try:
            return type(self)(self._folder, self._options)
        except ChiasmError as error:
            self.reject(error, files)
            raise

    def reject(self, error: ChiasmError, files: Stamp | None = None) -> None:
        """Go on with this model until the folder differs from `files`, or from what it is now."""
        self._seen = self._files() if files is None else files
        self.fault = str(error).splitlines()[0]

    def learn(self, source: str, target: str) -> int:
        self._check_folder()
        return super().learn(source, target)

    def undo(self, id: int) -> None:
        self._check_folder()
        super().undo(id)

    def _files(self) -> Stamp:
        return _stamp(self._folder.glob("*"))

    def _check_folder(self) -> None:
        if not (self._folder / MANIFEST).is_file():
            raise ChiasmError(
                f"Nothing was saved: the model in {self._folder} has been deleted or moved. "
                "Put it back or train it again, and repeat this."
            )
        if self.fault:
            raise ChiasmError(f"Nothing was saved. {self.fault} Mend that, and repeat this.")
