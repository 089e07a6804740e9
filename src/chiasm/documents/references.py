"""Character references, such as `&#233;`, in HTML and WebVTT."""

import html
import re

from chiasm.errors import ChiasmError

#: The last character of Unicode has seven digits, and zeros may pad them.
_HUGE_REFERENCE = re.compile(r"&#(?:[0-9]{33}|[xX][0-9a-fA-F]{33})")


def unescape(text: str) -> str:
    """Replace each reference by its character. Python cannot read one of thousands of digits."""
    if huge := _HUGE_REFERENCE.search(text):
        raise ChiasmError(
            f"The character reference {huge[0]:.12}… has more than 32 digits. Take it out."
        )
    return html.unescape(text)
