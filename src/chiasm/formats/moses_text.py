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
_SEPARATOR = re.compile(r"\|{3,}")


def nbest_line(sentence: int, text: str, features: Mapping[str, float], score: float) -> str:
    """Only bars that would pass for a separator are escaped in the text."""
    text = _SEPARATOR.sub(lambda bars: _ESCAPES["|"] * len(bars[0]), text)
    values = " ".join(f"{name}= {value:.6g}" for name, value in features.items())
    return f"{sentence} ||| {text} ||| {values} ||| {score:.7g}"
