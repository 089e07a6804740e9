"""Character references, such as `&#233;`, in HTML and WebVTT."""

import re

from chiasm.errors import ChiasmError

#: The last character of Unicode has seven digits, and zeros may pad them.
_HUGE_REFERENCE = re.compile(r"&#(?:[0-9]{33}|[xX][0-9a-fA-F]{33})")


def check_references(text: str, name: str) -> None:
    """Refuse a reference of absurdly many digits, since the parser fails on thousands."""
    if reference := _HUGE_REFERENCE.search(text):
        line = text.count("\n", 0, reference.start()) + 1
        raise ChiasmError(
            f"{name}, line {line}: a character reference has more than 32 digits. "
            "Correct it, or write its & as &amp;."
        )
