"""A parser of Markdown and its dialects, whose inline tokens know where they were typed."""

import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from chiasm.formats.html.templates import TEMPLATE
from chiasm.formats.markdown.blocks import add_dialect_blocks

_Rule = Callable[[StateInline, bool], bool]

#: The parser skips what lies deeper. A list and its item are a level each.
MOST_LEVELS = 100
#: As in `{#id}`, `{: .class }` and `{ width=300 }`.
ATTRIBUTE_LIST = r"\{(?:[ ]*[\#:.]|[ ]*[\w-]+=)[^{}]*\}"
#: Text to CommonMark, but markup to its common dialects: addresses, footnote marks, wiki links,
#: attributes, formulas, comments, emoji, keys, tags, mentions and the marks of highlighting.
_DIALECT = re.compile(
    r"""(?:https?://|www\.) [^\s<>\[\]`\u3000-\u303f]* [^\s<>\[\]`\u3000-\u303f.,;:!?)"'*_~]
    | \[\^[^\[\]\n]+\] | !?\[\[[^\[\]\n]+\]\](?!\(|\[(?!\[))
    | \$\$[^$]+\$\$ | \$[^\s$\d`](?:[^$`]*[^\s$`])?\$(?!\w)
    | %%[^%`]+%% | \{/\*[^{}]*\*/\} | (?<!\w):[a-z][a-z0-9_+-]*:(?!\w) | \+\+\w+(?:[+-]\w+)*\+\+
    | (?<![^\s(])[\#@][^\W\d](?:[\w/-]*[^\W_])? | (?<![\w=])==(?=[^\s=]) | (?<=[^\s=])==(?![\w=])
    | """
    + ATTRIBUTE_LIST,
    re.VERBOSE,
)
#: Brackets that are no link here, but are for a site's generator: references to other pages,
#: citations, inline footnotes and the table of contents.
_FOREIGN_LINK = re.compile(r"\[[^\[\]]+\]\[[^\[\]]*\]|(?:\^\[|\[@)[^\[\]]+\]|\[TOC\]")
_PLAIN = re.compile(r"(?:(?!https?://|www\.)[^\n!#$%&*+:<=@\[\\\]^_`{~])+")


@cache
def parser() -> MarkdownIt:
    """Return a Markdown parser whose inline tokens have their source span in `meta`."""
    markdown = MarkdownIt("commonmark", {"maxNesting": MOST_LEVELS}).enable(
        ["table", "strikethrough"]
    )
    markdown.disable(["inline", "fragments_join"])
    add_dialect_blocks(markdown)
    ruler = markdown.inline.ruler
    ruler.at("text", _text_or_dialect)
    ruler.after("image", "foreign_link", _foreign_link)
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        ruler.at(name, _noting_spans(name, rule))
    return markdown


def _text_or_dialect(state: StateInline, silent: bool) -> bool:
    place = state.src, state.pos, state.posMax
    dialect = TEMPLATE.match(*place) or _DIALECT.match(*place)
    found = dialect or _PLAIN.match(*place)
    if found is None:
        return False
    if dialect and not silent:
        state.push("dialect", "", 0).content = dialect[0]
    elif not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _foreign_link(state: StateInline, silent: bool) -> bool:
    # A silent run looks for the end of a link's label, and has to count each bracket.
    found = None if silent else _FOREIGN_LINK.match(state.src, state.pos, state.posMax)
    if found:
        state.push("foreign_link", "", 0)
        state.pos = found.end()
    return bool(found)


def _noting_spans(name: str, rule: _Rule) -> _Rule:
    def noting(state: StateInline, silent: bool) -> bool:
        # Pending text becomes a token first, but a line break may trim all of it away.
        start, count = state.pos, len(state.tokens) + (bool(state.pending) and name != "newline")
        if not rule(state, silent):
            return False
        new = [] if silent else state.tokens[count:]
        if name in ("emphasis", "strikethrough"):
            for token in new:
                token.meta["span"] = start, start + len(token.content)
                start += len(token.content)
        elif name == "link" and new:
            label_end = state.md.helpers.parseLinkLabel(state, start, True)
            new[0].meta["span"] = start, start + 1
            new[-1].meta.update(span=(label_end, state.pos), opening=new[0])
        else:
            for token in new:
                token.meta["span"] = start, state.pos
        return True

    return noting
