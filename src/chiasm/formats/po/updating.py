"""Bringing a PO file up to date with its template, in the file's own layout."""

import re
from collections.abc import Container, Iterator
from contextlib import suppress

from chiasm.errors import ChiasmError
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.po.edits import NOTE, fuzzy_edits, target_edits
from chiasm.formats.po.parsing import Catalogue, PoEntry, entries_of, quoted

_Key = tuple[str | None, str]

_TRANSLATORS_COMMENT = re.compile(r"(?m)^[ \t]*#(?![.:,|~])[ \t]*\S[^\r\n]*")
_BYTE_ESCAPE = re.compile(r"\\[0-7x]")


def updating_edits(target: Catalogue, source: Catalogue, drafted: Container[int]) -> Iterator[Edit]:
    """Yield the edits. `drafted` has the `end` of each entry that holds only our drafts."""
    present = {entry.key: entry for entry in reversed(target.entries)}
    wanted = {entry.key: entry for entry in reversed(source.entries)}
    obsolete = _obsolete(target) if wanted.keys() - present.keys() else {}
    gap, place = 2 * target.newline, target.header_end
    for new in (entry for entry in source.entries if wanted[entry.key] is entry):
        if old := present.get(new.key):
            if old.plural != new.plural and (old.end in drafted or _is_empty(old)):
                text = _in_place_of(old, _adapted(new, source, target), target)
                yield Edit(old.end - len(_spelled(old, target)), old.end, text)
            place = old.end
            continue
        text = _adapted(new, source, target)
        if twin := obsolete.get(new.key):  # gettext refuses a message that is also obsolete
            yield _removal(twin, target)
            revived = _revived(twin, target)
            text = _in_place_of(twin, text, target) if _is_empty(twin) else revived
        start = place or int(target.text.startswith("\ufeff"))
        yield Edit(start, start, gap + text if place else text + gap)
    for old in target.entries:
        if old.key not in wanted and old.end in drafted and not _comments_of(old):
            yield _removal(old, target)


def _is_empty(entry: PoEntry) -> bool:
    return not any(target.text for target in entry.targets)


def _comments_of(entry: PoEntry) -> list[str]:
    return _TRANSLATORS_COMMENT.findall(NOTE.sub("", entry.comments.replace("\ufeff", "")))


def _in_place_of(old: PoEntry, text: str, target: Catalogue) -> str:
    """Put a translator's comments on an old entry before the text of its successor."""
    lines = set(text.split(target.newline))
    return target.newline.join([*(c for c in _comments_of(old) if c not in lines), text])


def _spelled(entry: PoEntry, catalogue: Catalogue) -> str:
    return catalogue.text[entry.comments_start : entry.end].lstrip("\ufeff \t\r\n")


def _removal(entry: PoEntry, catalogue: Catalogue) -> Edit:
    start = entry.comments_start or int(catalogue.text.startswith("\ufeff"))
    has_cut_line_end = start and catalogue.text[start - 1 : start + 1] == "\r\n"
    return Edit(start - bool(has_cut_line_end), entry.end, "")


def _adapted(entry: PoEntry, source: Catalogue, target: Catalogue) -> str:
    """Spell a source's entry with the target's line ends, charset and plural forms."""
    newline = target.newline
    text = _spelled(entry, source).replace("\r\n", "\n").replace("\n", newline)
    if _BYTE_ESCAPE.search(text):  # these are bytes in the source's charset
        strings = {"msgctxt": entry.context, "msgid": entry.singular, "msgid_plural": entry.plural}
        for form, own in enumerate(entry.targets):
            strings["msgstr" if entry.plural is None else f"msgstr[{form}]"] = own.text
        [copy] = entries_of(text, target.name, target.charset)
        lines = (f"{k} {quoted(v, newline)}" for k, v in strings.items() if v is not None)
        text = copy.comments + newline.join(lines)
    if entry.plural is None:
        return text
    ours, theirs = (own.stated_forms and own.stated_forms.by_number for own in (target, source))
    return _with_target_forms(text, target, is_doubtful=ours != theirs)


def _with_target_forms(text: str, target: Catalogue, is_doubtful: bool) -> str:
    """Give an entry as many forms as the target has, and mark it fuzzy if they may not fit."""
    [entry] = entries_of(text, target.name, target.charset)
    count = target.forms_of(entry).count
    edits = list(target_edits(entry, {}, count, target.newline))
    if not _is_empty(entry) and (is_doubtful or count != len(entry.targets)):
        edits += fuzzy_edits(entry, target.newline)
    return apply_edits(text, edits)


def _obsolete(catalogue: Catalogue) -> dict[_Key, PoEntry]:
    """Parse the obsolete entries at their own places, by blanking each `#~`."""
    blanked = re.sub(r"(?m)^#~(\|?)", lambda m: " #|" if m[1] else "  ", catalogue.text)
    active, found = {entry.end for entry in catalogue.entries}, {}
    with suppress(ChiasmError):  # gettext would refuse the file as it is
        for entry in entries_of(blanked, catalogue.name, catalogue.charset):
            if entry.end not in active and not entry.is_header:
                found[entry.key] = entry
    return found


def _revived(twin: PoEntry, target: Catalogue) -> str:
    """Return an obsolete entry as a live one. It is fuzzy if msgfmt might refuse it."""
    text = re.sub(r"(?m)^#~(?:(\|)| ?)", lambda m: "#|" if m[1] else "", _spelled(twin, target))
    forms = target.forms_of(twin)
    fits = (twin.plural is None or target.stated_forms) and all(
        own.text and twin.fitted(twin.read(own.text), form, forms) == own.text
        for form, own in enumerate(twin.targets)
    )
    return _with_target_forms(text, target, is_doubtful=not fits)
