"""Translating the values of Java's `.properties`."""

import json
import re

from chiasm.documents.document import Document, Rewritten
from chiasm.documents.strings.text_formats import Spell, TextFormat, is_unicode
from chiasm.formats.keyed.entries import PlacedEntry
from chiasm.formats.keyed.properties import parse_properties
from chiasm.formats.messages.values import java_syntaxes


def rewrite_properties(document: Document) -> Rewritten:
    return TextFormat(parse_properties, _speller, java_syntaxes).rewrite(document)


def _speller(source: str, encoding: str) -> Spell:
    """A file in ASCII stays so, which Java 8's Latin-1 and Java 9's UTF-8 both read."""
    is_ascii = source.lstrip("\ufeff").isascii() or not is_unicode(encoding)
    special = re.compile(r"[^ -~]|\\" if is_ascii else r"[\0-\x1f\\]")

    def spell(entry: PlacedEntry, text: str) -> str:
        return re.sub(r"\A[ =:]", r"\\\g<0>", special.sub(_escape, text))

    return spell


def _escape(found: re.Match[str]) -> str:
    """Java has JSON's escapes, but for that of a backspace."""
    return "\\u0008" if found[0] == "\b" else json.dumps(found[0])[1:-1]
