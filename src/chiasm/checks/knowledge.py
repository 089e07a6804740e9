"""What the checks know beside the unit itself. Every part may be missing."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from chiasm.checks.comparison import Comparer
from chiasm.formats.unit import Unit
from chiasm.text.glossary import Term


@dataclass(frozen=True)
class Knowledge:
    source_language: str | None = None
    target_language: str | None = None
    #: What must come through unchanged, beside a unit's own patterns.
    patterns: tuple[re.Pattern[str], ...] = ()
    #: The characters that mark an accelerator. If None, they are inferred from a file's sources.
    accelerator_marks: str | None = None
    #: Returns the glossary's terms that a unit's source has and its target lacks.
    missing_terms: Callable[[Unit], Sequence[Term]] | None = None
    #: Compares a target's words with its source's, by a model's word links.
    comparer: Comparer | None = None
