"""Drafting one message of a program, so that it takes the arguments that its source does."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace

from chiasm.documents.draft import Draft, DraftOne
from chiasm.formats.messages.format_strings import FormatSyntax
from chiasm.formats.segments import split_outer_space
from chiasm.formats.unit import Unit

#: What XML cannot hold, or does not give back as it was written.
NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]")


def draft_message(query: Unit, syntaxes: Sequence[FormatSyntax], one: DraftOne) -> Draft | None:
    """Return a draft with the source's outer white space, or None if it cannot be used."""
    read = query.source
    for syntax in syntaxes:
        read = syntax.read(read)
    before, core, after = split_outer_space(read)
    patterns = tuple(syntax.pattern(query.source) for syntax in syntaxes)
    draft = one(replace(query, source=core, patterns=patterns))
    if draft.text.strip() in (core, ""):
        return replace(draft, text=query.source)
    text: str | None = before + draft.text.strip() + after
    for syntax in syntaxes:
        text = text and syntax.fit(text, query.source)
    if text is None:
        logging.getLogger("chiasm").warning(
            f"Left as it is, because its translation has other placeholders: {core}"
        )
        return None
    return replace(draft, text=text)
