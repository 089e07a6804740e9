"""YAML, read as a stream of events: no object is built, and no alias is followed."""

import re
from typing import Any

import yaml

from chiasm.errors import ChiasmError
from chiasm.formats.keyed.layout import line_finder
from chiasm.formats.keyed.nodes import MAX_DEPTH, Node, mark_plural_forms, too_deep
from chiasm.text.span import Span

#: libyaml, which Ruby uses too. Only a PyYAML that was built from source may lack it.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TYPED = yaml.resolver.Resolver.yaml_implicit_resolvers
#: What PyYAML takes for a string, but YAML 1.2 or Ruby does not.
_TYPED_ELSEWHERE = re.compile(
    r"(?i)y|n|yes|no|on|off|true|false|null|:.+|0o[0-7]+|[-+]?[.,]?\d[\d.,_]*(?:e[-+]?\d+)?"
)
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+(?:#.*\s+)*)*")
_BEFORE_DASH = re.compile(r"(?:\s|#.*\s|[&!]\S*\s)*(?=-)")
_COLON = re.compile(r"\s*:")
#: Rails writes `[:day, :month]`, which libyaml refuses. While it reads, a character that Unicode
#: reserves for such uses takes the place of the colon.
_SYMBOL_COLON = re.compile(r"([\[,][ \t]*):(?=[A-Za-z])")
_COLON_STAND_IN = "\ufdd0"
_NULLS = ("", "~", "null", "Null", "NULL")
UNPRINTABLE = re.compile("[^\t\n\r -~\x85\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def is_string(plain: str) -> bool:
    """Tell whether every reader takes a scalar without quotes for a string."""
    is_typed = any(pattern.match(plain) for _, pattern in _TYPED.get(plain[:1], ()))
    return not is_typed and not _TYPED_ELSEWHERE.fullmatch(plain)


def parse_yaml(text: str, name: str) -> Node:
    """Return a node that holds the members of all the documents in a file."""
    if fault := UNPRINTABLE.search(text):
        raise ChiasmError(
            f"{name}, line {line_finder(text)(fault.start())}: YAML does not allow the character "
            f"{fault[0]!r}. Remove it, or write it as an escape in double quotes."
        )
    try:
        return _Walk(text, name).tree()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ChiasmError(
            f"{name}, line {line}: this is not valid YAML ({error.problem!s:.200}). "
            "Mend that line, or export the file again."
        ) from None
    except UnicodeDecodeError:  # in the %-escapes of a tag
        raise ChiasmError(f"{name}: a tag has an escape that is not UTF-8. Mend it.") from None


class _Walk:
    def __init__(self, text: str, name: str) -> None:
        self._text, self._name = text, name
        whole = self._mark = int(text.startswith("\ufeff"))
        self._root = Node("", (whole, len(text)), (0, 0), (whole, len(text)), children=[])
        #: Each open collection, with the key whose value comes next in it.
        self._open: list[tuple[Node, Node | None]] = []

    def tree(self) -> Node:
        text = _SYMBOL_COLON.sub(rf"\1{_COLON_STAND_IN}", self._text.removeprefix("\ufeff"))
        for event in yaml.parse(text, _LOADER):
            if isinstance(event, yaml.CollectionStartEvent):
                self._start(event)
            elif isinstance(event, yaml.CollectionEndEvent):
                self._end(event)
            elif isinstance(event, yaml.NodeEvent) and self._open:
                self._place(self._leaf(event))
        return self._root

    def _span(self, event: Any) -> Span:
        return event.start_mark.index + self._mark, event.end_mark.index + self._mark

    def _start(self, event: yaml.CollectionStartEvent) -> None:
        span = self._span(event)
        if len(self._open) == MAX_DEPTH:
            raise too_deep(self._name, line_finder(self._text)(span[0]))
        inner = span[1] if event.flow_style else span[0]
        node = Node("", span, span, (inner, inner), children=[], has_commas=bool(event.flow_style))
        node.is_list = isinstance(event, yaml.SequenceStartEvent)
        self._open.append((node, None))

    def _end(self, event: yaml.CollectionEndEvent) -> None:
        node, _ = self._open.pop()
        children = node.children or []
        inner, end = self._span(event) if node.has_commas else (children[-1].span[1],) * 2
        node.span, node.value = (node.span[0], end), (node.value[0], inner)
        node.is_blank = not children and not self._text[slice(*node.value)].strip()
        mark_plural_forms(node)
        if self._open:
            return self._place(node)
        root = self._root
        if not root.children:
            root.is_list, root.has_commas, root.value = node.is_list, node.has_commas, node.value
        for child in children:
            root.add(child)

    def _leaf(self, event: Any) -> Node:
        whole = start, end = self._span(event)
        if not isinstance(event, yaml.ScalarEvent):
            return Node("", whole, whole, whole, is_movable=False)
        if (event.anchor or event.tag) and (found := _PROPERTIES.match(self._text, start, end)):
            start = found.end()
        end = start + len(self._text[start:end].rstrip(" \t\r\n"))
        event.value = event.value.replace(_COLON_STAND_IN, ":")
        node = Node(event.value, (whole[0], end), whole, (start, end), is_movable=not event.anchor)
        node.text = event.value if _holds_text(event) else None
        node.is_blank = not (event.style or event.tag or event.anchor) and event.value in _NULLS
        return node

    def _place(self, node: Node) -> None:
        """Make a node the key, the value or the item that comes next."""
        parent, key = self._open[-1]
        siblings, start = parent.children or [], node.span[0]
        if not parent.is_list and key is None:
            self._open[-1] = parent, node
            return
        if key:
            self._open[-1] = parent, None
            node.name, node.key, start = key.name, key.value, key.span[0]
            colon = _COLON.match(self._text, key.span[1])
            if colon and node.children and not node.has_commas:
                node.value = colon.end(), node.value[1]
            node.is_movable &= parent.has_commas or self._starts_line(start)
        else:
            last = siblings[-1].span[1] if siblings else parent.span[0]
            if not parent.has_commas and (before := _BEFORE_DASH.match(self._text, last)):
                start = before.end()
            node.name, node.key = str(len(siblings)), (start, start)
        node.span = start, node.span[1]
        parent.add(node)

    def _starts_line(self, place: int) -> bool:
        while place and self._text[place - 1] == " ":
            place -= 1
        return place <= self._mark or self._text.endswith(("\n", "\r"), 0, place)


def _holds_text(event: yaml.ScalarEvent) -> bool:
    if event.tag:
        return event.tag in ("!", "tag:yaml.org,2002:str")
    return bool(event.style) or is_string(event.value)
