"""Faults of a draft: those that the checks find, and two of typography that no check covers."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from typing_extensions import Self

from chiasm.checks.knowledge import Knowledge
from chiasm.checks.table import faults_of
from chiasm.formats.unit import Unit

_LETTER = r"[^\W_]"
#: In shares of a memory's sources: those with an accelerator, and those with reStructuredText.
_LEAST_MARKED, _MOST_WITH_CODE = 0.015, 0.03
_HIGH_MARK = "[:;?!»]"


@dataclass(frozen=True)
class Accelerators:
    marks: str

    @classmethod
    def of(cls, sources: Collection[str]) -> Self:
        def is_usual(mark: str) -> bool:
            marked = [s for s in sources if s.count(mark) == 1 and re.search(mark + _LETTER, s)]
            return len(marked) > _LEAST_MARKED * len(sources)

        is_prose = sum("``" in source for source in sources) > _MOST_WITH_CODE * len(sources)
        return cls("" if is_prose else "".join(filter(is_usual, "_&~")))

    def removed(self, text: str) -> str:
        mark = f"[{self.marks}]"
        return re.sub(rf"\({mark}\w\)|{mark}(?={_LETTER})", "", text) if self.marks else text


def _never_breaks_before_marks(text: str) -> bool:
    spaces = set(re.findall(f"([ \u00a0\u202f]){_HIGH_MARK}", text))
    return bool(spaces) and " " not in spaces


def faults(source: str, real: str, draft: str, accelerators: Accelerators) -> list[str]:
    """Name the draft's faults that the real translation does not have."""
    knowledge = Knowledge(accelerator_marks=accelerators.marks)
    ours, theirs = (
        {fault.check for fault in faults_of(Unit(source, text), knowledge)}
        for text in (draft, real)
    )
    breaks = re.search(f" {_HIGH_MARK}", draft) is not None
    found = {
        "breaking space": breaks and _never_breaks_before_marks(real),
        "final mark": any(
            source.endswith(mark) and real.endswith(mark) and not draft.endswith(mark)
            for mark in ":?"
        ),
    }
    return sorted(ours - theirs) + [name for name, is_found in found.items() if is_found]
