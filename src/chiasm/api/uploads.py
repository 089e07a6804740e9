"""Translating a client's file. Its name is for messages, and only its suffix reaches the disk."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from chiasm.api.translator import Translator
from chiasm.errors import ChiasmError
from chiasm.formats.file import ReadOptions
from chiasm.formats.table import (
    COMPRESSED_SUFFIXES,
    FORMATS,
    Format,
    format_of,
    is_for_translating,
    read,
)

#: How gzip, bzip2, xz and zstd begin. Unpacked, such a file could be of any size.
_COMPRESSED = re.compile(rb"\x1f\x8b|BZh|\xfd7zXZ\x00|\x28\xb5\x2f\xfd")


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    format_name: str | None
    encoding: str

    @property
    def _suffix(self) -> str:
        return _suffix_of(self.name)

    def format(self) -> Format:
        """Return the format that was named, or else that of the suffix."""
        name, content = self.name, self.content
        if _COMPRESSED.match(content) or self._suffix.lower() in COMPRESSED_SUFFIXES:
            raise ChiasmError(f"{name} is compressed. Unpack it, and send what it holds.")
        found = format_of(Path(name), self.format_name)
        if self.format_name is None and not is_for_translating(Path(name)):
            suffixes = " ".join(
                suffix for format in FORMATS if format.is_translated for suffix in format.suffixes
            )
            raise ChiasmError(
                f"{name} has no suffix of a format that can be translated: {suffixes}. "
                "Rename it, or give the parameter format."
            )
        return found

    def texts(self) -> list[str]:
        """Return what there is to translate, without the file's syntax."""
        name, content = self.name, self.content
        file = read(content, name, ReadOptions(self.encoding), self.format().name)
        return [unit.source for unit in file.units if not unit.is_verbatim]

    def translated(self, translator: Translator, language: str, threads: int) -> tuple[str, bytes]:
        """Return the translation's name, as `manual.de.po` for `manual.po`, and its bytes."""
        name, content = self.name, self.content
        with TemporaryDirectory(prefix="chiasm-") as folder:
            source, target = (Path(folder, stem + self._suffix) for stem in ("source", "target"))
            source.write_bytes(content)
            try:
                translator.translate_file(
                    source,
                    target,
                    format=self.format().name,
                    encoding=self.encoding,
                    threads=threads,
                )
            except ChiasmError as error:
                raise type(error)(str(error).replace(str(source), name)) from None
            return translated_name(name, language), target.read_bytes()


def translated_name(name: str, language: str) -> str:
    suffix, language = _suffix_of(name), re.sub(r"[^\w-]", "", language, flags=re.ASCII)
    return f"{name.removesuffix(suffix)}.{language}{suffix}"


def _suffix_of(name: str) -> str:
    suffix = PurePath(name).suffix
    return suffix if re.fullmatch(r"\.[A-Za-z0-9]{1,16}", suffix) else ""
