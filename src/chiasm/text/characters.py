"""Characters as tokens: one for each grapheme cluster (Unicode Annex 29), white space included.

No token holds white space. A space is spelt `▁`; other white space, and a typed `▁`, is spelt like
`<U+0009>`, which no cluster can be mistaken for.
"""

import re
import unicodedata

_SPACE = "▁"
_NEEDS_CODE = re.compile(rf"[^\S ]|{_SPACE}")
_CODE = re.compile(r"<U\+([0-9A-F]{4})>")


def clusters(line: str) -> list[str]:
    """Split a line into grapheme clusters. They add up to the line, unless it is blank."""
    import regex

    return regex.findall(r"\X", line) if line.strip() else []


def token_of(cluster: str) -> str:
    normal = unicodedata.normalize("NFC", cluster)
    return _NEEDS_CODE.sub(lambda found: f"<U+{ord(found[0]):04X}>", normal).replace(" ", _SPACE)


def text_of(token: str) -> str:
    return _CODE.sub(lambda found: chr(int(found[1], 16)), token.replace(_SPACE, " "))


def character_tokens(line: str) -> list[str]:
    return list(map(token_of, clusters(line)))
