"""The edits that write a PO entry's translations, its note and its fuzzy flag."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence

from chiasm.errors import ChiasmError
from chiasm.formats.draft import NOTE_START, Draft
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.po.parsing import Catalogue, PoEntry, quoted

NOTE = re.compile(rf"# {NOTE_START}confidence[^\r\n]*")
CONTENT_TYPE = re.compile(r"(?im)^Content-Type:.*")
_FUZZY = re.compile(r"[ \t]*(?<![^\s,])fuzzy[ \t]*,|,?[ \t]*(?<![^\s,])fuzzy(?![^\s,])")


def encoded_with(catalogue: Catalogue, edits: Sequence[Edit]) -> bytes:
    """Return the edited file, with its charset named in its header."""
    text = apply_edits(catalogue.text, [*_charset_declaration(catalogue), *edits])
    try:
        return text.encode(catalogue.charset)
    except UnicodeEncodeError as error:
        raise ChiasmError(
            f"{catalogue.name}: its charset, {catalogue.charset}, cannot hold "
            f"{error.object[error.start]!r}. Convert the file with msgconv -t UTF-8."
        ) from None


def _charset_declaration(catalogue: Catalogue) -> list[Edit]:
    """Return the edit that names the charset, as gettext spells it, in a header that does not."""
    if (header := catalogue.header_without_charset) is None:
        return []
    name = codecs.lookup(catalogue.charset).name.upper().removesuffix("-SIG")
    name = name.replace("ISO8859", "ISO-8859").replace("EUC_", "EUC-")
    if (place := catalogue.text.find("charset=CHARSET", header.start, header.end)) >= 0:
        return [Edit(place, place + len("charset=CHARSET"), f"charset={name}")]
    field = f"Content-Type: text/plain; charset={name}"
    fields, count = CONTENT_TYPE.subn(field, header.text)
    strings = quoted(fields if count else f"{field}\n{fields}", catalogue.newline)
    return [Edit(header.start, header.end, strings)]


def target_edits(
    entry: PoEntry, texts: Mapping[int, str], count: int, newline: str
) -> Iterator[Edit]:
    """Write some forms, and give the entry `count` of them unless more have text."""
    targets = entry.targets
    for form, text in texts.items():
        if form < len(targets) and text != targets[form].text:
            yield Edit(targets[form].start, targets[form].end, quoted(text, newline))
    for form in range(len(targets), count):
        strings = quoted(texts.get(form, ""), newline)
        yield Edit(entry.end, entry.end, f"{newline}msgstr[{form}] {strings}")
    if len(targets) > count and not any(target.text for target in targets[count:]):
        yield Edit(targets[count - 1].end, entry.end, "")


def note_edit(entry: PoEntry, draft: Draft, newline: str) -> Edit:
    """Return the edit that adds the note after any translator's comments, or renews it."""
    note, start = f"# {NOTE_START}{draft.note}", entry.comments_start
    if earlier := NOTE.search(entry.comments):
        return Edit(start + earlier.start(), start + earlier.end(), note)
    other = re.search(r"(?m)^#[.:,|]", entry.comments)
    place = start + (other.start() if other else len(entry.comments))
    return Edit(place, place, note + newline)


def fuzzy_edits(entry: PoEntry, newline: str) -> Iterator[Edit]:
    """Add the flag, if the entry lacks it. gettext wants it before any previous msgid (`#|`)."""
    if entry.is_fuzzy:
        return
    if lines := entry.flag_lines:
        place, text = lines[-1].start(1), " fuzzy,"
    else:
        previous = re.search(r"(?m)^#\|", entry.comments)
        place, text = previous.start() if previous else len(entry.comments), "#, fuzzy" + newline
    yield Edit(entry.comments_start + place, entry.comments_start + place, text)


def approval_edits(entry: PoEntry) -> Iterator[Edit]:
    """Remove our note and the fuzzy flag."""
    start = entry.comments_start
    for note in re.finditer(rf"{NOTE.pattern}\r?\n", entry.comments):
        yield Edit(start + note.start(), start + note.end(), "")
    for line in entry.flag_lines:
        others = _FUZZY.sub("", line[1])
        if others.strip():
            yield Edit(start + line.start(1), start + line.end(1), others)
        elif others != line[1]:
            yield Edit(start + line.start(1) - len("#,"), start + line.end() + 1, "")
