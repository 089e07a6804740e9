"""Filling the empty entries of a gettext PO file, and changing nothing else."""

import codecs
import logging
import re
from dataclasses import replace

from chiasm.documents.document import Document, Rewritten, UnitCounts
from chiasm.documents.draft import NOTE_START, Draft, DraftOne, combined
from chiasm.errors import ChiasmError
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.messages.format_strings import FormatSyntax
from chiasm.formats.po.parsing import PluralForms, PoEntry, PoFile, parse_po, quoted
from chiasm.formats.segments import split_outer_space
from chiasm.formats.unit import Unit

_NOTE = re.compile(rf"# {NOTE_START}confidence[^\r\n]*")
_CONTENT_TYPE = re.compile(r"(?im)^Content-Type:.*")


def fill_po(document: Document) -> Rewritten:
    """Give each empty entry a draft and a comment on it, and mark it fuzzy.

    To redraft is to take the fuzzy entries for empty too.
    """
    file = parse_po(document.content, document.name, document.encoding)
    has_plurals = any(entry.plural for entry in file.entries)
    forms = file.plural_forms() if has_plurals else None
    if has_plurals and forms is None:
        logging.getLogger("chiasm").warning(
            f"{file.name}: the header states no Plural-Forms, so plurals keep the forms that they "
            "have. msginit writes the line for a language."
        )
    newline = "\r\n" if "\r\n" in file.text else "\n"
    drafts = document.in_one_batch(
        lambda one: [_drafts(e, forms, one, document.redraft) for e in file.entries]
    )
    edits = [
        _fill(entry, forms, own, newline)
        for entry, own in zip(file.entries, drafts, strict=True)
        if own and document.threshold.admits(combined(own.values()).confidence)
    ]
    changes = [*_charset_declaration(file, newline), *(edit for own in edits for edit in own)]
    return Rewritten(
        _encoded(apply_edits(file.text, changes), file) if edits else document.content,
        UnitCounts(len(edits), len(file.entries) - len(edits)),
        [file.languages],
        outline=lambda read: _outline(read, forms),
        encoding=file.charset if edits else None,
    )


def _encoded(text: str, file: PoFile) -> bytes:
    try:
        return text.encode(file.charset)
    except UnicodeEncodeError as error:
        raise ChiasmError(
            f"{file.name}: its charset, {file.charset}, cannot hold the translations' "
            f"{error.object[error.start]!r}. Convert the file with msgconv -t UTF-8."
        ) from None


def _charset_declaration(file: PoFile, newline: str) -> list[Edit]:
    """Return the edit that names the charset, as gettext spells it, in a header that does not."""
    if (header := file.header_without_charset) is None:
        return []
    name = codecs.lookup(file.charset).name.upper().removesuffix("-SIG")
    name = name.replace("ISO8859", "ISO-8859").replace("EUC_", "EUC-")
    if (place := file.text.find("charset=CHARSET", header.start, header.end)) >= 0:
        return [Edit(place, place + len("charset=CHARSET"), f"charset={name}")]
    field = f"Content-Type: text/plain; charset={name}"
    fields, count = _CONTENT_TYPE.subn(field, header.text)
    return [
        Edit(header.start, header.end, quoted(fields if count else f"{field}\n{fields}", newline))
    ]


def _outline(document: Document, forms: PluralForms | None) -> list[object]:
    """List the header but for its charset, the obsolete entries, and what stays of the others."""
    file = parse_po(document.content, document.name, document.encoding)
    fields = [line for line in _CONTENT_TYPE.sub("", file.header).split("\n") if line]
    obsolete = re.findall(r"(?m)^#~.*", file.text)
    return [fields, obsolete, *(_entry_outline(entry, forms) for entry in file.entries)]


def _entry_outline(entry: PoEntry, forms: PluralForms | None) -> object:
    """Return an entry's sources and comments, and its translations if they are finished."""
    count = _forms_of(entry, forms).count
    targets = [target.text for target in entry.targets][:count]
    is_finished = "fuzzy" not in entry.flags and len(targets) == count and all(targets)
    comments = re.findall(r"#[^\r\n]*", _NOTE.sub("", entry.comments))
    return (
        (entry.context, entry.singular, entry.plural),
        [comment for comment in comments if not comment.startswith("#,")],
        [flag for flag in entry.flags if flag != "fuzzy"],
        targets if is_finished else None,
    )


