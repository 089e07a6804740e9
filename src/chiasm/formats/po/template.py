"""A catalogue as the start of a translation, much as `msginit` makes one."""

import re
from collections.abc import Iterator

from babel import UnknownLocaleError
from babel.messages.plurals import get_plural

from chiasm.formats.edits import Edit
from chiasm.formats.po.edits import approval_edits, target_edits
from chiasm.formats.po.parsing import Catalogue, entries_of, quoted
from chiasm.text.language_codes import base_language


def template_edits(catalogue: Catalogue, language: str | None) -> Iterator[Edit]:
    """Yield the edits that empty every entry, and that put the language into the header."""
    newline, fields = catalogue.newline, _fields_for(catalogue.header, language)
    entries = entries_of(catalogue.text, catalogue.name, catalogue.charset)
    if header := next((entry for entry in entries if entry.is_header), None):
        yield from approval_edits(header)
        yield Edit(header.targets[0].start, header.targets[0].end, quoted(fields, newline))
    else:
        start = int(catalogue.text.startswith("\ufeff"))
        yield Edit(start, start, f'msgid ""{newline}msgstr {quoted(fields, newline)}{2 * newline}')
    for entry in catalogue.entries:
        if any(own.text for own in entry.targets):
            empty = dict.fromkeys(range(len(entry.targets)), "")
            yield from approval_edits(entry)
            yield from target_edits(entry, empty, len(empty), newline)


def _fields_for(header: str, language: str | None) -> str:
    """A draft may hold any character, so the charset is UTF-8."""
    fields = {"Content-Type": "text/plain; charset=UTF-8"}
    if language:
        fields["Language"] = language.replace("-", "_")
        for code in fields["Language"], base_language(language):
            try:
                fields.setdefault("Plural-Forms", get_plural(code).plural_forms)
            except (UnknownLocaleError, ValueError):
                continue
    kept = [line for line in header.splitlines() if line.partition(":")[0] not in fields]
    lines = [*kept, *(f"{name}: {value}" for name, value in fields.items())]
    return "".join(f"{line}\n" for line in lines if not re.match("Plural-Forms.*INTEGER", line))
