"""Faults of form in a draft. None of this uses chiasm's own reading of form, which it judges."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from typing_extensions import Self

_LETTER = r"[^\W_]"
#: In shares of a memory's sources: those with an accelerator, and those with reStructuredText.
_LEAST_MARKED, _MOST_WITH_CODE = 0.015, 0.03
_VERBATIM = re.compile(
    r"""
      ``.+?`` | :\w+:`[^`<]+`                         # code and roles
    | %L?\d(?![\w$.]) | %[\d$.\#+-]*[lhz]*[a-zA-Z]    # Qt's and printf's directives
    | --[a-z][\w-]+                                   # an option
    | (?<![\w%]) \d+ (?:\.[\dx]+)* (?!\w)             # a number or version
    | \b\w+\.[a-z]{2,4}\b                             # a file
    | (?<!\w) /\w+ (?:/[\w.]+)+                       # a path
    """,
    re.VERBOSE,
)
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

    def count(self, text: str) -> int:
        return len(re.findall(f"[{self.marks}]{_LETTER}", text)) if self.marks else 0

    def removed(self, text: str) -> str:
        mark = f"[{self.marks}]"
        return re.sub(rf"\({mark}\w\)|{mark}(?={_LETTER})", "", text) if self.marks else text


def _is_paired(text: str) -> bool:
    brackets = all(text.count(left) == text.count(right) for left, right in ("()", "[]", "«»"))
    return brackets and sum(map(text.count, '"„“”')) % 2 == 0


def _never_breaks_before_marks(text: str) -> bool:
    spaces = set(re.findall(f"([ \u00a0\u202f]){_HIGH_MARK}", text))
    return bool(spaces) and " " not in spaces


def faults(source: str, real: str, draft: str, accelerators: Accelerators) -> list[str]:
    """Name the draft's faults that the real translation does not have."""
    count, bare = accelerators.count, accelerators.removed
    kept = [piece for piece in _VERBATIM.findall(bare(source)) if piece in bare(real)]
    breaks = re.search(f" {_HIGH_MARK}", draft) is not None
    found = {
        "accelerator": count(real) == count(source) and count(draft) != count(source),
        "verbatim": not all(piece in bare(draft) for piece in kept),
        "unpaired": _is_paired(source) and _is_paired(real) and not _is_paired(draft),
        "breaking space": breaks and _never_breaks_before_marks(real),
        "final mark": any(
            source.endswith(mark) and real.endswith(mark) and not draft.endswith(mark)
            for mark in ":?"
        ),
    }
    return [name for name, is_found in found.items() if is_found]
