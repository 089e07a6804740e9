"""TMX 1.1 to 1.4."""

import re
from collections.abc import Iterator
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.variants import Variant, VariantSet
from chiasm.formats.xml.inline_codes import InlineCodes
from chiasm.formats.xml.parsing import XML_LANG, Element, line_of, open_xml
from chiasm.text.language_codes import codes_agree, standard_code

#: The types of the properties that chiasm writes.
CONTEXT, PLURAL_FORM, CONTROL_PICTURES = "x-context", "x-plural-form", "x-control-pictures"
#: XML cannot hold these control characters. A unit with `CONTROL_PICTURES` has ␛ and the like.
PICTURES = {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n\r"}
_CONTROLS = {picture: code for code, picture in PICTURES.items()}


def read_tmx(path: Path) -> Iterator[VariantSet]:
    root = open_xml(path, "tmx")
    header = root.find("{*}header")
    source = standard_code(None if header is None else header.get("srclang"))
    for unit in root.iter("{*}tu"):
        segments = sorted(
            _segments(unit, path), key=lambda s: (s[0] != source, not codes_agree(s[0], source))
        )
        codes = InlineCodes(segments[0][1]) if segments else None
        properties = {p.get("type", "").lower(): p.text or "" for p in unit.iter("{*}prop")}
        controls = _CONTROLS if CONTROL_PICTURES in properties else {}
        variants = (
            Variant(language, codes.read(seg).translate(controls))
            for language, seg in segments
            if codes
        )
        form = properties.get(PLURAL_FORM, "").strip()
        yield VariantSet(
            line_of(unit),
            tuple(variants),
            context=_context(properties).translate(controls),
            plural_form=int(form) if form.isdecimal() and len(form) < 4 else None,
            date=_date(unit),
        )


def _date(unit: Element) -> str:
    """Return the latest date of a unit or its variants. Tools write `20250131T120000Z`, or ISO."""
    elements = unit, *unit.iterchildren("{*}tuv")
    dates = (own.get(name, "") for own in elements for name in ("changedate", "creationdate"))
    return max(re.sub("[^0-9]", "", date) for date in dates)


def _context(properties: dict[str, str]) -> str:
    """Return the `x-context` property, or the place of one of OmegaT's alternative translations.

    OmegaT marks those by a `file` property, and narrows it with an `id` or a `path`.
    """
    names = [CONTEXT, "path", "id", "file"] if "file" in properties else [CONTEXT]
    return next(filter(None, map(properties.get, names)), "")


def _segments(unit: Element, path: Path) -> Iterator[tuple[str, Element]]:
    for variant in unit.iterchildren("{*}tuv"):
        language = standard_code(variant.get(XML_LANG) or variant.get("lang"))
        if language is None:
            raise ChiasmError(
                f"{path}, line {line_of(variant)}: this <tuv> names no language. "
                'Give it one, as in xml:lang="de".'
            )
        if (segment := variant.find("{*}seg")) is not None:
            yield language, segment
