"""A row of the editor: a sentence to translate, or a unit that came with a translation."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from rapidfuzz.distance import LCSseq

from chiasm.formats.unit import State, Unit
from chiasm.translation.paragraphs import Paragraph

#: The last three are as the file had them. `edited` and `confirmed` are a person's work here.
RowState = Literal["empty", "draft", "edited", "confirmed", "translated", "unreviewed", "locked"]

_GIVEN: dict[State, RowState] = {
    State.REVIEWED: "translated",
    State.UNREVIEWED: "unreviewed",
    State.STALE: "unreviewed",
    State.LOCKED: "locked",
}


@dataclass
class Row:
    """Its fields are stored by name, so a new one needs a default."""

    #: It stays the same for as long as the file is open.
    id: int
    #: The id of its unit. A row that is set aside has none.
    unit: str
    source: str
    target: str = ""
    state: RowState = "empty"
    #: Where its draft came from: a draft's origin, or `repeat`.
    origin: str | None = None
    confidence: float | None = None
    findings: list[dict[str, Any]] = field(default_factory=list)
    #: The rest of its unit's source: before its first sentence, after each, and after the last.
    before: str = ""
    gap: str = ""
    after: str = ""
    #: The file's revisions at its last change, and at the last one that a person made.
    revision: int = 0
    edited_at: int = 0

    @property
    def is_work(self) -> bool:
        return self.state in ("edited", "confirmed")

    @property
    def is_untouched(self) -> bool:
        return self.state in ("empty", "draft")


def rows_of(unit: Unit, paragraph: Paragraph | None, ids: Iterator[int]) -> list[Row]:
    """Return a row for each sentence, or without a `paragraph` one for the unit as it came."""
    if paragraph is None:
        return [Row(next(ids), unit.id, unit.source, unit.target, _GIVEN[unit.state])]
    pieces = zip(paragraph.sentences, paragraph.gaps, strict=True)
    rows = [Row(next(ids), unit.id, sentence, gap=gap) for sentence, gap in pieces]
    if rows:
        rows[0].before, rows[-1].after = paragraph.before, paragraph.after
    return rows


def source_of(rows: Sequence[Row]) -> str:
    return "".join(row.before + row.source + row.gap + row.after for row in rows)


def carry_over(old: Sequence[Row], new: Sequence[Row], after_caret: str = "") -> list[Row]:
    """Give new rows the ids and targets of old ones with their source. Return the work left over.

    Rows are matched in order first, so that each repeat of a sentence keeps its own wording.
    Among repeats, only the text `after_caret`, which the change left alone, tells which is which.
    """
    placed = [row for row in old if row.unit]
    tail = _unchanged_end(placed, new, after_caret)
    heads = ([row.source for row in rows[: len(rows) - tail]] for rows in (placed, new))
    blocks = LCSseq.editops(next(heads), next(heads)).as_matching_blocks()
    partners = {block.b + n: placed[block.a + n] for block in blocks for n in range(block.size)}
    partners |= {len(new) - n: placed[-n] for n in range(1, tail + 1)}
    taken = {row.id for row in partners.values()}
    left = defaultdict[str, deque[Row]](deque)
    for row in old:
        if row.is_work and row.id not in taken:
            left[row.source].append(row)
    for place, row in enumerate(new):
        partner = partners.get(place) or (left[row.source] and left[row.source].popleft())
        if partner:
            row.id, row.target, row.state = partner.id, partner.target, partner.state
            row.origin, row.confidence = partner.origin, partner.confidence
            row.findings, row.edited_at = partner.findings, partner.edited_at
    aside = [row for own in left.values() for row in own]
    for row in aside:
        row.unit = ""
    return aside


def _unchanged_end(old: Sequence[Row], new: Sequence[Row], text: str) -> int:
    """Count the last rows that lie in `text`. White space is left out, as lines may be joined."""
    room, count = len("".join(text.split())), 0
    for one, other in zip(reversed(old), reversed(new), strict=False):
        room -= len("".join(source_of([other]).split()))
        if room < 0 or one.source != other.source:
            break
        count += 1
    return count
