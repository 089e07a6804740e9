"""Translating a client's file. Its name is for messages, and only its suffix reaches the disk."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory

from chiasm.documents.document import Document
from chiasm.documents.draft import Draft
from chiasm.documents.formats import FORMATS, DocumentFormat, format_of, is_for_translating
from chiasm.errors import ChiasmError
from chiasm.server.catalog import ServedModel
from chiasm.server.downloads import NamedFile
from chiasm.translation.query import Query

#: How gzip, bzip2, xz and zstd begin. Unpacked, such a file could be of any size.
_COMPRESSED = re.compile(rb"\x1f\x8b|BZh|\xfd7zXZ\x00|\x28\xb5\x2f\xfd")
_COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


@dataclass(frozen=True)
class Upload:
    file: NamedFile
    format_name: str | None
    encoding: str

    @property
    def _suffix(self) -> str:
        suffix = PurePath(self.file.name).suffix
        return suffix if re.fullmatch(r"\.[A-Za-z0-9]{1,16}", suffix) else ""

    def format(self) -> DocumentFormat:
        """Return the format that was named, or else that of the suffix."""
        name, content = self.file
        if _COMPRESSED.match(content) or self._suffix.lower() in _COMPRESSED_SUFFIXES:
            raise ChiasmError(f"{name} is compressed. Unpack it, and send what it holds.")
        found = format_of(Path(name), self.format_name)
        if self.format_name is None and not is_for_translating(Path(name)):
            suffixes = " ".join(suffix for format in FORMATS for suffix in format.suffixes)
            raise ChiasmError(
                f"{name} has no suffix of a format that can be translated: .txt {suffixes}. "
                "Rename it, or give the parameter format."
            )
        return found

    def texts(self) -> list[str]:
        """Return what there is to translate, without the file's syntax."""
        name, content = self.file
        load_rewriter = self.format().load_rewriter or format_of(None, "text").load_rewriter
        assert load_rewriter is not None
        found: list[str] = []

        def note(queries: Sequence[Query]) -> list[Draft]:
            found.extend(query.text for query in queries)
            return [Draft(query.text, 1.0) for query in queries]

        load_rewriter()(Document(content, name, note, self.encoding))
        return found

    def translated(self, model: ServedModel, threads: int) -> NamedFile:
        """Return the translation, named `manual.de.po` for `manual.po`."""
        name, content = self.file
        with TemporaryDirectory(prefix="chiasm-") as folder:
            source, target = (Path(folder, stem + self._suffix) for stem in ("source", "target"))
            source.write_bytes(content)
            try:
                model.translator.translate_file(
                    source,
                    target,
                    format=self.format().name,
                    encoding=self.encoding,
                    threads=threads,
                )
            except ChiasmError as error:
                raise ChiasmError(str(error).replace(str(source), name)) from None
            language = re.sub(r"[^\w-]", "", str(model.target), flags=re.ASCII)
            stem = name.removesuffix(self._suffix)
            return NamedFile(f"{stem}.{language}{self._suffix}", target.read_bytes())
