"""Reading a run's formatting, and giving it another proofing language."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from langcodes import Language
from lxml import etree

from chiasm.formats.office.pieces import Look
from chiasm.formats.xml.edits import XmlText, with_attributes
from chiasm.formats.xml.parsing import Element, local_name
from chiasm.text.language_codes import parse_code

#: Elements of Word, and attributes of either, that change nothing that a reader sees.
_INVISIBLE = {"lang", "altLang", "noProof", "dirty", "err", "smtClean", "smtId", "hint"}
_MEANINGFUL = {"vertAlign", "baseline", "hlinkClick", "hlinkMouseOver"}
#: What Word's schema puts after `w:lang`.
_AFTER_LANGUAGE = {"eastAsianLayout", "specVanish", "oMath", "rPrChange"}
_WORD_ATTRIBUTES = {
    **dict.fromkeys(("Hans", "Hant", "Jpan", "Kore"), "eastAsia"),
    **dict.fromkeys(("Arab", "Hebr", "Thaa", "Thai", "Deva"), "bidi"),
}


class Proofing(NamedTuple):
    #: With a region, since Office's dictionaries are by region.
    code: str
    #: Of `w:lang`, which has one for each family of scripts.
    attribute: str


def proofing_for(language: str | None) -> Proofing | None:
    """Return None unless the language has a two-letter code: a side may be called `tgt`."""
    code = parse_code(language or "")
    try:
        named = Language.get(str(code), normalize=False)
    except ValueError:
        return None
    if len(code.language) != 2 or not named.is_valid():
        return None
    full = named.maximize()
    tag = Language.make(code.language, script=named.script, territory=full.territory).to_tag()
    return Proofing(tag, _WORD_ATTRIBUTES.get(full.script or "", "val"))


def is_word(element: Element) -> bool:
    """Tell WordprocessingML from DrawingML, whose paragraphs and runs have the same names."""
    return "/wordprocessingml/" in element.tag


def look_of(run: Element, xml: XmlText, proofing: Proofing | None) -> Look:
    prefix = f"{run.prefix}:" if run.prefix else ""
    properties = run.find("{*}rPr")
    own = source_of(properties, xml)
    if proofing is None or (is_word(run) and not prefix):  # Word's attributes need a prefix
        translated = own
    elif is_word(run):
        translated = _with_word_language(properties, xml, prefix, proofing)
    else:
        tag = f"<{prefix}rPr/>" if properties is None else xml.places[properties].start_tag
        translated = with_attributes(tag, {"lang": proofing.code}) + own[len(tag) :]
    visible = dict(_visible(properties)) if properties is not None else {}
    run_tag = xml.places[run].start_tag
    text_tag = _text_tag(run, prefix)
    return Look(
        frozenset(visible.items()),
        start=run_tag + own + text_tag,
        end=f"</{prefix}t></{prefix}r>",
        translated_start=run_tag + translated + text_tag,
        has_meaning=not _MEANINGFUL.isdisjoint(visible),
    )


def bare_look(run: Element) -> Look:
    """Return the look of text that is written inside this run, and so brings none of its own."""
    prefix = f"{run.prefix}:" if run.prefix else ""
    start = _text_tag(run, prefix)
    return Look(frozenset(), start, f"</{prefix}t>", translated_start=start, has_meaning=False)


def _text_tag(run: Element, prefix: str) -> str:
    return f'<{prefix}t xml:space="preserve">' if is_word(run) else f"<{prefix}t>"


def source_of(element: Element | None, xml: XmlText) -> str:
    return "" if element is None else xml.text[xml.places[element].start : xml.places[element].end]


def _visible(element: Element) -> Iterator[tuple[str, Hashable]]:
    for qualified, value in element.items():
        name = str(qualified).rpartition("}")[2]
        is_revision_id = name == "id" and local_name(element) == "rPrChange"
        if name not in _INVISIBLE and not is_revision_id and (name, value) != ("baseline", "0"):
            yield name, value
    for child in element.iterchildren(etree.Element):
        name, inner = local_name(child), frozenset(_visible(child))
        if name not in _INVISIBLE and (inner or name != "rFonts"):
            yield name, inner


def _with_word_language(
    properties: Element | None, xml: XmlText, prefix: str, proofing: Proofing
) -> str:
    language, before = f"<{prefix}lang/>", list[str]()
    after: list[str] = []
    for child in () if properties is None else properties.iterchildren(etree.Element):
        if local_name(child) == "lang":
            language = _as_empty(xml.places[child].start_tag)
        else:
            is_later = local_name(child) in _AFTER_LANGUAGE or not is_word(child)
            (after if after or is_later else before).append(source_of(child, xml))
    language = with_attributes(language, {prefix + proofing.attribute: proofing.code})
    start = f"<{prefix}rPr>" if properties is None else xml.places[properties].start_tag
    return "".join([_as_empty(start)[:-2], ">", *before, language, *after, f"</{prefix}rPr>"])


def _as_empty(tag: str) -> str:
    return tag.removesuffix(">").removesuffix("/") + "/>"
