"""Filling the empty, unfinished messages of Qt Linguist's `.ts`, and changing nothing else."""

from collections.abc import Iterator
from html import escape

from lxml import etree

from chiasm.documents.document import Document, Rewritten, UnitCounts
from chiasm.documents.draft import NOTE_START, Draft, DraftOne, combined
from chiasm.formats.edits import Edit
from chiasm.formats.messages.fitting import NOT_XML, draft_message
from chiasm.formats.messages.plurals import qt_form_count
from chiasm.formats.messages.values import is_language, qt_syntaxes
from chiasm.formats.qt.parsing import QtMessage, parse_ts, qt_messages, text_of
from chiasm.formats.unit import Unit
from chiasm.formats.xml.edits import XmlText, set_attributes
from chiasm.formats.xml.parsing import Element
from chiasm.text.language_codes import standard_code


def fill_qt(document: Document) -> Rewritten:
    """Give each empty message a draft and a note on it. It stays unfinished.

    Qt counts plural forms by the file's language, so a file that names none is given the model's.
    """
    root = parse_ts(document.content, document.name)
    xml, messages = XmlText(document.content, document.name, root), list(qt_messages(root))
    language = root.get("language") or standard_code(document.target_language)
    count = qt_form_count(language)
    drafts = document.in_one_batch(lambda one: [_drafts(m, count, one) for m in messages])
    filled = [
        (message, own)
        for message, own in zip(messages, drafts, strict=True)
        if own and document.threshold.admits(combined(own.values()).confidence)
    ]
    edits = [edit for message, own in filled for edit in _fill(message, own, xml)]
    if filled and language and count and not root.get("language"):
        edits.append(
            set_attributes(xml.places[root], {"language": escape(language.replace("-", "_"))})
        )
    counts = UnitCounts(len(filled), len(messages) - len(filled))
    languages = [(root.get("sourcelanguage"), root.get("language"))]
    return Rewritten(xml.encoded_with(edits), counts, languages, outline=_outline)


def _drafts(message: QtMessage, count: int | None, one: DraftOne) -> dict[int, Draft]:
    """Return a draft for each empty form, or for none if one of them cannot be used."""
    if message.state != "unfinished" or not is_language(message.text):
        return {}
    forms = range((count or len(message.targets) or 1) if message.is_plural else 1)
    written = {form for form, target in enumerate(message.targets) if target.strip()}
    drafts = {}
    for form in (form for form in forms if form not in written):
        query = Unit(message.text, message.context, form if message.is_plural else None)
        if (draft := draft_message(query, qt_syntaxes(message.is_plural), one)) is None:
            return {}
        drafts[form] = draft
    return drafts


def _fill(message: QtMessage, drafts: dict[int, Draft], xml: XmlText) -> Iterator[Edit]:
    old, source = message.element.find("translation"), next(message.element.iterchildren("source"))
    indent = xml.indent_of(source)
    if old is None:
        start = end = xml.places[list(message.element.iterchildren(etree.Element))[-1]].end
    else:
        start, _, end = xml.places[old]
    note = NOTE_START + combined(drafts.values()).note
    comment = message.element.find("translatorcomment")
    if comment is None:
        new_comment = f"<translatorcomment>{note}</translatorcomment>"
        yield Edit(start, start, indent + new_comment if old is None else new_comment + indent)
    else:
        kept = [line for line in text_of(comment).splitlines() if not line.startswith(NOTE_START)]
        place, text = xml.places[comment], _spelled("\n".join([*kept, note]), indent)
        yield Edit(place.start, place.end, f"<translatorcomment>{text}</translatorcomment>")
    content = _forms(message, drafts, xml, indent) if message.is_plural else None
    translation = f'<translation type="unfinished">{content or _spelled(drafts[0].text, indent)}'
    yield Edit(start, end, (indent if old is None else "") + translation + "</translation>")


def _forms(message: QtMessage, drafts: dict[int, Draft], xml: XmlText, indent: str) -> str:
    """Spell the plural forms. Those that have text stay, even beyond the language's count."""
    forms = {n: f"<numerusform>{_spelled(d.text, indent)}</numerusform>" for n, d in drafts.items()}
    old = [xml.places[form] for form in message.element.findall("translation/numerusform")]
    for number, target in enumerate(message.targets):
        if target.strip():
            bare = f"<numerusform>{_spelled(target, indent)}</numerusform>"
            forms[number] = xml.text[old[number].start : old[number].end] if old else bare
    deeper = indent and indent + "    "
    return "".join(deeper + forms[number] for number in sorted(forms)) + indent


def _spelled(text: str, indent: str) -> str:
    text = escape(text).replace("&#x27;", "&apos;")
    text = NOT_XML.sub(lambda found: f'<byte value="x{ord(found[0]):x}"/>', text)
    return text.replace("\n", "\r\n") if "\r\n" in indent else text


def _outline(document: Document) -> object:
    """Return every message's state, and the file without the parts that a draft is written to."""
    root = parse_ts(document.content, document.name)
    messages = list(qt_messages(root))
    for message in messages:
        if message.state == "unfinished":
            etree.strip_elements(message.element, "translation", "translatorcomment")
    root.set("language", "")
    return [message.state for message in messages], list(map(_node, root.iter()))


def _node(node: Element) -> object:
    tag = node.tag if isinstance(node.tag, str) else ""
    return tag, dict(node.items()), (node.text or "").strip(), len(node)
