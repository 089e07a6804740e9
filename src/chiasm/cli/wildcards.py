"""Expanding `*` and `?` in arguments, which the shells of Windows leave to each program.

Typer's own expansion would also change sentences and patterns, and replace `%NAME%` in them.
"""

from collections.abc import Sequence
from glob import glob
from pathlib import Path

_COMMANDS_OF_SENTENCES = {"explain", "learn", "rules", "search"}
_LITERAL_OPTIONS = {"--api-key", "--protect", "--set", "-o", "--output"}


def expand_wildcards(arguments: Sequence[str]) -> list[str]:
    """Replace each pattern by the paths that it matches, in order. Without a match, it stays."""
    if _COMMANDS_OF_SENTENCES.intersection(arguments[:1]):
        return list(arguments)
    expanded = []
    for before, word in zip(["", *arguments], arguments, strict=False):
        is_pattern = ("*" in word or "?" in word) and before not in _LITERAL_OPTIONS
        expanded += (is_pattern and _matches(word)) or [word]
    return expanded


def _matches(pattern: str) -> list[str]:
    """Brackets are part of a name. The lock that Word keeps beside a document is left out."""
    found = glob(pattern.replace("[", "[[]"))  # noqa: PTH207
    return sorted(name for name in found if not Path(name).name.startswith("~$"))
