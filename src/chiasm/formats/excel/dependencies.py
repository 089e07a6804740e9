"""The texts that a workbook needs as they are. Translated, they would break it or its sums."""

import fnmatch
import re
from collections.abc import Iterator

from lxml import etree

from chiasm.formats.excel.strings import unescaped
from chiasm.formats.excel.workbook import Workbook
from chiasm.formats.xml.parsing import Element, local_name

_FORMULAS = {"f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula"}
#: By element, the attributes that repeat a cell's text: of tables, filters and pivot tables.
_COPIES = {
    "tableColumn": ("name", "totalsRowLabel"),
    "filter": ("val",),
    "customFilter": ("val",),
    "cacheField": ("name",),
    "s": ("v",),
}
_LITERAL = re.compile(r'((?:SEARCH|FIND)\(\s*)?"([^"]*(?:""[^"]*)*)"')
_COMPARISON = re.compile(r"\A(?:<>|[<>]?=?)")


class NeededTexts:
    """Excel compares texts without regard to case, and with the wildcards `*` and `?`."""

    def __init__(self, book: Workbook) -> None:
        self._texts = set(map(_folded, _needed(book)))
        wild = (t for t in self._texts if re.search(r"[*?]", t) and any(map(str.isalpha, t)))
        patterns = (fnmatch.translate(text.replace("[", "[[]")) for text in sorted(wild))
        self._pattern = re.compile("|".join(patterns) or "(?!)")

    def __contains__(self, text: str) -> bool:
        return _folded(text) in self._texts or bool(self._pattern.match(_folded(text)))


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def _needed(book: Workbook) -> Iterator[str]:
    has_indirect = False
    for root in book.roots.values():
        for element in root.iter(*(f"{{*}}{name}" for name in (*_FORMULAS, *_COPIES))):
            if names := _COPIES.get(local_name(element)):
                yield from (unescaped(element.get(name, "")) for name in names)
            else:
                has_indirect |= "INDIRECT(" in (element.text or "")
                yield from _literals(element)
    if has_indirect:  # a cell may name the sheet or the range to look in
        named = book.main.root.iter(etree.Element)
        yield from (own.get("name", "").replace("_", gap) for own in named for gap in "_ ")


def _literals(formula: Element) -> Iterator[str]:
    is_list = any(own.get("type") == "list" for own in formula.iterancestors("{*}dataValidation"))
    is_start_or_end = any(
        own.get("type") in ("beginsWith", "endsWith") for own in formula.iterancestors("{*}cfRule")
    )
    for search, literal in _LITERAL.findall(formula.text or ""):
        text = literal.replace('""', '"')
        yield from text.split(",") if is_list else (text, _COMPARISON.sub("", text))
        if (search or is_start_or_end) and len(text) > 1:
            yield f"*{text}*"
