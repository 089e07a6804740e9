"""Translating the strings of YAML. Each keeps its style if it can, or else gets double quotes."""

import json
import re

from chiasm.documents.document import Document, Rewritten
from chiasm.documents.strings.text_formats import Spell, TextFormat
from chiasm.formats.keyed.entries import PlacedEntry
from chiasm.formats.keyed.yaml import UNPRINTABLE, is_string, parse_yaml, without_root_locale
from chiasm.formats.messages.values import web_syntaxes

_NEEDS_ESCAPE = re.compile(rf"{UNPRINTABLE.pattern}|[\r\x85\u2028\u2029\ufeff]")
_NOT_PLAIN = re.compile(r"""\A[-?:,\[\]{}#&*!|>'"%@`\s]|\A\.\.\.|:\s|\s#|[:\s]\Z|[\t\n]""")
_NOT_PLAIN_IN_FLOW = re.compile(r"[,\[\]{}:?]")
_BLOCK = re.compile(r"[|>][-+\d]*(?P<comment>[^\r\n]*)(?P<newline>\r\n?|\n)[ \t\r\n]*")
#: In a folded scalar, the first line break between two lines that are not indented is not read.
_FOLD = re.compile(r"(?m)^[^ \t\n].*\n(?=\n*[^ \t\n])")


def rewrite_yaml(document: Document) -> Rewritten:
    return TextFormat(parse_yaml, _speller, web_syntaxes, without_root_locale).rewrite(document)


def _speller(source: str, encoding: str) -> Spell:
    def spell(entry: PlacedEntry, text: str) -> str:
        old = source[slice(*entry.span)]
        if block := _BLOCK.match(old):
            return _block(block, text)
        if _NEEDS_ESCAPE.search(text) or "\n" in text or old.startswith('"'):
            return _double_quoted(text)
        if old.startswith("'"):
            return "'" + text.replace("'", "''") + "'"
        is_special = _NOT_PLAIN.search(text) or (
            entry.is_in_flow and _NOT_PLAIN_IN_FLOW.search(text)
        )
        return text if is_string(text) and not is_special else _double_quoted(text)

    return spell


def _double_quoted(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def _block(head: re.Match[str], text: str) -> str:
    """Spell a literal or folded scalar. The white space at its ends is the source's, and stays."""
    if _NEEDS_ESCAPE.search(text):
        return _double_quoted(text) + head["comment"]
    own_indent = re.split("\n", text[: len(text) - len(text.lstrip(" \t\n"))])[-1]
    indent = re.split("[\r\n]", head[0])[-1].removesuffix(own_indent)
    if head[0].startswith(">"):
        text = _FOLD.sub("\\g<0>\n", text)
    first, *rest = text.strip(" \t\n").split("\n")
    return head["newline"].join([head[0] + first, *(line and indent + line for line in rest)])
