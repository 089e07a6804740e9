"""A folder that Moses or cdec runs as it is, with a note that says how."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from chiasm.errors import ChiasmError
from chiasm.model.model import Model
from chiasm.model.parts.endings import searched_tokens
from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.storage.folders import is_empty
from chiasm.text.display import quoted
from chiasm.toolkits import cdec_export, moses_export
from chiasm.toolkits.escapes import as_known
from chiasm.toolkits.export_folder import ExportFolder
from chiasm.toolkits.moses_text import escape

Toolkit = Literal["moses", "cdec"]

PREPARED_INPUT = "prepared-input.txt"
_NOTE, _UNFINISHED = "chiasm-export.txt", "This export is unfinished.\n"
#: Has a line for each file as we wrote it, which `sha256sum --check` reads too.
_DIGESTS = ".chiasm-export.sha256"
_OWN_FILES = re.compile(
    r"(moses|cdec)\.ini|weights|glue-grammar|reordering-table\.gz|rules\d+\.gz|lm\d+\.arpa\.gz"
    rf"|{re.escape(PREPARED_INPUT)}"
)
_WRITERS = {
    "moses": (moses_export.export_moses, moses_export.COMMAND),
    "cdec": (cdec_export.export_cdec, cdec_export.COMMAND),
}


def export_model(
    model: Model,
    path: Path,
    toolkit: Toolkit,
    lines: Sequence[str] | None = None,
    overwrite: bool = False,
) -> str:
    """Returns the note. `lines` are text to translate, which is written as the decoder needs it."""
    if toolkit == "cdec" and not SYSTEMS[model.system].can(Capability.GAPS):
        raise ChiasmError(
            "A phrase-based model cannot be exported for cdec. Choose --format moses."
        )
    write, command = _WRITERS[toolkit]
    _clear(path, overwrite)
    folder = ExportFolder(model, path)
    write(folder)
    if lines is not None:
        folder.write(PREPARED_INPUT, (f"{_prepared(model, line)}\n" for line in lines))
    command += f" < {'INPUT' if lines is None else PREPARED_INPUT}"
    notes = list(_notes(folder))
    folder.write(_DIGESTS, map(_digest_line, _own_files(path)))
    folder.write(_NOTE, (f"{line}\n" for line in (f"Run `{command}` in this folder.", *notes)))
    return "\n".join([f"Run: cd {quoted(path)} && {command}", *notes])


def _own_files(path: Path) -> list[Path]:
    return sorted(file for file in path.iterdir() if _OWN_FILES.fullmatch(file.name))


def _digest_line(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return f"{digest.hexdigest()}  {file.name}\n"


def _edited(path: Path) -> list[Path]:
    """List the files of an earlier export that are not as we wrote them.

    An older export has no digests. Its note was written last, so a newer file was edited.
    """
    note, digests = path / _NOTE, path / _DIGESTS
    if note.read_text("utf-8", "replace") == _UNFINISHED:
        return []
    if digests.is_file():
        written = digests.read_text("utf-8", "replace")
        return [file for file in _own_files(path) if _digest_line(file) not in written]
    return [file for file in _own_files(path) if file.stat().st_mtime > note.stat().st_mtime]


def _check_replaceable(path: Path) -> None:
    remedy = "Name a new folder, or give --overwrite."
    if not (path / _NOTE).exists():
        raise ChiasmError(f"{path} exists, and is not an earlier export. {remedy}")
    if edited := _edited(path):
        raise ChiasmError(
            f"{edited[0]} was edited after chiasm wrote it, and so is not replaced. {remedy}"
        )


def _clear(path: Path, overwrite: bool) -> None:
    """The note comes first, so that an interrupted export can be replaced too."""
    try:
        if path.is_file():
            raise ChiasmError(f"{path} is a file, and not an earlier export. Name a new folder.")
        if path.exists() and not (overwrite or is_empty(path)):
            _check_replaceable(path)
        path.mkdir(parents=True, exist_ok=True)
        (path / _NOTE).write_text(_UNFINISHED, encoding="utf-8")
        for file in _own_files(path):
            file.unlink()
    except OSError as error:
        raise ChiasmError(
            f"{path}: cannot be written: {error.strerror}. Choose another place."
        ) from None


def _prepared(model: Model, line: str) -> str:
    tokens = searched_tokens(model, model.source.language.prepare(line).tokens)
    return escape(" ".join(as_known(tokens, model.source.vocabulary, model.accepts_escapes)))


def _notes(folder: ExportFolder) -> Iterator[str]:
    yield from folder.notes
    if folder.left_out:
        yield (
            f"Left out, as that decoder lacks them: {', '.join(folder.left_out)}. "
            "Translations will differ; tune the remaining weights there."
        )
    if folder.model.source.language.settings()["mode"] == "none":
        yield "Input needs Moses' escapes (&amp; &apos; &#124; …), which --input FILE applies."
    else:
        yield (
            "This model was trained on raw text. That decoder needs the model's own tokens, which "
            "--input FILE writes, and prints tokens with spacing marks and without restored case "
            "or final marks. "
            "To use your own tokeniser throughout, train with --tokenize none."
        )
