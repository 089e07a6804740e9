"""Links as text: one line per pair, of blank-separated `source-target` positions from 0."""

import re
from collections.abc import Iterable, Sequence

from chiasm.errors import ChiasmError
from chiasm.kernels.arrays import Array
from chiasm.text.corpus import Links

_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_MAX_POSITION = 2**15 - 1


def format_links(pairs: Iterable[tuple[int, int]]) -> str:
    return " ".join(f"{source}-{target}" for source, target in pairs)


def parse_links(
    lines: Sequence[str],
    name: str,
    source_lengths: Sequence[int] | Array,
    target_lengths: Sequence[int] | Array,
) -> Links:
    """Parse the links in the file called `name`, which may be unsorted and repeat."""
    if len(lines) != len(source_lengths):
        raise ChiasmError(
            f"{name} has {len(lines):,} lines, but the corpus has {len(source_lengths):,} pairs. "
            "Give one line of links for each pair, and an empty line for a pair without links."
        )
    rows = enumerate(zip(lines, source_lengths, target_lengths, strict=True), 1)
    return Links.from_lists(
        [_parse_link(text, name, number, sources, targets) for text in line.split()]
        for number, (line, sources, targets) in rows
    )


def _parse_link(text: str, name: str, line: int, sources: int, targets: int) -> tuple[int, int]:
    match = _LINK.fullmatch(text)
    if match is None:
        raise ChiasmError(
            f"{name}, line {line}: {text[:40]!r} is not a link. "
            "Write links as source-target positions, such as 0-0 1-2."
        )
    source, target = int(match[1]), int(match[2])
    if source >= sources or target >= targets:
        raise ChiasmError(
            f"{name}, line {line}: the link {text} lies outside a pair of {sources} source and "
            f"{targets} target words. Count from 0, put the source first, and make the links "
            "from text that is tokenised in the same way."
        )
    if max(source, target) > _MAX_POSITION:
        raise ChiasmError(
            f"{name}, line {line}: the link {text} is past position {_MAX_POSITION:,}. "
            "Split this pair into sentences."
        )
    return source, target
