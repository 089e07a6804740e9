"""The spellings of each punctuation mark that a corpus uses.

A mark has up to four spellings, by its joiners. One that training saw too seldom to learn from
gives way to the mark's usual spelling, so `dog .` finds the rules of `dog.`. A quotation mark or
apostrophe that training never saw gives way to one of another style.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

from typing_extensions import Self

from chiasm.kernels.arrays import Array
from chiasm.text.tokenizer import JOINER
from chiasm.text.vocabulary import Vocabulary

# A spelling is kept if it has this share of its mark's occurrences, or else both of the others.
_AMPLE_SHARE = 0.05
_LEAST_SHARE = 0.002
_LEAST_COUNT = 20

_STYLES = {mark: style for style in ("'’‘‚", '"“”„«»') for mark in style}


class Punctuation:
    def __init__(self, spellings: Vocabulary) -> None:
        """Keep the spellings of punctuation marks, which must come most frequent first."""
        self._spellings = spellings

    @classmethod
    def learn(cls, token_counts: Mapping[str, int]) -> Self:
        marks = Counter({token: n for token, n in token_counts.items() if _is_mark(token)})
        totals: dict[str, int] = defaultdict(int)
        for token, count in marks.items():
            totals[token.strip(JOINER)] += count
        kept = (
            token
            for token, count in marks.most_common()
            if count / totals[token.strip(JOINER)]
            >= (_LEAST_SHARE if count >= _LEAST_COUNT else _AMPLE_SHARE)
        )
        return cls(Vocabulary.from_words(kept))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        return cls(Vocabulary.from_arrays(arrays, "marks_"))

    def arrays(self) -> dict[str, Array]:
        return self._spellings.arrays("marks_")

    def nearest(self, token: str) -> str:
        """Return the closest spelling that training kept.

        Words and unknown marks stay as they are.
        """
        if not _is_mark(token) or token in self._spellings:
            return token
        mark = token.strip(JOINER)
        styles = _STYLES.get(mark, [mark])
        restyled = [token.replace(mark, other) for other in styles]
        respaced = [
            left + other + right
            for other in styles
            for left in ("", JOINER)
            for right in ("", JOINER)
        ]
        for candidates in (restyled, respaced):
            if known := [id for id in map(self._spellings.id, candidates) if id]:
                return self._spellings.word(min(known))
        return token


def _is_mark(token: str) -> bool:
    return not token.lstrip(JOINER)[0].isalnum()
