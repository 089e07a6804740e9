"""Filling the empty entries of a gettext PO file, and changing nothing else."""

import logging
import re

from chiasm.bilingual.po import PluralForms, PoEntry, parse_po, quoted
from chiasm.documents.document import Document, Rewritten, UnitCounts
from chiasm.documents.edits import Edit, apply_edits
from chiasm.documents.format_strings import as_brace_format, as_printf, count_arguments
from chiasm.documents.segments import TranslateOne, in_one_batch, split_outer_space
from chiasm.errors import ChiasmError

_PRINTF_FLAG = re.compile(r"(c|objc|python|php|perl|awk|javascript|java-printf|ruby|lua)-format")
_BRACE_FLAG = re.compile(r"(python-brace|csharp|java|rust|c\+\+)-format")


def fill_po(document: Document) -> Rewritten:
    """Give each empty entry a draft, and mark it fuzzy."""
    file = parse_po(document.content, document.name, document.encoding)
    has_plurals = any(entry.plural for entry in file.entries)
    forms = file.plural_forms() if has_plurals else None
    if has_plurals and forms is None:
        logging.getLogger("chiasm").warning(
            f"{file.name}: the header states no Plural-Forms, so plurals keep the forms that they "
            "have. msginit writes the line for a language."
        )
    newline = "\r\n" if "\r\n" in file.text else "\n"
    edits = in_one_batch(
        lambda one: [_fill(entry, forms, one, newline) for entry in file.entries],
        document.translate,
    )
    try:
        content = apply_edits(file.text, (edit for own in edits for edit in own)).encode(
            file.charset
        )
    except UnicodeEncodeError as error:
        raise ChiasmError(
            f"{file.name}: its charset, {file.charset}, cannot hold the translations' "
            f"{error.object[error.start]!r}. Convert the file with msgconv -t UTF-8."
        ) from None
    filled = sum(map(bool, edits))
    return Rewritten(content, UnitCounts(filled, len(edits) - filled), [file.languages])


def _source_of_form(entry: PoEntry, forms: PluralForms, form: int) -> str:
    """Choose `msgid` or `msgid_plural` as the source of one plural form.

    A form that serves 1 and also 21, as in Russian, needs a source that has the number.
    """
    if entry.plural is None:
        return entry.singular
    if forms.count == 1 or form != forms.form_of(1):
        return entry.plural
    has_number = count_arguments(entry.singular) == count_arguments(entry.plural)
    if has_number or all(forms.form_of(n) != form for n in range(2, 200)):
        return entry.singular
    return entry.plural


def _fill(
    entry: PoEntry, forms: PluralForms | None, translate: TranslateOne, newline: str
) -> list[Edit]:
    targets = entry.targets
    count = forms.count if forms and entry.plural is not None else len(targets)
    forms = forms or PluralForms(count, lambda n: int(n != 1))
    end = targets[-1].end
    edits = []
    for form in range(count):
        if form < len(targets) and targets[form].text:
            continue
        draft = _draft(_source_of_form(entry, forms, form), entry, translate)
        if not draft:
            return []
        strings = quoted(draft, newline)
        if form < len(targets):
            edits.append(Edit(targets[form].start, targets[form].end, strings))
        else:
            edits.append(Edit(end, end, f"{newline}msgstr[{form}] {strings}"))
    if not edits:
        return []
    if len(targets) > count and not any(target.text for target in targets[count:]):
        edits.append(Edit(targets[count - 1].end, end, ""))
    return edits if "fuzzy" in entry.flags else [*edits, _fuzzy_mark(entry, newline)]


def _draft(source: str, entry: PoEntry, translate: TranslateOne) -> str | None:
    before, core, after = split_outer_space(source)
    draft: str | None = before + translate(core).strip() + after if core else source
    if draft and any(map(_PRINTF_FLAG.fullmatch, entry.flags)):
        draft = as_printf(draft, source)
    if draft and any(map(_BRACE_FLAG.fullmatch, entry.flags)):
        draft = as_brace_format(draft, source)
    if draft is None:
        logging.getLogger("chiasm").warning(
            f"Left empty, because its translation has other placeholders: {core}"
        )
    return draft


def _fuzzy_mark(entry: PoEntry, newline: str) -> Edit:
    """Return the edit that adds the flag. gettext wants it before any previous msgid (`#|`)."""
    if (place := entry.flags_start) is not None:
        return Edit(place, place, " fuzzy,")
    previous = re.search(r"(?m)^#\|", entry.comments)
    place = entry.comments_start + (previous.start() if previous else len(entry.comments))
    return Edit(place, place, "#, fuzzy" + newline)
