"""Finding a preamble or a note on the same line as the translation, in any language.

An aside is a reply's first or last piece, up to a *seam* that the source has not. The rest is long
enough without it, and neither the source nor the grammar's draft accounts for it.
"""

import re
from collections.abc import Iterator

from rapidfuzz.distance import Indel

from chiasm.checks.comparison import Comparison
from chiasm.model.model import Model
from chiasm.translation.comparing.words import folded, length_of, stem

_COLON = re.compile(r"[:：](?!\w)|：")
_QUOTATION_MARK = re.compile('["“”„«»「」]')
#: Each kind is counted apart.
_SEAMS = (
    _COLON,
    _QUOTATION_MARK,
    *map(re.compile, (r"[.!?]\s|[。！？]", r"[(（\[]", r"\s[-–—/|=]\s|→|[-=]>")),
)
_MOST_SEAMS = 2  # of a kind, that are tried from each end
_WORD = re.compile(r"[^\W\d]+")
_SHORTEST_WORD = 4  # letters, of one that tells
#: Of the length that the source leads one to expect, what the rest must have.
_ENOUGH, _ENOUGH_AFTER_COLON = 0.85, 0.6
_SLACK = 4  # characters, added to each length
#: Of a piece's words, the share that may have a counterpart by chance.
_BY_CHANCE = 0.25
#: Of a piece's characters, the share by which dropping it must bring the reply nearer to the draft.
_NEARER = 0.8


def has_aside(
    text: str, source: str, own: str, model: Model, comparison: Comparison | None
) -> bool:
    """`own` is the grammar's draft, and `comparison` that of the text with its source."""
    ours, theirs = model.source.language.conventions, model.target.language.conventions
    ratio = theirs.mean_length / ours.mean_length if ours and theirs else 1.0
    expected, known = ratio * len("".join(source.split())), folded(source + own)
    linked = [word.span for word in comparison.target if word.has_counterpart] if comparison else []

    def is_accounted_for(word: re.Match[str]) -> bool:
        is_linked = any(start < word.end() and word.start() < end for start, end in linked)
        return is_linked or stem(folded(word[0])) in known

    def distance(candidate: str) -> int:
        return Indel.distance(candidate.strip().lower(), own.strip().lower())

    for seam, start, end in _pieces(text, source):
        rest = text[:start] + text[end:]
        enough = _ENOUGH_AFTER_COLON if seam is _COLON and not start else _ENOUGH
        words = [w for w in _WORD.finditer(text, start, end) if length_of(w[0]) >= _SHORTEST_WORD]
        if len(words) <= (seam is _QUOTATION_MARK) or len(
            "".join(rest.split())
        ) + _SLACK < enough * (expected + _SLACK):
            continue
        is_foreign = sum(map(is_accounted_for, words)) <= _BY_CHANCE * len(words)
        is_surplus = distance(text) - distance(rest) >= _NEARER * (end - start)
        if is_foreign or (is_surplus and seam is not _QUOTATION_MARK):
            return True
    return False


def _pieces(text: str, source: str) -> Iterator[tuple[re.Pattern[str], int, int]]:
    """Yield the span of each piece that may be an aside, after its kind of seam."""
    for seam in _SEAMS:
        found = list(seam.finditer(text))
        if len(found) <= len(seam.findall(source)) or (seam is _QUOTATION_MARK and "'" in source):
            continue
        yield from ((seam, 0, cut.end()) for cut in found[:_MOST_SEAMS])
        yield from ((seam, cut.start(), len(text)) for cut in found[-_MOST_SEAMS:])
