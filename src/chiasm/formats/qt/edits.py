"""The edits that write a Qt message's translation, and our note in its translator's comment."""

from collections.abc import Iterator, Mapping
from html import escape

from lxml import etree

from chiasm.formats.draft import NOTE_START, Draft
from chiasm.formats.edits import Edit
from chiasm.formats.messages.fitting import NOT_XML
from chiasm.formats.qt.parsing import QtMessage, holders_of, text_of
from chiasm.formats.xml.edits import XmlText, with_attributes, with_content, without_attributes
from chiasm.formats.xml.parsing import Element


def comment_lines(message: Element) -> list[str]:
    """Return what a translator has written in a message's comment."""
    lines = text_of(message.find("translatorcomment")).splitlines()
    return [line for line in lines if not line.startswith(NOTE_START)]


def note_edits(message: QtMessage, draft: Draft | None, xml: XmlText) -> Iterator[Edit]:
    """Write the note on a draft, or remove ours. These edits go before the translation's."""
    note = [NOTE_START + draft.note] if draft else []
    return comment_edits(message.element, comment_lines(message.element) + note, xml)


def comment_edits(message: Element, lines: list[str], xml: XmlText) -> Iterator[Edit]:
    comment, indent = message.find("translatorcomment"), _indent(message, xml)
    if text_of(comment).splitlines() == lines:
        return
    text = _spelled("\n".join(lines), indent)
    new = f"<translatorcomment>{text}</translatorcomment>"
    if comment is not None:
        yield xml.replacement(comment, new) if lines else xml.removal(comment)
    elif (translation := message.find("translation")) is not None:
        yield Edit(xml.places[translation].start, xml.places[translation].start, new + indent)
    else:
        yield _appended(message, new, xml)


def translation_edits(
    message: QtMessage, texts: Mapping[int, str], count: int, is_finished: bool, xml: XmlText
) -> Iterator[Edit]:
    """Write the forms that change, of `count` in all, and say whether the message is finished."""
    old, indent = message.element.find("translation"), _indent(message.element, xml)
    tag = "<translation>" if old is None else xml.places[old].start_tag
    if not is_finished and (old is None or message.state != "unfinished"):
        tag = with_attributes(tag, {"type": "unfinished"})
    elif is_finished and message.state == "unfinished":
        tag = without_attributes(tag, ["type"])
    holders = holders_of(old)
    if old is not None and all(
        message.target_of(form) and holders[form] is not old for form in texts
    ):
        yield xml.retagged(old, tag)  # so that other variants in length stay
        for form, text in texts.items():
            start_tag = xml.places[holders[form]].start_tag
            yield xml.replacement(holders[form], with_content(start_tag, _spelled(text, indent)))
        return
    content = (
        _forms(message, texts, count, xml) if message.is_plural else _spelled(texts[0], indent)
    )
    new = with_content(without_attributes(tag, ["variants"]), content)
    yield _appended(message.element, new, xml) if old is None else xml.replacement(old, new)


def _forms(message: QtMessage, texts: Mapping[int, str], count: int, xml: XmlText) -> str:
    """Spell the plural forms. Those that have text stay, even beyond the language's count."""
    indent, old = _indent(message.element, xml), message.element.findall("translation/numerusform")
    forms = []
    for form in range(count):
        if old and form not in texts and message.target_of(form):
            forms.append(xml.spelling_of(old[form]))
        else:
            text = _spelled(texts.get(form, message.target_of(form)), indent)
            forms.append(f"<numerusform>{text}</numerusform>")
    return "".join((indent and indent + "    ") + form for form in forms) + indent


def _indent(message: Element, xml: XmlText) -> str:
    return xml.indent_of(next(message.iterchildren("source"), message))


def _appended(message: Element, text: str, xml: XmlText) -> Edit:
    end = xml.places[list(message.iterchildren(etree.Element))[-1]].end
    return Edit(end, end, _indent(message, xml) + text)


def _spelled(text: str, indent: str) -> str:
    text = escape(text).replace("&#x27;", "&apos;")
    text = NOT_XML.sub(lambda found: f'<byte value="x{ord(found[0]):x}"/>', text)
    return text.replace("\n", "\r\n") if "\r\n" in indent else text
