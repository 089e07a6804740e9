"""Word links that the user gives: a file of them, or what `chiasm.align` returned."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any

from chiasm.alignment.pharaoh import format_links, parse_links
from chiasm.errors import ChiasmError
from chiasm.text.corpus import Links, Sentences
from chiasm.text.reading import read_lines
from chiasm.training.parallel_text import FilePath, is_path


@dataclass(frozen=True)
class GivenLinks:
    name: str
    lines: list[str]
    #: By row, the numbers of source and target tokens that its links count, where they say so.
    lengths: dict[int, tuple[int, int]] = field(default_factory=dict)

    def parsed(self, source: Sentences, target: Sentences) -> Links:
        lengths = source.lengths().tolist(), target.lengths().tolist()
        for row, found in enumerate(zip(*lengths, strict=True)):
            if len(self.lines) == len(source) and (own := self.lengths.get(row, found)) != found:
                raise ChiasmError(
                    f"The links of pair {row + 1:,} count {own[0]} and {own[1]} tokens, but "
                    f"training reads {found[0]} and {found[1]}. Give `train` the pairs and the "
                    "`tokenize` that `align` had, or the links' source_words and target_words."
                )
        return parse_links(self.lines, self.name, *lengths)


def _is_link(link: Any) -> bool:
    is_pair = isinstance(link, Iterable) and len(places := list(link)) == 2
    return is_pair and all(isinstance(place, Integral) for place in places)


def _line(row: Any, number: int) -> str:
    if isinstance(row, str):
        return row
    if not isinstance(row, Iterable) or not all(map(_is_link, links := list(row))):
        raise ChiasmError(
            f"The links of pair {number:,} are {row!r:.60}. Give a list such as [(0, 0), (1, 2)]."
        )
    return format_links(links)


def read_links(given: FilePath | Iterable[Any], encoding: str) -> GivenLinks:
    if is_path(given):
        return GivenLinks(str(given), read_lines(Path(given), encoding))
    rows: list[Any] = list(given)
    lengths = {
        number: (len(row.source_words), len(row.target_words))
        for number, row in enumerate(rows)
        if hasattr(row, "source_words")
    }
    lines = [_line(row, number) for number, row in enumerate(rows, 1)]
    return GivenLinks("The list of links", lines, lengths)
