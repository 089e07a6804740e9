"""Ordinary words that an ARPA file would take for its own markers."""

import re
from collections.abc import Sequence

from chiasm.text.corpus import FIRST_WORD

_MARKER = re.compile(r"\\*<(?:/?s|unk|UNK)>")


def arpa_spellings(words: Sequence[str]) -> list[str]:
    r"""Return a vocabulary's words by id, escaped for ARPA.

    A typed `<s>` becomes `\<s>`, and that one `\\<s>`.
    """
    escaped = ["\\" + word if _MARKER.fullmatch(word) else word for word in words[FIRST_WORD:]]
    return [*words[:FIRST_WORD], *escaped]


def typed_spellings(words: Sequence[str]) -> list[str]:
    """Undo `arpa_spellings`, for words that are not the markers themselves."""
    return [word.removeprefix("\\") if _MARKER.fullmatch(word) else word for word in words]
