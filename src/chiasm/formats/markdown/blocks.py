"""Block rules for what MkDocs, Docusaurus, Obsidian, Jekyll and GitHub add to CommonMark.

Nothing is rendered, so a rule only has to say which lines are markers, and which hold text.
"""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from chiasm.formats.html.templates import TEMPLATE, is_statement

#: `!!! note "Title"`, `??? note` and `=== "Tab"`, each with an indented body.
_ADMONITION = re.compile(
    r"""(?: (?:!!!|\?\?\?\+?) (?:[ ]*[\w-]+(?:[ ]+[\w-]+)*|(?=[ ]+")) | ===[!+]{0,2}(?=[ ]+") )
    (?:[ ]+"(?P<title>.*)")? [ \t]*$""",
    re.VERBOSE,
)
#: A footnote's or a term's definition, whose body starts on the same line.
_DEFINITION = re.compile(r"\[\^[^\]\n]+\]:[ \t]*|(?P<colon>:[ \t]+)(?=\S)")
#: Lines that stand alone, whatever is before and after them.
_MARKER_LINES = [
    re.compile(pattern)
    for pattern in (
        r":{3,} *[\w-]+\[(?P<title>.*)\](?:\{.*\})?[ \t]*$",
        r":{3,} *[\w-]+ +(?P<title>[^\s{:].*)",
        r":{3,}.*",
        r"/{3,}(?: *[\w-]+ *(?:\|(?P<title>.*))?)?[ \t]*$",
        r"\[![\w|-]+\](?![(\[])[+-]?(?P<title>.*)",
        r"\*\[[^\]]+\]:(?P<title>.*)",
        r"-+8<-+(?: .*)?$|\{:[^{}]*\}[ \t]*$|\^[\w-]+[ \t]*$",
    )
]
#: Formulas and comments, which may have blank lines; MDX's code, which ends at one.
_CODE = re.compile(
    r"""(?P<mark>\$\$|%%) (?:(?!(?P=mark)).)* (?P=mark) (?=[ \t]*$)
    | (?: import[ ](?:[\w*, ]*(?:\{[^{}]*\}[ ])?(?<=[ ])from[ ])?["'][^\s"']+["'];?[ \t]*$
        | export[ ](?:(?:const|let|var)[ ]\w+[ ]?=|(?:default[ ])?function[ ]\w+\()
        | <[A-Za-z][\w.]*\s(?:[^<>{\n]|\n(?!\n))*=\{ )
      (?:[^\n]|\n(?![ \t]*$))*""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
_BODY_INDENT = 4

_Reader = Callable[[StateBlock, int, int, bool], bool]


def add_dialect_blocks(markdown: MarkdownIt) -> None:
    for reader in _admonition, _definition, _marker_line, _template:
        ends = ["paragraph", "reference", "blockquote"]
        markdown.block.ruler.before("table", reader.__name__, _unless_code(reader), {"alt": ends})
    markdown.block.ruler.before("lheading", "dialect_code", _code)


def _unless_code(reader: _Reader) -> _Reader:
    return lambda state, line, end, silent: (
        not state.is_code_block(line) and reader(state, line, end, silent)
    )


def _start(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _match(pattern: re.Pattern[str], state: StateBlock, line: int) -> re.Match[str] | None:
    return pattern.match(state.src, _start(state, line), state.eMarks[line])


def _push_marker(state: StateBlock, line: int, found: re.Match[str]) -> None:
    """Add a token for a line's marker, and one for its title, which notes its column."""
    has_title = bool((found.groupdict().get("title") or "").strip())
    end = found.start("title") if has_title else found.end()
    state.push("marker", "", 0).content = state.src[found.start() : end].strip()
    if has_title:
        title = state.push("inline", "", 0)
        title.content, title.map = found["title"].strip(), [line, line + 1]
        title.meta["column"] = end - state.src.rfind("\n", 0, end) - 1
    state.line = line + 1


def _read_body(state: StateBlock, first: int, end: int, indent: int) -> None:
    outer, state.blkIndent = state.blkIndent, indent
    state.push("body_open", "", 1).map = [first, end]
    state.md.block.tokenize(state, first, end)
    state.push("body_close", "", -1)
    state.blkIndent = outer


def _admonition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    found = _match(_ADMONITION, state, line)
    if found and not silent:
        _push_marker(state, line, found)
        indent = state.sCount[line] + _BODY_INDENT
        outside = (
            n for n in range(line + 1, end) if not state.isEmpty(n) and state.sCount[n] < indent
        )
        # Unlike a list item, the body does not run on into a line that is not indented.
        line_max, state.lineMax = state.lineMax, next(outside, end)
        _read_body(state, line + 1, state.lineMax, indent)
        state.lineMax = line_max
    return bool(found)


def _definition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    found = _match(_DEFINITION, state, line)
    if found and not silent:
        _push_marker(state, line, found)
        saved = state.bMarks[line], state.tShift[line], state.sCount[line]
        width = len((found["colon"] or "\t").expandtabs(_BODY_INDENT))
        indent = state.sCount[line] + min(width, _BODY_INDENT)
        state.bMarks[line], state.tShift[line], state.sCount[line] = found.end(), 0, indent
        _read_body(state, line, end, indent)
        state.bMarks[line], state.tShift[line], state.sCount[line] = saved
    return bool(found)


def _marker_line(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    found = next(filter(None, (_match(pattern, state, line) for pattern in _MARKER_LINES)), None)
    if found and not silent:
        _push_marker(state, line, found)
    return bool(found)


def _template(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    found = TEMPLATE.match(state.src, _start(state, line), state.eMarks[end - 1])
    return bool(found and is_statement(found[0]) and _keep_lines(state, line, found, silent))


def _code(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    found = _CODE.match(state.src, _start(state, line), state.eMarks[end - 1])
    return bool(found and _keep_lines(state, line, found, silent))


def _keep_lines(state: StateBlock, line: int, found: re.Match[str], silent: bool) -> bool:
    """Pass over the lines of a match, unless text follows it on the last."""
    last = line + found[0].count("\n")
    if state.src[found.end() : state.eMarks[last]].strip():
        return False
    if not silent:
        state.push("marker", "", 0).content = found[0]
        state.line = last + 1
    return True
