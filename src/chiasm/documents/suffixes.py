"""The formats that can be translated, and the suffixes that stand for them."""

from pathlib import Path
from typing import Literal

from chiasm.bilingual.tables import format_suffix

Format = Literal["lines", "text", "markdown", "html", "po", "xliff"]

_FORMATS: dict[str, Format] = {
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".po", ".pot"), "po"),
    **dict.fromkeys((".xlf", ".xliff"), "xliff"),
}


def format_of(path: Path | None) -> Format:
    return _FORMATS.get(format_suffix(path), "lines") if path else "lines"
