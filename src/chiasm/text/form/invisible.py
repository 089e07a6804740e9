"""Format characters that change how text is laid out, and not what it says."""

import re

# Direction marks, soft hyphens, word joiners and byte order marks. A zero-width joiner or
# non-joiner spells a word or an emoji, unless it stands at the edge of one.
_INVISIBLE = re.compile(
    r"[\u00ad\u061c\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f\ufeff]"
    r"|(?<!\S)[\u200b-\u200d]+|[\u200b\u200c]+(?!\S)"
)
_ZERO_WIDTH_SPACE = "\u200b"


def without_invisible(text: str) -> str:
    """Remove such characters. A zero-width space between two words becomes a space."""
    if text.isprintable():
        return text
    return _INVISIBLE.sub("", text).replace(_ZERO_WIDTH_SPACE, " ")
