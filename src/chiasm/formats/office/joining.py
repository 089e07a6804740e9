"""Mending the words that runs and bookmarks have split."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import regex

from chiasm.formats.office.pieces import Code, End, Look, Piece, Role, Start, Text

#: In scripts without spaces, a change of formatting may well be where a word ends.
_LETTER = regex.compile(
    r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]",
    regex.V1,
)


def with_whole_words(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Give each word one look, and widen each range that starts or ends inside a word."""
    for is_in_word, group in groupby(_without_empty_ranges(pieces), _may_be_in_word):
        alike = list(group)
        yield from _joined(alike) if is_in_word else alike


def _without_empty_ranges(pieces: Sequence[Piece]) -> list[Piece]:
    """Make one code of each range around nothing, such as the bookmark of Word's last edit."""
    kept: list[Piece] = []
    for piece in pieces:
        last = kept[-1] if kept else None
        start = last if isinstance(last, Start) and last.is_range else None
        if start and isinstance(piece, End) and start.key == piece.key:
            kept[-1] = Code(start.xml + piece.xml, Role.LEADING)
        else:
            kept.append(piece)
    return kept


def _may_be_in_word(piece: Piece) -> bool:
    if isinstance(piece, Text):
        return not piece.look.has_meaning and bool(_LETTER.match(piece.text))
    if isinstance(piece, Code):
        return piece.role in (Role.LEADING, Role.TRAILING)
    return piece.is_range


def _joined(pieces: list[Piece]) -> list[Piece]:
    texts = {index: piece for index, piece in enumerate(pieces) if isinstance(piece, Text)}
    if len(texts) < 2:
        return pieces
    letters: Counter[Look] = Counter()
    for text in texts.values():
        letters[text.look] += len(text.text)
    word = Text("".join(text.text for text in texts.values()), letters.most_common(1)[0][0])
    first, last = min(texts), max(texts)
    inside = [piece for piece in pieces[first:last] if not isinstance(piece, Text)]
    front = [piece for piece in inside if not _trails(piece)]
    return [*pieces[:first], *front, word, *filter(_trails, inside), *pieces[last + 1 :]]


def _trails(piece: Code | Start | End) -> bool:
    return isinstance(piece, End) or piece.role is Role.TRAILING
