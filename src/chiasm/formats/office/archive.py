"""The ZIP archive that holds an Office file's parts."""

import io
import zipfile
import zlib
from collections.abc import Mapping

from chiasm.errors import ChiasmError

MEGABYTE = 1 << 20
MAX_UNPACKED_SIZE = 1024 * MEGABYTE

#: Of the container that Office uses for encrypted files, and for `.doc` and `.ppt`.
_COMPOUND_FILE_SIGNATURE = bytes.fromhex("d0cf11e0a1b11ae1")
_ENCRYPTED_FLAG = 1
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


class Archive:
    """An unpacked file. Its declared size is checked before anything is unpacked."""

    def __init__(self, content: bytes, name: str) -> None:
        self.name = name
        if content.startswith(_COMPOUND_FILE_SIGNATURE):
            raise ChiasmError(
                f"{name}: it is encrypted, or in the old format of .doc, .ppt and .xls. Open it in "
                "Office, remove any password, and save it as .docx, .pptx or .xlsx."
            )
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                self._entries = archive.infolist()
                self._check_entries()
                self.parts = {entry.filename: _read(archive, entry) for entry in self._entries}
        except _DAMAGE as error:
            raise self.damaged(str(error) or "it is cut short") from None

    def damaged(self, cause: str) -> ChiasmError:
        return ChiasmError(
            f"{self.name}: it is damaged, or not an Office file ({cause:.200}). Open it in "
            "Office and save it again, or ask for another copy."
        )

    def _check_entries(self) -> None:
        size = sum(entry.file_size for entry in self._entries)
        if size > MAX_UNPACKED_SIZE:
            raise ChiasmError(
                f"{self.name}: it unpacks to more than the limit of "
                f"{MAX_UNPACKED_SIZE // MEGABYTE:,} MB. Divide it, or take out its largest media."
            )
        if len({entry.filename for entry in self._entries}) < len(self._entries):
            raise self.damaged("two parts have the same name")
        for entry in self._entries:
            if entry.flag_bits & _ENCRYPTED_FLAG:
                raise ChiasmError(f"{self.name}: it is encrypted. Save it without a password.")
            if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise self.damaged(f"{entry.filename} is packed by a method that Office lacks")

    def packed_with(self, changed: Mapping[str, bytes]) -> bytes:
        """Return the file with these parts replaced. All parts keep their order and dates."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for entry in self._entries:
                content = changed.get(entry.filename, self.parts[entry.filename])
                copy = zipfile.ZipInfo(entry.filename, entry.date_time)
                copy.create_system, copy.external_attr = entry.create_system, entry.external_attr
                archive.writestr(copy, content, entry.compress_type)
        return packed.getvalue()


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as part:
        return part.read(entry.file_size + 1)  # a bound, in case the declared size is false
