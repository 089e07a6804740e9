"""YAML. A string keeps its style if it can, or else gets double quotes.

A file's only root key is taken for a locale if it is English, or is in the name of the file or its
folder.
"""

import json
import re
from collections.abc import Sequence
from pathlib import PurePath

from typing_extensions import Self

from chiasm.formats.edits import Edit
from chiasm.formats.file import ReadOptions
from chiasm.formats.keyed.file import KeyedFile
from chiasm.formats.keyed.nodes import Node
from chiasm.formats.keyed.tree import Tree
from chiasm.formats.keyed.yaml_parsing import UNPRINTABLE, is_string, parse_yaml
from chiasm.formats.messages.plurals import plural_rule
from chiasm.text.language_codes import base_language

_LOCALE = re.compile(r"([a-z]{2,3})(?:[-_][A-Za-z0-9]{2,4}){0,2}")
_NEEDS_ESCAPE = re.compile(rf"{UNPRINTABLE.pattern}|[\r\x85\u2028\u2029\ufeff]")
_NOT_PLAIN = re.compile(r"""\A[-?:,\[\]{}#&*!|>'"%@`\s]|\A\.\.\.|:\s|\s#|[:\s]\Z|[\t\n]""")
_NOT_PLAIN_IN_FLOW = re.compile(r"[,\[\]{}:?]")
_BLOCK = re.compile(r"[|>][-+\d]*(?P<comment>[^\r\n]*)(?P<newline>\r\n?|\n)[ \t\r\n]*")
#: In a folded scalar, the first line break between two lines that are not indented is not read.
_FOLD = re.compile(r"(?m)^[^ \t\n].*\n(?=\n*[^ \t\n])")


class YamlTree(Tree):
    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        self.root = parse_yaml(self.text, name)
        if (only := self._only_key()) and _is_locale(only.name, name, options.target_language):
            self._start_at(only)

    def value(self, text: str, source: Self, string: Node, old: str, is_in_commas: bool) -> str:
        if (block := _BLOCK.match(old)) and not is_in_commas and text.strip():
            return _block(block, text)
        if _NEEDS_ESCAPE.search(text) or "\n" in text or old.startswith(('"', "|", ">")):
            return _double_quoted(text)
        if old.startswith("'"):
            return "'" + text.replace("'", "''") + "'"
        is_special = _NOT_PLAIN.search(text) or (is_in_commas and _NOT_PLAIN_IN_FLOW.search(text))
        return text if text and is_string(text) and not is_special else _double_quoted(text)

    def comment_in(self, string: Node) -> str:
        return block["comment"] if (block := _BLOCK.match(self.spelled(string))) else ""

    def locale_edits(self, code: str) -> list[Edit]:
        if self.locale is None:
            return []
        new = self.value(code, self, self.locale, self.spelled(self.locale), False)
        return [Edit(*self.locale.value, new)]

    def member(
        self, source: Self, node: Node, name: str, value: str, gap: str, is_in_commas: bool
    ) -> str:
        """Anchors are left out, since the target may have its own of those names."""
        if "\n" in value and node.children is None:
            value = re.sub(rf"\r?\n {{0,{source._column(node)}}}(?=[^\r\n])", "\0", value)
            value = re.sub(r"\r?\n", self.newline, value).replace("\0", gap)
        if node.parent and node.parent.is_list:
            return value if is_in_commas else f"- {value}"
        key = source.head(node, name)[node.key[0] - node.span[0] :]
        key = key[: node.key[1] - node.key[0] + len(name) - len(node.name)]
        if is_in_commas and _NOT_PLAIN_IN_FLOW.search(key):
            key = _double_quoted(name)
        return f"{key}:{' ' * (not value[:1].isspace())}{value}"

    def container(
        self,
        source: Self,
        node: Node,
        members: Sequence[str],
        gap: str,
        inner: str,
        is_in_commas: bool,
    ) -> str:
        if self.holds_in_commas(node, is_in_commas) or not members:
            body = ", ".join(members).join("[]" if node.is_list else "{}")
        elif node.parent and node.parent.is_list:
            return "-" + inner[len(gap) + 1 :] + inner.join(members)
        else:
            body = inner + inner.join(members)
        return self.member(source, node, node.name, body, gap, is_in_commas)

    def holds_in_commas(self, node: Node, is_in_commas: bool) -> bool:
        return is_in_commas or node.has_commas

    def gap_in(self, parent: Node) -> str:
        if parent.has_commas:
            return super().gap_in(parent)
        if parent.children:
            return self.newline + " " * self._column(parent.children[0])
        return self.newline + "  " * bool(self.locale)

    def ready_for(self, source: Self, code: str | None) -> bytes | None:
        """A file with no strings gets a root like the source's, in place of any `{}`."""
        if source.locale and not self.locale and (only := self._only_key()):
            self._start_at(only)
        if self.root.children:
            return None
        if self.root.has_commas:
            start, end = self.root.value
            return self.encoded_with([Edit(len(self.text[: start - 1].rstrip(" ")), end + 1, "")])
        if source.locale and not self.locale:
            key = self.value(code or source.locale.name, source, source.locale, "", False)
            gap = self.newline * bool(self.text.strip("\ufeff") and self.text[-1] != "\n")
            return self.decoded.encoded(f"{self.text}{gap}{key}:{self.newline}")
        return None

    def _only_key(self) -> Node | None:
        """Return the file's only key at the top, if it could be Rails' name of a language."""
        if not self.root.children:
            return None
        only, *others = self.root.children
        if others or self.root.is_list or not (only.children or only.is_blank):
            return None
        code = _LOCALE.fullmatch(only.name)
        return only if code and plural_rule(code[1]) else None

    def _start_at(self, node: Node) -> None:
        self.root, self.locale = node, Node(node.name, node.key, node.key, node.key, node.name)
        if node.children is None and node.value[0] == node.value[1]:
            node.children, node.value = [], (node.value[0], len(self.text))
        elif node.children is None:  # `~`, which goes as `{}` does
            node.children, node.has_commas = [], True
            node.value = node.value[0] + 1, node.value[1] - 1

    def _column(self, node: Node) -> int:
        start = node.span[0]
        line = self.text.rfind("\n", 0, start) + 1
        return start - line - self.text.startswith("\ufeff", line)


class YamlFile(KeyedFile):
    tree_class = YamlTree


def _is_locale(key: str, name: str, target_language: str | None) -> bool:
    """Keys such as `id` and `os` are language codes too, so being one is not enough."""
    words = re.split(r"[\W_]", " ".join(PurePath(name).parts[-2:]))
    return re.split("[-_]", key)[0] in ("en", base_language(target_language), *words)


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
