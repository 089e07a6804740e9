"""Writing sentences as XLIFF 1.2 that is valid against the strict schema."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from copy import deepcopy

from lxml import etree

from chiasm.formats.draft import MACHINES, NOTE_START, Draft
from chiasm.formats.tmx.reading import PLURAL_FORM
from chiasm.formats.xliff.review.reading import texts_in
from chiasm.formats.xliff.review.sentence import (
    NO_LANGUAGE,
    OBSOLETE,
    OMISSION,
    SINGLE_SPACES,
    Header,
    Sentence,
    text_digest,
    writable,
)
from chiasm.formats.xml.inline_codes import split_at_tags
from chiasm.formats.xml.parsing import XML_SPACE, Element
from chiasm.text.markup.nesting import nested_pairs

NAMESPACE = "urn:oasis:names:tc:xliff:document:1.2"

_CODE = re.compile(r"<(?:/?g([0-9]{1,9})|x([0-9]{1,9})/)>")
#: CAT tools take 100% for a person's translation of the same source.
_BEST_MACHINE_MATCH = 99


def review_xliff(
    header: Header, sentences: Iterable[Sentence], comments: Sequence[Element] = ()
) -> bytes:
    """Return the file. `comments` are people's notes on all of it."""
    namespaces = {None: NAMESPACE}
    root = etree.Element(_name("xliff"), version="1.2", nsmap=namespaces)  # type: ignore[arg-type]
    attributes = {
        "original": writable(header.original),
        "source-language": header.languages.source or NO_LANGUAGE,
        "target-language": header.languages.target or "",
        "datatype": f"x-chiasm-{header.format_name}",
        XML_SPACE: "preserve",
    }
    file = _add(root, "file", {name: value for name, value in attributes.items() if value})
    head, body = _add(file, "header"), _add(file, "body")
    spaces = f" {SINGLE_SPACES}" * header.has_single_spaces
    _add_note(head, f"the digest of the source is {header.digest}.{spaces}")
    head.extend(map(deepcopy, comments))
    for sentence in sentences:
        if sentence.element is None:
            _add_new(body, sentence)
        else:
            _add_kept(body, sentence.element, sentence.unit.id)
    for depth, parents in enumerate(([root], [file], [head, body], body), 1):
        for parent in parents:
            _indent(parent, depth)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"


def _add_kept(body: Element, element: Element, id: str) -> None:
    body.append(copy := deepcopy(element))
    if id.startswith(OBSOLETE):
        copy.set("translate", "no")
    elif copy.get("id", "").startswith(OBSOLETE):
        copy.attrib.pop("translate", "")
    copy.set("id", id)


def _add_new(body: Element, sentence: Sentence) -> None:
    unit, draft = sentence.unit, sentence.draft
    element = _add(body, "trans-unit", {"id": unit.id, XML_SPACE: "preserve"})
    if unit.context:
        element.set("resname", writable(unit.context))
    codes = _codes(unit.source)
    _fill(_add(element, "source"), unit.source, codes)
    state = _state(draft) if draft and unit.target else {"state": "needs-translation"}
    _fill(_add(element, "target", state), unit.target, codes)
    if unit.plural_form is not None:
        group = _add(element, "context-group", {"purpose": "information"})
        _add(group, "context", {"context-type": PLURAL_FORM}).text = str(unit.plural_form)
    if draft is None:
        return
    if unit.target:
        element.set(
            "extradata", f"{float(draft.confidence)!r}{f' {OMISSION}' * draft.has_omission}"
        )
        _add_note(element, f"{draft.note} (draft {text_digest(texts_in(element)[1])})")
    else:
        _add_note(element, f"left empty. The suggestion has {draft.note}")
    most = _BEST_MACHINE_MATCH if draft.origins & MACHINES else 100
    quality = f"{min(round(100 * draft.confidence), most)}%"
    origin = f"chiasm {' '.join(sorted(draft.origins))}"
    suggestion = _add(element, "alt-trans", {"match-quality": quality, "origin": origin})
    _fill(_add(suggestion, "target"), draft.text, codes)


def _state(draft: Draft) -> dict[str, str]:
    qualifier = "mt-suggestion" if draft.origins & MACHINES else "exact-match"
    return {"state": "needs-review-translation", "state-qualifier": qualifier}


def _codes(text: str) -> set[str]:
    """Return the tags that can be elements: those with a number of their own that nest well."""
    tags = [code[0] for code in _CODE.finditer(text)]
    uses = Counter(tag.strip("</gx>") for tag in tags)
    marks = ((tag, tag.strip("</gx>"), tag[1] == "/") for tag in tags if tag[1] != "x")
    pairs = [pair for pair in nested_pairs(marks).items() if uses[pair[0].strip("<g>")] == 2]
    lone = {tag for tag in tags if tag[1] == "x" and uses[tag.strip("</x>")] == 1}
    return lone.union(*pairs)


def _fill(element: Element, text: str, allowed: Collection[str]) -> None:
    codes, parents = _codes(text).intersection(allowed), [element]
    for piece in split_at_tags(writable(text)):
        parent = parents[-1]
        if piece not in codes and len(parent):
            parent[-1].tail = (parent[-1].tail or "") + piece
        elif piece not in codes:
            parent.text = (parent.text or "") + piece
        elif piece[1] == "/":
            parents.pop()
        else:
            child = _add(parent, piece[1], {"id": piece.strip("</gx>")})
            parents += [child] if piece[1] == "g" else []


def _indent(parent: Element, depth: int) -> None:
    if len(parent):
        parent.text = "\n" + "  " * depth
        for child in parent:
            child.tail = parent.text
        parent[-1].tail = parent.text[:-2]


def _add_note(parent: Element, text: str) -> None:
    _add(parent, "note", {"from": "chiasm"}).text = NOTE_START + text


def _add(parent: Element, name: str, attributes: dict[str, str] | None = None) -> Element:
    return etree.SubElement(parent, _name(name), attributes or {})


def _name(name: str) -> str:
    return f"{{{NAMESPACE}}}{name}"
