"""The table of the file formats that can be translated.

`chiasm --help` reads it, so a format's module, with its parser, is imported only when it is used.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from chiasm.bilingual.tables import format_suffix
from chiasm.documents.unsupported import is_document, refuse_unsupported
from chiasm.errors import ChiasmError

if TYPE_CHECKING:  # it imports the decoder
    from chiasm.documents.document import Rewriter


@dataclass(frozen=True)
class DocumentFormat:
    #: As `--format` takes it.
    name: str
    #: In lower case, with the dot.
    suffixes: tuple[str, ...]
    #: Imports the function that rewrites a whole file. `lines` has none, since it is streamed.
    load_rewriter: Callable[[], Rewriter] | None


def _text() -> Rewriter:
    from chiasm.documents.plain_text import rewrite_text_file

    return rewrite_text_file


def _markdown() -> Rewriter:
    from chiasm.documents.markdown import rewrite_markdown_file

    return rewrite_markdown_file


def _html() -> Rewriter:
    from chiasm.documents.html import rewrite_html_file

    return rewrite_html_file


def _po() -> Rewriter:
    from chiasm.documents.po import fill_po

    return fill_po


def _xliff() -> Rewriter:
    from chiasm.documents.xliff import fill_xliff

    return fill_xliff


def _json() -> Rewriter:
    from chiasm.documents.strings.json import rewrite_json

    return rewrite_json


def _yaml() -> Rewriter:
    from chiasm.documents.strings.yaml import rewrite_yaml

    return rewrite_yaml


def _properties() -> Rewriter:
    from chiasm.documents.strings.properties import rewrite_properties

    return rewrite_properties


def _android() -> Rewriter:
    from chiasm.documents.strings.android import rewrite_android

    return rewrite_android


def _qt() -> Rewriter:
    from chiasm.documents.strings.qt import fill_qt

    return fill_qt


def _csv() -> Rewriter:
    from chiasm.documents.tables import fill_csv

    return fill_csv


def _tsv() -> Rewriter:
    from chiasm.documents.tables import fill_tsv

    return fill_tsv


def _srt() -> Rewriter:
    from chiasm.documents.subtitles import rewrite_srt

    return rewrite_srt


def _vtt() -> Rewriter:
    from chiasm.documents.subtitles import rewrite_vtt

    return rewrite_vtt


def _office() -> Rewriter:
    from chiasm.documents.office.rewriting import rewrite_office_file

    return rewrite_office_file


LINES = DocumentFormat("lines", (), None)

FORMATS = (
    LINES,
    DocumentFormat("text", (), _text),
    DocumentFormat("markdown", (".md", ".markdown"), _markdown),
    DocumentFormat("html", (".html", ".htm", ".xhtml"), _html),
    DocumentFormat("po", (".po", ".pot"), _po),
    DocumentFormat("json", (".json", ".arb"), _json),
    DocumentFormat("yaml", (".yml", ".yaml"), _yaml),
    DocumentFormat("properties", (".properties",), _properties),
    DocumentFormat("android", (".xml",), _android),
    DocumentFormat("qt", (".ts",), _qt),
    DocumentFormat("xliff", (".xlf", ".xliff", ".sdlxliff"), _xliff),
    DocumentFormat("csv", (".csv",), _csv),
    DocumentFormat("tsv", (".tsv",), _tsv),
    DocumentFormat("srt", (".srt",), _srt),
    DocumentFormat("vtt", (".vtt",), _vtt),
    DocumentFormat("docx", (".docx", ".docm", ".dotx", ".dotm"), _office),
    DocumentFormat("pptx", (".pptx", ".pptm", ".potx", ".ppsx"), _office),
)

FORMAT_NAMES = tuple(format.name for format in FORMATS)


def format_of(path: Path | None, name: str | None = None) -> DocumentFormat:
    """Return the format called `name`, or else that of the path's suffix, or else `lines`."""
    if name is None:
        suffix = format_suffix(path) if path else None
        if path:
            refuse_unsupported(path)
        return next((format for format in FORMATS if suffix in format.suffixes), LINES)
    for format in FORMATS:
        if format.name == name:
            return format
    raise ChiasmError(f"There is no format {name!r}. Choose one of {', '.join(FORMAT_NAMES)}.")


def is_for_translating(path: Path) -> bool:
    """Say whether a folder's file is a document, even one that we must refuse, and not an asset."""
    suffix = format_suffix(path)
    return suffix == ".txt" or any(suffix in own.suffixes for own in FORMATS) or is_document(suffix)
