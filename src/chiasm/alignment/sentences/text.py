"""One side of a text, as the aligner sees it: each sentence's length, stems and ending."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count
from unicodedata import combining, normalize

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Bools, Int64s, ranges, starts_of

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"\d+|[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]|[\u0900-\u0dff])+|[?!:(%=/<«»\"]")
_ALIKE = str.maketrans("kzyj«»", 'ccii""')
_STEM_LETTERS = 5
_FINAL_MARKS = {".": 1, "。": 1, "?": 2, "!": 3, ":": 4, ";": 5, ",": 5}
_CLOSERS = " \"'»«”“’)」"
#: Each final mark or none, within a paragraph and at its end.
ENDINGS = 12


@lru_cache(1 << 16)
def stem(word: str) -> str:
    """Return a number's value, or a word's first letters, spelled as its cognates may be."""
    if word.isdecimal():
        return "".join(str(int(digit)) for digit in word)
    letters = "".join(c for c in normalize("NFKD", word.casefold()) if not combining(c))
    return letters.replace("ph", "f").translate(_ALIKE)[:_STEM_LETTERS]


@dataclass(frozen=True)
class Text:
    #: By id.
    stems: list[str]
    #: Each sentence's distinct stems, and where each sentence starts among them.
    words: Int64s
    starts: Int64s
    #: The rest is by sentence. A length is in characters other than spaces.
    lengths: Int64s
    final_marks: Int64s
    ends_paragraph: Bools
    starts_in_lower_case: Bools

    @classmethod
    def from_paragraphs(cls, paragraphs: Sequence[Sequence[str]]) -> Self:
        sentences = [normalize("NFKC", s).strip() for s in chain.from_iterable(paragraphs)]
        ids: dict[str, int] = defaultdict(count().__next__)
        words = [sorted({ids[stem(word)] for word in _WORD.findall(s)}) for s in sentences]
        return cls(
            list(ids),
            np.fromiter(chain.from_iterable(words), np.int64),
            starts_of(list(map(len, words))),
            np.array([max(len(s) - s.count(" "), 1) for s in sentences]),
            np.array([_FINAL_MARKS.get(s.rstrip(_CLOSERS)[-1:], 0) for s in sentences]),
            np.array([i == len(own) - 1 for own in paragraphs for i in range(len(own))]),
            np.array([s[:1].islower() for s in sentences]),
        )

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def endings(self) -> Int64s:
        return 2 * self.final_marks + self.ends_paragraph

    @property
    def sentence_of_word(self) -> Int64s:
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def words_of(self, firsts: Int64s, ends: Int64s) -> tuple[Int64s, Int64s]:
        """Return the distinct stems of each span of sentences, as the span's number and the id."""
        sizes = self.starts[ends] - self.starts[firsts]
        spans = np.repeat(np.arange(len(firsts)), sizes)
        keys = np.unique(spans << 32 | self.words[ranges(self.starts[firsts], sizes)])
        return keys >> 32, keys & 0xFFFFFFFF
