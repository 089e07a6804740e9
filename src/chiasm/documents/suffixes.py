"""The formats that can be translated, and the suffixes that stand for them."""

from pathlib import Path
from typing import Literal

Format = Literal["lines", "text", "markdown", "html", "po", "xliff"]

_FORMATS: dict[str, Format] = {
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".po", ".pot"), "po"),
    **dict.fromkeys((".xlf", ".xliff"), "xliff"),
}
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


def format_of(path: Path | None) -> Format:
    if path is None:
        return "lines"
    if path.suffix.lower() in _COMPRESSED:
        path = path.with_suffix("")
    return _FORMATS.get(path.suffix.lower(), "lines")
