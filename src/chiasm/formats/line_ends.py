"""Refusing a file whose lines cannot be told apart."""

from chiasm.errors import ChiasmError


def check_line_ends(text: str, name: str) -> None:
    """Refuse text with the line ends of classic Mac OS, which would be read as one line."""
    if "\r" in text and "\n" not in text:
        raise ChiasmError(
            f"{name}, line 1: lines end with a lone carriage return (CR). "
            "Save the file with LF or CRLF line ends."
        )
