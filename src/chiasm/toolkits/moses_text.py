"""Moses' escapes, and its n-best lines."""

import re
from collections.abc import Mapping

_ESCAPES = {
    "&": "&amp;",
    "|": "&#124;",
    "<": "&lt;",
    ">": "&gt;",
    "'": "&apos;",
    '"': "&quot;",
    "[": "&#91;",
    "]": "&#93;",
}
_ESCAPING = str.maketrans(_ESCAPES)
_OLD_ESCAPES = {"&bar;": "|", "&bra;": "[", "&ket;": "]"}
_CHARACTERS = {escaped: character for character, escaped in _ESCAPES.items()} | _OLD_ESCAPES
_ESCAPE = re.compile("|".join(_CHARACTERS))
_SEPARATOR = re.compile(r"\|{3,}")


def escape(text: str) -> str:
    return text.translate(_ESCAPING)


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda found: _CHARACTERS[found[0]], text)


def nbest_line(sentence: int, text: str, features: Mapping[str, float], score: float) -> str:
    """Format one line of an n-best list.

    Only bars that would pass for a separator are escaped in the text.
    """
    text = _SEPARATOR.sub(lambda bars: _ESCAPES["|"] * len(bars[0]), text)
    values = " ".join(f"{name}= {value:.6g}" for name, value in features.items())
    return f"{sentence} ||| {text} ||| {values} ||| {score:.7g}"
