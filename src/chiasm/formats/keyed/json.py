"""JSON, with the conventions of ARB, Chrome's `messages.json`, FormatJS and i18next.

Comments and trailing commas are allowed. The standard parser checks the syntax and reads each
string, but gives no places, so those come from a pass over the tokens.
"""

import json
import re
from functools import cached_property

from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.formats.edits import Edit
from chiasm.formats.file import ReadOptions
from chiasm.formats.keyed.file import KeyedFile
from chiasm.formats.keyed.layout import line_finder
from chiasm.formats.keyed.nodes import MAX_DEPTH, Node, mark_plural_forms, too_deep
from chiasm.formats.keyed.tree import Tree
from chiasm.text.span import Span

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"?'
_COMMENT = re.compile(rf"({_STRING})|\A\ufeff|//[^\r\n]*|/\*.*?\*/|(/\*.*)", re.DOTALL)
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])", re.DOTALL)
_TOKEN = re.compile(rf"{_STRING}|[\[\]{{}}]|[\w.+-]+", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(strict=False, parse_int=str)
#: The field that has the text, in formats that describe each message with an object.
_MESSAGE_FIELDS = {"message", "defaultMessage"}
_OTHER_FIELDS = {"description", "placeholders"}


class JsonTree(Tree):
    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        self.root = _tree(self.text, _checked(self.text, name), name)
        _lock_metadata(self.root)
        strings = (child for child in self.root.children or () if child.text is not None)
        self.locale = next((child for child in strings if child.name == "@@locale"), None)

    def value(self, text: str, source: Self, string: Node, old: str, is_in_commas: bool) -> str:
        spelled = json.dumps(text, ensure_ascii=self._is_ascii or bool(_SURROGATE.search(text)))
        escapes_slashes = "\\/" in old.replace("\\\\", "")
        return spelled.replace("/", "\\/") if escapes_slashes else spelled

    def locale_edits(self, code: str) -> list[Edit]:
        return [Edit(*self.locale.value, json.dumps(code.replace("-", "_")))] if self.locale else []

    @cached_property
    def _is_ascii(self) -> bool:
        escapes_all = self.text.lstrip("\ufeff").isascii() and "\\u" in self.text
        return escapes_all or not self.decoded.is_unicode


class JsonFile(KeyedFile):
    tree_class = JsonTree


def _checked(text: str, name: str) -> str:
    """Refuse faulty JSON. Return the text with spaces for its comments and trailing commas."""
    bare = _LAST_COMMA.sub(_blanked, _COMMENT.sub(_blanked, text))
    try:
        _DECODER.decode(bare)
    except json.JSONDecodeError as error:
        is_space = bare.startswith("\xa0", error.pos)
        cause = "a no-break space, where only a plain one may be" if is_space else error.msg
        raise ChiasmError(
            f"{name}, line {error.lineno}: this is not valid JSON ({cause}: column "
            f"{error.colno}). Mend that line, or export the file again."
        ) from None
    except RecursionError:
        raise too_deep(name, 1) from None
    return bare


def _blanked(found: re.Match[str]) -> str:
    """Keep what a group matched, and turn anything else into spaces on the same lines."""
    return found[0] if found.lastindex else re.sub(r"[^\r\n]", " ", found[0])


def _tree(text: str, bare: str, name: str) -> Node:
    whole = parent = Node("", (0, len(text)), (0, 0), (0, len(text)), children=[], is_list=True)
    key: tuple[str, Span] | None = None
    depth = 0
    for token in _TOKEN.finditer(bare):
        spelled, (start, end) = token[0], token.span()
        if spelled in "]}":
            parent.span, parent.value = (parent.span[0], end), (parent.value[0], start)
            parent.is_blank = not parent.children and not text[slice(*parent.value)].strip()
            mark_plural_forms(parent)
            parent, depth = parent.parent or whole, depth - 1
        elif key is None and not parent.is_list:
            key = _string(spelled), (start, end)
        else:
            own, place = key or (str(len(parent.children or ())), (start, start))
            node, key = parent.add(Node(own, (place[0], end), place, (start, end))), None
            is_record_id = own == "id" and parent.parent is not whole and _is_in_list(parent)
            node.is_locked = parent.is_locked or own.startswith("@")
            if spelled in "[{":
                if (depth := depth + 1) > MAX_DEPTH:
                    raise too_deep(name, line_finder(text)(start))
                node.children, node.value, node.has_commas = [], (end, end), True
                node.is_list, parent = spelled == "[", node
            elif spelled[0] == '"':
                node.text, node.is_locked = _string(spelled), node.is_locked or is_record_id
            else:
                node.is_blank = spelled == "null"
    [top] = whole.children or []
    if top.children is None:
        return whole
    top.parent = None
    return top


def _is_in_list(node: Node) -> bool:
    return node.parent is not None and node.parent.is_list


def _string(spelled: str) -> str:
    return _DECODER.decode(spelled) if "\\" in spelled else spelled[1:-1]


def _lock_metadata(root: Node) -> None:
    """If every string belongs to an object that describes a message, protect all but its text."""
    described = [child for child in root.children or () if child.name != "@@locale"]
    fields = [{own.name for own in child.children or () if _has_text(own)} for child in described]
    if all(
        names & _MESSAGE_FIELDS and names <= _MESSAGE_FIELDS | _OTHER_FIELDS for names in fields
    ):
        for own in (own for child in described for own in child.children or ()):
            for node in (own, *own.leaves()) if own.name in _OTHER_FIELDS else ():
                node.is_locked = True


def _has_text(node: Node) -> bool:
    return any(own.text is not None for own in (node, *node.leaves()))