def _forms_of(entry: PoEntry, forms: PluralForms | None) -> PluralForms:
    return forms if forms and entry.plural is not None else PluralForms.assumed(len(entry.targets))


def _drafts(
    entry: PoEntry, forms: PluralForms | None, draft_one: DraftOne, redraft: bool
) -> dict[int, Draft]:
    """Return a draft for each empty form, or for none if one of them cannot be used."""
    forms = _forms_of(entry, forms)
    filled = {form for form, target in enumerate(entry.targets) if target.text}
    if redraft and "fuzzy" in entry.flags:
        filled = set()
    empty = (form for form in range(forms.count) if form not in filled)
    drafts = {form: _draft(entry, form, forms, draft_one) for form in empty}
    return drafts if all(draft.text for draft in drafts.values()) else {}


def _draft(entry: PoEntry, form: int, forms: PluralForms, draft_one: DraftOne) -> Draft:
    source = entry.source_of(form, forms)
    before, core, after = split_outer_space(entry.read(source))
    if not core:
        return Draft(source)
    patterns = tuple(syntax.pattern(source) for syntax in entry.syntaxes)
    plural_form = None if entry.plural is None else form
    draft = draft_one(Unit(core, entry.context or "", plural_form, patterns))
    text: str | None = before + draft.text.strip() + after
    for syntax in entry.syntaxes:
        sources = [source]
        if entry.plural and forms.is_rare(form):  # it may have the number, or spell it out
            fewer = (s for s in (entry.singular, "") if syntax.may_stand_for(s, entry.plural))
            sources += [entry.plural, *fewer]
        text = text and _fitted(text, syntax, sources)
    if text is None:
        logging.getLogger("chiasm").warning(
            f"Left empty, because its translation has other placeholders: {core}"
        )
    return replace(draft, text=text or "")


def _fitted(draft: str, syntax: FormatSyntax, sources: list[str]) -> str | None:
    """Fit a draft to the first source that has the same arguments, or else to the first."""
    arguments = syntax.arguments(draft)
    alike = (source for source in sources if syntax.arguments(source) == arguments)
    return syntax.fit(draft, next(alike, sources[0]))


def _fill(
    entry: PoEntry, forms: PluralForms | None, drafts: dict[int, Draft], newline: str
) -> list[Edit]:
    targets, count = entry.targets, _forms_of(entry, forms).count
    end = targets[-1].end
    edits = [_note(entry, combined(drafts.values()), newline)]
    for form, draft in drafts.items():
        strings = quoted(draft.text, newline)
        if form < len(targets):
            edits.append(Edit(targets[form].start, targets[form].end, strings))
        else:
            edits.append(Edit(end, end, f"{newline}msgstr[{form}] {strings}"))
    if len(targets) > count and not any(target.text for target in targets[count:]):
        edits.append(Edit(targets[count - 1].end, end, ""))
    return edits if "fuzzy" in entry.flags else [*edits, _fuzzy_mark(entry, newline)]


def _note(entry: PoEntry, draft: Draft, newline: str) -> Edit:
    """Return the edit that adds the note after any translator's comments, or renews it."""
    note, start = f"# {NOTE_START}{draft.note}", entry.comments_start
    if earlier := _NOTE.search(entry.comments):
        return Edit(start + earlier.start(), start + earlier.end(), note)
    other = re.search(r"(?m)^#[.:,|]", entry.comments)
    place = start + (other.start() if other else len(entry.comments))
    return Edit(place, place, note + newline)


def _fuzzy_mark(entry: PoEntry, newline: str) -> Edit:
    """Return the edit that adds the flag. gettext wants it before any previous msgid (`#|`)."""
    if (place := entry.flags_start) is not None:
        return Edit(place, place, " fuzzy,")
    previous = re.search(r"(?m)^#\|", entry.comments)
    place = entry.comments_start + (previous.start() if previous else len(entry.comments))
    return Edit(place, place, "#, fuzzy" + newline)
