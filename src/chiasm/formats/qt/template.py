"""A `.ts` file as the start of a translation into another language."""

from collections.abc import Iterator
from html import escape

from chiasm.formats.edits import Edit
from chiasm.formats.messages.plurals import qt_form_count
from chiasm.formats.qt.parsing import qt_messages
from chiasm.formats.xml.edits import XmlText, set_attributes, without_attributes
from chiasm.formats.xml.parsing import Element


def template_edits(root: Element, language: str | None, xml: XmlText) -> Iterator[Edit]:
    """Yield the edits that name the language, empty each message, and drop the obsolete ones."""
    if language:
        yield set_attributes(xml.places[root], {"language": escape(language.replace("-", "_"))})
    else:
        yield xml.retagged(root, without_attributes(xml.places[root].start_tag, ["language"]))
    for message in qt_messages(root):
        old = message.element.find("translation")
        count = qt_form_count(language) or len(message.targets) if message.is_plural else 0
        is_ready = message.state == "unfinished" and not any(message.targets)
        if message.is_obsolete:
            yield xml.removal(message.element)
        elif old is not None and not (is_ready and len(old) == count):
            indent = xml.indent_of(old)
            forms = f"{indent and indent + '    '}<numerusform></numerusform>" * count
            content = forms and forms + indent
            yield xml.replacement(old, f'<translation type="unfinished">{content}</translation>')
