"""Gettext's PO files as a memory."""

import gettext
import re
from collections.abc import Iterator
from pathlib import Path

import polib

from chiasm.bilingual.language_pair import standard_code
from chiasm.bilingual.units import Unit, Variant
from chiasm.errors import ChiasmError
from chiasm.text.reading import read_lines

#: Counts whose forms translate `msgid` and `msgid_plural`. Five is past any dual or paucal.
_ONE, _MANY = 1, 5
#: Polib takes the last character of a string for its closing quotation mark, unseen.
_OPEN_STRING = re.compile(r'\s*(?:msg\S+\s+)?"(?:[^"\\]|\\.)*\\?')


class _Text(str):
    """Polib would also end a line at U+2028, U+0085 or a form feed inside a string."""

    def splitlines(self, keepends: object = False) -> list[str]:
        return self.split("\n")


def read_po(path: Path, encoding: str) -> Iterator[Unit]:
    catalogue = _parse(path, encoding)
    header = catalogue.metadata
    source, target = (standard_code(header.get(key)) for key in ("X-Source-Language", "Language"))
    singular, plural = _plural_forms(header.get("Plural-Forms", ""))
    for entry in catalogue:
        if entry.obsolete or not entry.msgid:
            continue
        pairs = [(entry.msgid, entry.msgstr)]
        if entry.msgid_plural:
            forms = entry.msgstr_plural
            pairs = [(entry.msgid, forms.get(singular, ""))]
            pairs += [(entry.msgid_plural, forms.get(plural if len(forms) > 1 else 0, ""))]
        for original, translation in pairs:
            variants = Variant(source, original), Variant(target, translation)
            yield Unit(entry.linenum or 1, variants, entry.fuzzy)


def _parse(path: Path, encoding: str) -> polib.POFile:
    lines = read_lines(path, encoding)
    for number, line in enumerate(lines, 1):
        if _OPEN_STRING.fullmatch(line):
            raise _malformed(path, number, "a string is not closed")
    try:
        return polib.pofile(_Text("\n".join([*lines, ""])), encoding="utf-8")
    except OSError as error:
        place = re.search(r"\(line (\d+)\)(?:: (.*))?", str(error))
        number, cause = (int(place[1]), place[2]) if place else (1, None)
        raise _malformed(path, number, cause or "a syntax error") from None


def _malformed(path: Path, line: int, cause: str) -> ChiasmError:
    return ChiasmError(
        f"{path}, line {line}: this is not a valid PO file ({cause}). "
        "Mend that line; `msgfmt -c` checks the rest."
    )


def _plural_forms(header: str) -> tuple[int, int]:
    """Which `msgstr[n]` is the singular and which the plural. Gettext's default is 0 and 1."""
    try:
        form = gettext.c2py(header.partition("plural=")[2].partition(";")[0])
        return form(_ONE), form(_MANY)
    except (ValueError, SyntaxError, ZeroDivisionError):
        return 0, 1
