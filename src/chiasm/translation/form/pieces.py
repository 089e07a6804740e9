"""Cutting a draft's words where the source has a tag inside a word.

A word that is copied is cut as it was. One whose first letter alone is marked, as a drop cap or a
key is, has its translation's first letter marked. Any other stays whole, with the tags around it.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from chiasm.text.characters import clusters
from chiasm.text.language import Spelling
from chiasm.text.markup.masking import measure
from chiasm.text.markup.placeholders import PLACEHOLDER
from chiasm.translation.decoding.segment import Segment, held_tokens


class Pieces(NamedTuple):
    """A draft and its source, in which each piece of a word counts as a word."""

    texts: Sequence[str]
    spaces: Sequence[bool]
    held: Sequence[range]
    links: Sequence[tuple[int, int]]
    source_length: int


def in_pieces(segment: Segment, spelling: Spelling, links: Sequence[tuple[int, int]]) -> Pieces:
    texts, spaces = spelling
    typed = [
        PLACEHOLDER if i in segment.placeholders else w for i, w in enumerate(segment.surfaces)
    ]
    bounds = list(accumulate(map(measure, typed), initial=0))
    if not (cuts := _cuts_inside_words(segment, bounds)):
        return Pieces(texts, spaces, segment.held, links, len(typed))
    ours, theirs = [[word] for word in typed], [[text] for text in texts]
    partners: dict[int, int] = {}
    for i, j in sorted(links, key=lambda link: -len(texts[link[1]])):
        is_free = i in cuts and len(ours[i]) == len(theirs[j]) == 1
        if is_free and (both := _cut_alike(typed[i], texts[j], cuts[i])):
            ours[i], theirs[j] = both
            partners[i] = j
    our_starts, their_starts = (list(accumulate(map(len, w), initial=0)) for w in (ours, theirs))
    own_links = []
    for i, j in links:
        if partners.get(i) == j:
            own_links += [(our_starts[i] + n, their_starts[j] + n) for n in range(len(ours[i]))]
        else:
            own_links.append((our_starts[i + 1] - 1, their_starts[j + 1] - 1))
    bounds = list(accumulate((measure(piece) for word in ours for piece in word), initial=0))
    return Pieces(
        [piece for word in theirs for piece in word],
        [
            space and not n
            for space, word in zip(spaces, theirs, strict=True)
            for n in range(len(word))
        ],
        held_tokens(segment.markup, bounds),
        own_links,
        our_starts[-1],
    )


def _cuts_inside_words(segment: Segment, bounds: Sequence[int]) -> dict[int, set[int]]:
    """Return the offsets of the tags inside each token that has any, from the token's start."""
    cuts = defaultdict(set)
    tags = (tag for own in segment.markup.elements for tag in (own.opening, own.closing) if tag)
    for tag in tags:
        place = bisect_right(bounds, tag.offset) - 1
        if bounds[place] < tag.offset < bounds[-1]:
            cuts[place].add(tag.offset - bounds[place])
    return cuts


def _cut_alike(word: str, translation: str, cuts: set[int]) -> tuple[list[str], list[str]] | None:
    """Return the pieces of a word and of its translation, if they can be matched."""
    letters, theirs = clusters(word), clusters(translation)
    ends = [n for n, offset in enumerate(accumulate(map(measure, letters)), 1) if offset in cuts]
    is_initial = ends == [1] and word[0].lower() != word[0].upper() and len(theirs) > 1
    if not (word.lower() == translation.lower() or (is_initial and theirs[0][0].isalpha())):
        return None
    parts = [slice(*pair) for pair in pairwise([0, *ends, None])]
    return ["".join(letters[part]) for part in parts], ["".join(theirs[part]) for part in parts]
