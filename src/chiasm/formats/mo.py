"""Reading gettext's compiled catalogues as memories.

After a magic number and a revision, a file has a count and two tables of (length, offset): one of
sources, and one of translations. Messages with a macro such as `<PRIu64>` are in further tables,
which are not read.
"""

import struct
from collections.abc import Iterator

from chiasm.errors import ChiasmError
from chiasm.formats.po.parsing import MANY, ONE, Catalogue, PluralForms, charset_in
from chiasm.formats.unit import State, Unit
from chiasm.formats.variants import MemoryFile
from chiasm.text.language_codes import standard_code

_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}
_NEWEST_REVISION = 1


def read_mo(content: bytes, name: str, encoding: str) -> MemoryFile:
    """`encoding` applies if the header names no charset. A unit's line is its message's number."""
    messages = _messages(content, name)
    header = messages.pop(b"", b"")
    charset = charset_in(header.replace(b"\n", b"\\n"), name) or encoding
    catalogue = Catalogue(name, "", charset, header.decode(charset, "replace"), [], None, 0)
    units: list[Unit] = []
    for number, (key, value) in enumerate(messages.items(), 1):
        try:
            texts = key.decode(charset), value.decode(charset)
        except UnicodeError:
            raise _damaged(name, f"message {number} is not in {charset}") from None
        context, _, sources = texts[0].rpartition("\x04")
        units += (
            Unit(source, target, context, form, state=State.REVIEWED, file=name, line=number)
            for source, target, form in _forms(sources, texts[1], catalogue.stated_forms)
        )
    source_language, target_language = map(standard_code, catalogue.languages)
    return MemoryFile(name, units, (source_language, target_language))


def _forms(
    sources: str, targets: str, rule: PluralForms | None
) -> Iterator[tuple[str, str, int | None]]:
    """Pair each form with a source. The form for 5 is last, and answers if none is asked for."""
    singular, is_plural, plural = sources.partition("\0")
    if not is_plural:
        yield singular, targets, None
        return
    forms = targets.split("\0")
    rule = rule or PluralForms.assumed(len(forms))
    for form, target in sorted(enumerate(forms), key=lambda own: own[0] == rule.form_of(MANY)):
        if form == rule.form_of(ONE):
            yield singular, target, form
        if form != rule.form_of(ONE) or not rule.is_rare(form):
            yield plural, target, form


def _messages(content: bytes, name: str) -> dict[bytes, bytes]:
    if (order := _BYTE_ORDERS.get(content[:4])) is None:
        raise _damaged(name, "it does not start as a .mo file does")
    try:
        revision, count, *tables = struct.unpack_from(f"{order}4I", content, 4)
        sources, targets = (struct.unpack_from(f"{order}{2 * count}I", content, t) for t in tables)
    except struct.error:
        raise _damaged(name, "it is cut short") from None
    if revision >> 16 > _NEWEST_REVISION:
        raise _damaged(name, f"its revision, {revision >> 16}, is unknown")

    def strings(table: tuple[int, ...]) -> Iterator[bytes]:
        if sum(table[::2]) > len(content):
            raise _damaged(name, "its strings are longer than the file")
        for length, start in zip(table[::2], table[1::2], strict=True):
            if content[start + length : start + length + 1] != b"\0":
                raise _damaged(name, "a string is cut short")
            yield content[start : start + length]

    return dict(zip(strings(sources), strings(targets), strict=True))


def _damaged(name: str, cause: str) -> ChiasmError:
    return ChiasmError(
        f"{name}: this compiled catalogue cannot be read, as {cause}. Give the .po file that it "
        "was made from, or compile that again with msgfmt."
    )
