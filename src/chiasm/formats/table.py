"""The one table of file formats.

`chiasm --help` reads it, so a format's module, with its parser, is imported only when it is used.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import PurePath
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from chiasm.errors import ChiasmError
from chiasm.formats.unsupported import is_document, refuse_unsupported

if TYPE_CHECKING:
    from chiasm.formats.file import File, ReadOptions

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


class Kind(Enum):
    #: A sentence on each line. It is streamed, and its translation is only ours.
    LINES = auto()
    #: Prose in one language, whose units are known only by their places.
    DOCUMENT = auto()
    #: Strings in one language, whose keys are the same in every language.
    KEYED = auto()
    #: Each source stands beside its target.
    BILINGUAL = auto()
    #: Like a bilingual file, but it is only learned from.
    MEMORY = auto()
    GLOSSARY = auto()


@dataclass(frozen=True)
class Format:
    #: As `--format` takes it.
    name: str
    kind: Kind
    #: In lower case, with the dot.
    suffixes: tuple[str, ...]
    #: What makes its `File`, as `module:class`. A leading dot stands for this package.
    file_class: str | None
    #: What a file must hold, if other files have its suffix too: `ts` is Tsonga, and TypeScript.
    signature: bytes = b""
    is_text: bool = True
    #: Whether one file has every translation. `ReadOptions` then chooses one, of its `languages`.
    holds_all_languages: bool = False
    #: For a document that may also hold sources beside targets, the class that reads such a one.
    bilingual_class: str | None = None

    @property
    def is_translated(self) -> bool:
        return self.kind not in (Kind.MEMORY, Kind.GLOSSARY)

    def can_be(self, *kinds: Kind) -> bool:
        return self.kind in kinds or (Kind.BILINGUAL in kinds and bool(self.bilingual_class))

    def as_found_in(self, file: File) -> Format:
        """Return the format with the kind that this file has turned out to be of."""
        if self.bilingual_class and file.languages:
            return replace(self, kind=Kind.BILINGUAL, file_class=self.bilingual_class)
        return self

    def recognises(self, content: bytes) -> bool:
        return bool(re.search(self.signature, content.replace(b"\0", b"")))  # as UTF-16 has them

    def read(self, content: bytes, name: str, options: ReadOptions | None = None) -> File:
        from chiasm.formats.file import ReadOptions

        assert self.file_class is not None
        package = __package__ if self.file_class.startswith(".") else ""
        return resolve_name(f"{package}{self.file_class}")(content, name, options or ReadOptions())


LINES = Format("lines", Kind.LINES, (".txt",), None)

FORMATS = (
    LINES,
    Format("text", Kind.DOCUMENT, (), ".plain_text:TextFile"),
    Format("markdown", Kind.DOCUMENT, (".md", ".markdown"), ".markdown.file:MarkdownFile"),
    Format("html", Kind.DOCUMENT, (".html", ".htm", ".xhtml"), ".html.file:HtmlFile"),
    Format("po", Kind.BILINGUAL, (".po", ".pot"), ".po.file:PoFile"),
    Format("json", Kind.KEYED, (".json", ".arb"), ".keyed.json:JsonFile", rb'\A[^\w{]*[\[{"/]'),
    Format("yaml", Kind.KEYED, (".yml", ".yaml"), ".keyed.yaml:YamlFile"),
    Format("properties", Kind.KEYED, (".properties",), ".keyed.properties:PropertiesFile"),
    Format("android", Kind.KEYED, (".xml",), ".keyed.android:AndroidFile", rb"<resources[\s>/]"),
    Format("resx", Kind.KEYED, (".resx", ".resw"), ".keyed.resx:ResxFile"),
    Format("strings", Kind.KEYED, (".strings",), ".apple.strings:StringsFile"),
    Format(
        "xcstrings",
        Kind.BILINGUAL,
        (".xcstrings",),
        ".apple.catalogue:CatalogueFile",
        holds_all_languages=True,
    ),
    Format("qt", Kind.BILINGUAL, (".ts",), ".qt.file:QtFile", rb"<TS[\s>/]"),
    Format("xliff", Kind.BILINGUAL, (".xlf", ".xliff", ".sdlxliff"), ".xliff.file:XliffFile"),
    Format("csv", Kind.BILINGUAL, (".csv",), ".tables.file:CsvFile"),
    Format("tsv", Kind.BILINGUAL, (".tsv",), ".tables.file:TsvFile"),
    Format("srt", Kind.DOCUMENT, (".srt",), ".subtitles.file:SrtFile"),
    Format("vtt", Kind.DOCUMENT, (".vtt",), ".subtitles.file:VttFile"),
    Format(
        "docx",
        Kind.DOCUMENT,
        (".docx", ".docm", ".dotx", ".dotm"),
        ".office.file:OfficeFile",
        is_text=False,
    ),
    Format(
        "pptx",
        Kind.DOCUMENT,
        (".pptx", ".pptm", ".potx", ".ppsx"),
        ".office.file:OfficeFile",
        is_text=False,
    ),
    Format(
        "xlsx",
        Kind.DOCUMENT,
        (".xlsx", ".xlsm"),
        ".excel.file:read_workbook",
        is_text=False,
        bilingual_class=".excel.file:WorkbookTables",
    ),
    Format("mo", Kind.MEMORY, (".mo", ".gmo"), None, is_text=False),
    Format("tmx", Kind.MEMORY, (".tmx",), None),
    Format("tbx", Kind.GLOSSARY, (".tbx",), None),
)

#: What `--format` takes.
FORMAT_NAMES = tuple(format.name for format in FORMATS if format.is_translated)


def read(
    content: bytes, name: str, options: ReadOptions | None = None, format_name: str | None = None
) -> File:
    """Parse the file called `name`, in the format of its suffix. Lines are read as paragraphs."""
    format = format_of(PurePath(name), format_name)
    return (format_of(None, "text") if format is LINES else format).read(content, name, options)


def format_suffix(path: PurePath) -> str:
    """Return the suffix before any of compression: `.tmx` for `Memory.TMX.gz`."""
    is_compressed = path.suffix.lower() in COMPRESSED_SUFFIXES
    return PurePath(path.stem if is_compressed else path.name).suffix.lower()


def format_by_suffix(path: PurePath) -> Format | None:
    suffix = format_suffix(path)
    return next((format for format in FORMATS if suffix in format.suffixes), None)


def suffixes_of(*kinds: Kind) -> tuple[str, ...]:
    return tuple(
        suffix for format in FORMATS if format.can_be(*kinds) for suffix in format.suffixes
    )


def format_of(path: PurePath | None, name: str | None = None) -> Format:
    """Return the format to translate in: that called `name`, or the suffix's, or else `lines`."""
    if name is None:
        found = format_by_suffix(path) if path else None
        if path and not (found and found.is_translated):
            refuse_unsupported(path, format_suffix(path))
        return found or LINES
    for format in FORMATS:
        if format.name == name and format.is_translated:
            return format
    raise ChiasmError(f"There is no format {name!r}. Choose one of {', '.join(FORMAT_NAMES)}.")


def is_for_translating(path: PurePath) -> bool:
    """Say whether a folder's file is a document, even one that we must refuse, and not an asset."""
    return format_by_suffix(path) is not None or is_document(format_suffix(path))
