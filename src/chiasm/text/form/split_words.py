"""Tags inside a word, as in `<b>l</b>ayer` and `lay<wbr>er`. A model reads the word whole."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from itertools import pairwise

import regex

from chiasm.text.markup.placeholders import MarkupKind, MarkupMatch

_LETTERS = regex.compile(r"[\p{L}\p{M}]*")
_LAST_LETTERS = regex.compile(r"[\p{L}\p{M}]*", regex.REVERSE)
_BETWEEN_WORDS = re.compile(r"</?(?:br|hr|img|p|li|h[1-6]|div|t[dh]|d[dt])\b", re.IGNORECASE)
_WITHOUT_CONTENT = re.compile(r"<wbr>|<.*/>", re.IGNORECASE | re.DOTALL)
#: In letters. A shorter piece beside a known word is more likely an affix than a word.
_SHORTEST_WORD = 3


def tags_in_words(
    text: str, found: Sequence[MarkupMatch], paired: Container[int], is_word: Callable[[str], bool]
) -> set[int]:
    """Return the ranks of the tags that stand inside a word. `paired` has those with a partner."""
    inner: set[int] = set()
    for ranks, pieces in _chains(text, found):
        filled = [place for place, piece in enumerate(pieces) if piece]
        if len(filled) < 2:
            continue
        own, parts = ranks[filled[0] : filled[-1]], [pieces[place] for place in filled]
        tags = {rank: text[found[rank].start : found[rank].end] for rank in own}
        # In a script without case, a lone tag between letters mostly stands for a word.
        has_case = parts[0].lower() != parts[0].upper()
        can_join = all(
            not _BETWEEN_WORDS.match(tag)
            and (rank in paired or (has_case and _WITHOUT_CONTENT.fullmatch(tag)))
            for rank, tag in tags.items()
        )
        if can_join and _is_one_word(parts, is_word):
            inner.update(own)
    return inner


def _chains(text: str, found: Sequence[MarkupMatch]) -> Iterator[tuple[list[int], list[str]]]:
    """Yield each row of tags with only letters between them, and the letters around each tag."""
    starts = [item.start for item in found] + [len(text)]
    ranks: list[int] = []
    pieces: list[str] = []
    for rank, item in enumerate(found):
        if item.kind is not MarkupKind.TAG:
            continue
        if not ranks:
            first = found[rank - 1].end if rank else 0
            before = _LAST_LETTERS.match(text, first, item.start)
            pieces = [before[0] if before else ""]
        after = _LETTERS.match(text, item.end, starts[rank + 1])
        ranks.append(rank)
        pieces.append(after[0] if after else "")
        touches_next = item.end + len(pieces[-1]) == starts[rank + 1] < len(text)
        if not (touches_next and found[rank + 1].kind is MarkupKind.TAG):
            yield ranks, pieces
            ranks = []


def _is_one_word(parts: Sequence[str], is_word: Callable[[str], bool]) -> bool:
    if is_word("".join(parts)):
        return True
    if any(left[-1].islower() and right[0].isupper() for left, right in pairwise(parts)):
        return False
    known = list(map(is_word, parts))
    return not all(known) and not (any(known) and min(map(len, parts)) >= _SHORTEST_WORD)
