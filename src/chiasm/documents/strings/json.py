"""Translating the values of JSON and ARB."""

import json

from chiasm.documents.document import Document, Rewritten
from chiasm.documents.strings.text_formats import Spell, TextFormat, is_unicode
from chiasm.formats.keyed.entries import PlacedEntry
from chiasm.formats.keyed.json import parse_json
from chiasm.formats.messages.values import web_syntaxes


def rewrite_json(document: Document) -> Rewritten:
    return TextFormat(parse_json, _speller, web_syntaxes, locale_separator="_").rewrite(document)


def _speller(source: str, encoding: str) -> Spell:
    is_ascii = not is_unicode(encoding) or (source.lstrip("\ufeff").isascii() and "\\u" in source)

    def spell(entry: PlacedEntry, text: str) -> str:
        spelled = json.dumps(text, ensure_ascii=is_ascii)
        escapes_slashes = "\\/" in source[slice(*entry.span)].replace("\\\\", "")
        return spelled.replace("/", "\\/") if escapes_slashes else spelled

    return spell
