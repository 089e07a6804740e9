"""The unit: one text to translate, with what its file knows of it."""

import re
from dataclasses import dataclass, field
from enum import Enum

#: The pattern of a unit that is copied, and not translated.
WHOLE = re.compile(".+", re.DOTALL)


class State(Enum):
    EMPTY = "empty"
    #: Written by chiasm, and neither changed nor approved since.
    OUR_DRAFT = "our draft"
    #: Marked as fuzzy, or as awaiting review. A person may have written it.
    UNREVIEWED = "unreviewed"
    REVIEWED = "reviewed"
    #: A person's translation of a source that has changed since.
    STALE = "stale"
    #: The file forbids changing it.
    LOCKED = "locked"


@dataclass(frozen=True, slots=True)
class Unit:
    """Both texts are free of the file's escapes. Inline markup is spelled as `segments.py` says."""

    source: str
    target: str = ""
    #: What tells it from other uses of the same source, such as PO's `msgctxt`.
    context: str = ""
    #: Which of the target language's plural forms it is, numbered as gettext does.
    plural_form: int | None = None
    #: What must come through unchanged, beside the user's own patterns.
    patterns: tuple[re.Pattern[str], ...] = ()
    state: State = State.EMPTY
    #: Unique in its file. Outside documents, it stays the same when other units come and go.
    id: str = ""
    #: Shared by the plural forms of one message, which are drafted all or not at all.
    group: str = ""
    file: str = ""
    #: From 1, or 0 where a file has no lines.
    line: int = 0
    #: The target with the escapes of its format string, if it was read from a program's messages.
    stored_target: str = field(default="", compare=False, repr=False)

    @property
    def message_id(self) -> str:
        """What the plural forms of one message share, and any other unit has to itself."""
        return self.group or self.id

    @property
    def is_verbatim(self) -> bool:
        """Whether all of it must come through unchanged, as an address or a colour must."""
        return WHOLE in self.patterns
