"""A text to translate, with what its file knows of it."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Query:
    text: str
    #: What tells it from other uses of the same text, such as PO's `msgctxt`.
    context: str = ""
    #: Which of the target language's plural forms is wanted, numbered as gettext does.
    plural_form: int | None = None
    #: What must come through unchanged, beside the user's own patterns.
    patterns: tuple[re.Pattern[str], ...] = ()
