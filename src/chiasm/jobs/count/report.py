"""The table of a count."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

REPETITION, EXACT, NO_MATCH = "repetition", "exact", "no match"
#: Each with its least percentage.
FUZZY_BANDS = {"95-99": 95, "85-94": 85, "75-84": 75, "50-74": 50}
#: What `translate` leaves alone, and so is no part of the total.
TRANSLATED, TO_REVIEW = "translated", "to review"


@dataclass
class Amount:
    """The text of one band."""

    segments: int = 0
    words: int = 0
    #: Without spaces.
    characters: int = 0
    #: How many words' worth of the drafts is expected to need editing.
    edits: float = 0.0

    def add(self, other: "Amount") -> None:
        self.segments += other.segments
        self.words += other.words
        self.characters += other.characters
        self.edits += other.edits


def _amounts(*names: str) -> dict[str, Amount]:
    return {name: Amount() for name in names}


@dataclass
class Count:
    """The amounts by match band. Its attributes are the keys of `chiasm count --json`."""

    bands: dict[str, Amount] = field(
        default_factory=lambda: _amounts(REPETITION, EXACT, *FUZZY_BANDS, NO_MATCH)
    )
    apart: dict[str, Amount] = field(default_factory=lambda: _amounts(TRANSLATED, TO_REVIEW))
    #: Those that were counted, and those of a folder that could not be.
    files: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)

    @property
    def total(self) -> Amount:
        total = Amount()
        for amount in self.bands.values():
            total.add(amount)
        return total

    def as_dict(self) -> dict[str, Any]:
        """Return what `--json` prints."""

        def rounded(items: list[tuple[str, Any]]) -> dict[str, Any]:
            return {name: round(own, 1) if name == "edits" else own for name, own in items}

        return {"total": asdict(self.total, dict_factory=rounded)} | asdict(
            self, dict_factory=rounded
        )

    def __str__(self) -> str:
        total = self.total
        rows = [
            _row("Match", ("Segments", "Words", "Characters", "Edits")),
            *(_row(_title(name), _cells(own)) for name, own in self.bands.items()),
            _row("Total", _cells(total)),
            *(_row(_title(n), _cells(own)[:-1]) for n, own in self.apart.items() if own.segments),
        ]
        share = total.edits / (total.words or 1)
        closing = f"Expect to edit about {share:.0%} of the drafts. Edits are in words' worth."
        return "\n".join([*rows, *["", closing] * bool(total.words)])


def _title(band: str) -> str:
    return f"{band}%" if band in FUZZY_BANDS else band.capitalize()


def _cells(amount: Amount) -> list[str]:
    numbers = amount.segments, amount.words, amount.characters, round(amount.edits)
    return [f"{number:,}" for number in numbers]


def _row(title: str, cells: Iterable[str]) -> str:
    return f"{title:10}" + "".join(f" {cell:>11}" for cell in cells)
