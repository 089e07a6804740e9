"""Strings that a program cuts into several, so that no word may cross from one to the next.

no apples | one apple | {count} apples        vue-i18n
{0} none|[1,19] some|[20,*] many              Laravel and Symfony
All images (*.png);;All files (*)             Qt's file filters
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from chiasm.text.markup.emphasis import emphasis_pairs
from chiasm.text.markup.nesting import nested_pairs
from chiasm.text.markup.placeholders import MarkupKind, blanked, find_markup, has_words
from chiasm.text.span import Span

_BOUND = r" ?(?:[-+]?(?:[\d.]+|Inf)|\*) ?"
_CONDITION = re.compile(rf" *(?:\{{{_BOUND}(?:,{_BOUND})*\}}|[\[\]]{_BOUND},{_BOUND}[\[\]])")
_BAR = re.compile(r"(?<![|\\])\|(?!\|)")
_ENCLOSING = re.compile(r"""[(\[{]|<(?P<opens>\w+)[^<>]*>|(?P<closes>[)\]}]|</(?P<name>\w+)>)""")
#: In quotes, or in a directive of Boost.
_OTHER_BAR = re.compile(r"""%\|[^|\s]*\||['"‘“„«»]\|['"’”“«»]""")
_GLOB = r"[^\s()*]*\*[^\s()]*"
_GLOBS = re.compile(rf"\((?=[^()]*\*[.)]){_GLOB}(?: +{_GLOB})*\)\s*\Z|(?<=\|) *\*\.[^\s|]+")
_FILTER_END = re.compile(r"(?:\([^()]*\) *)?;;|\([^()]*\)\s*\Z")


@dataclass(frozen=True)
class Row:
    text: str
    #: What stays in its place: the marks between the strings, with their conditions or wildcards.
    syntax: list[Span]

    @property
    def spans(self) -> list[Span]:
        """No sentence ends beside a mark, and a condition at the start stays with its mark."""
        spans = [(max(start - 1, 0), end + 1) for start, end in self.syntax]
        if len(spans) > 1 and self.syntax[0][0] == 0:
            return [(0, spans[1][1]), *spans[2:]]
        return [(start, end) for start, end in spans if self.text[start] != "\n"]

    def texts(self) -> Iterator[str]:
        return (self.text[start:end] for start, end in self._worded())

    def written(self, translate: Callable[[str], str]) -> str:
        parts, done = [], 0
        for start, end in self._worded():
            own = self.text[start:end]
            text = translate(own).strip()
            for mark in ("|", ";;"):
                text = text if mark in own else text.replace(mark, "").strip()
            parts += [self.text[done:start], text or own]
            done = end
        return "".join(parts) + self.text[done:]

    def _worded(self) -> Iterator[Span]:
        for (_, start), (end, _) in pairwise([(0, 0), *self.syntax, (len(self.text), 0)]):
            if has_words(piece := self.text[start:end]):
                yield end - len(piece.lstrip()), start + len(piece.rstrip())


def parse_row(text: str) -> Row | None:
    if ";;" in text and "\n" not in text:
        syntax = [found.span() for found in _FILTER_END.finditer(text)]
    else:
        syntax = _bars(text) if "|" in text else []
        syntax += [found.span() for found in _GLOBS.finditer(text)] if "*" in text else []
    return Row(text, sorted(syntax)) if syntax else None


def _bars(text: str) -> list[Span]:
    """Find the bars that are in no markup, brackets or quotes, if they part several strings."""
    conditions = [
        found.span()
        for start in (0, *(bar.end() for bar in _BAR.finditer(text)))
        if (found := _CONDITION.match(text, start))
    ]
    if len(conditions) == 1 and "," not in text[slice(*conditions[0])]:
        conditions = []  # a placeholder, as in `one file|{0} files`
    held = _held(text, conditions)
    bars = [bar.span() for bar in _BAR.finditer(text) if bar.start() not in held]
    cuts = pairwise([(0, 0), *bars, (len(text), 0)])
    if sum(bool(text[start:end].strip()) for (_, start), (end, _) in cuts) < 2:
        return []
    if len({text[start:end].strip() for start, end in conditions}) < len(conditions):
        return bars  # placeholders, as in `{0} file|{0} files`
    starts = {0, *(end for _, end in bars)}
    ends = {start: end for start, end in conditions if start in starts}
    first = [(0, ends[0])] if 0 in ends else []
    return first + [(start, ends.get(end, end)) for start, end in bars]


def _held(text: str, conditions: list[Span]) -> set[int]:
    markup = [item for item in find_markup(text) if item.kind is not MarkupKind.TAG]
    skipped = {place for start, end in conditions for place in range(start, end)}
    marks = (
        (mark.span(), mark["opens"] or mark["name"], mark["closes"] is not None)
        for mark in _ENCLOSING.finditer(blanked(text, markup))
        if mark.start() not in skipped
    )
    pairs = [*nested_pairs(marks).items(), *emphasis_pairs(text)]
    spans = [(opening[0], closing[1]) for opening, closing in pairs]
    spans += [(item.start, item.end) for item in markup]
    spans += [found.span() for found in _OTHER_BAR.finditer(text)]
    held, done = set[int](), 0
    for start, end in sorted(spans):
        held.update(range(max(start, done), end))
        done = max(done, end)
    return held
