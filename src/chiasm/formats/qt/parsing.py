"""Qt Linguist's `.ts`, in which each message has its source and its translation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from chiasm.errors import ChiasmError
from chiasm.formats.xml.parsing import Element, line_of, local_name, parse_xml


@dataclass(frozen=True, kw_only=True)
class QtMessage:
    #: Its id, or else its context's name, its source and any disambiguating comment.
    name: str
    #: The context's name, with any disambiguating comment after a dot.
    context: str
    #: The source.
    text: str
    line: int
    element: Element
    is_plural: bool
    #: One for each plural form, in Qt's order. Of variants in length, this has the first.
    targets: list[str]
    #: `finished`, `unfinished`, `obsolete` or `vanished`.
    state: str

    @property
    def is_obsolete(self) -> bool:
        return self.state in ("obsolete", "vanished")

    def target_of(self, form: int) -> str:
        """Return a form's text, which is empty if it is missing or only white space."""
        return self.targets[form] if form < len(self.targets) and self.targets[form].strip() else ""


def parse_ts(content: bytes, name: str) -> Element:
    if not content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        raise ChiasmError(
            f"{name}, line 1: this is not a file of Qt Linguist. TypeScript and video, which also "
            "end in .ts, are not translated. Move a program's strings to JSON, and translate that."
        )
    return parse_xml(content, name, "TS")


def qt_messages(root: Element) -> Iterator[QtMessage]:
    for context in root, *root.iterchildren("context"):
        name = text_of(context.find("name"))
        for message in context.iterchildren("message"):
            yield _message(message, name)


def _message(message: Element, context: str) -> QtMessage:
    parts = {child.tag: child for child in reversed(message)}
    translation, comment = parts.get("translation"), text_of(parts.get("comment"))
    state = "unfinished" if translation is None else translation.get("type", "finished")
    source = text_of(parts.get("source"))
    return QtMessage(
        name=message.get("id") or f"{context}|{source}" + (comment and f"|{comment}"),
        context=f"{context}.{comment}" if comment else context,
        text=source,
        line=line_of(message),
        element=message,
        is_plural=message.get("numerus") == "yes",
        targets=[text_of(holder) for holder in holders_of(translation)],
        state=state,
    )


def holders_of(translation: Element | None) -> list[Element]:
    """Return the element that holds each form's text. Of variants in length, that is the first."""
    if translation is None or not len(translation):
        return [] if translation is None else [translation]
    forms = translation.findall("numerusform") or [translation]
    return [next(form.iterchildren("lengthvariant"), form) for form in forms]


def text_of(element: Element | None) -> str:
    """Return an element's text, in which `<byte value="x1b"/>` is a control character."""
    if element is None:
        return ""
    if not len(element):
        return element.text or ""
    return (element.text or "") + "".join(_byte(child) + (child.tail or "") for child in element)


def _byte(element: Element) -> str:
    value = element.get("value", "") if local_name(element) == "byte" else ""
    found = re.fullmatch(r"x([0-9A-Fa-f]{1,4})|([0-9]{1,5})", value)
    return chr(int(found[1], 16) if found[1] else int(found[2])) if found else ""
