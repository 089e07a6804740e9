"""Sentences and word links in as few bits as they need, as a model keeps them."""

import numpy as np
from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.kernels.arrays import Array, Int32s, ranges, starts_of
from chiasm.kernels.kernel import kernel
from chiasm.kernels.packed import FULL_WIDTH, PackedInts, read_run, value_at
from chiasm.kernels.struct import Struct
from chiasm.text.corpus import LINK, Links, Sentences


class PackedSentences(Struct):
    """Sentence `i` is `words[starts[i]:starts[i + 1]]`."""

    words: PackedInts
    starts: PackedInts

    @classmethod
    def plain(cls, text: Sentences) -> Self:
        """Keep the words as they are, which costs no time."""
        if len(text.words) >= 1 << 31:
            raise ChiasmError("A text or a grammar has 2³¹ words or more. Use a smaller one.")
        return cls(words=PackedInts.plain(text.words), starts=PackedInts.plain(text.starts))

    def packed(self) -> Self:
        return type(self)(words=self.words.packed(), starts=self.starts.packed())

    def __len__(self) -> int:
        return self.starts.size - 1

    def __getitem__(self, row: int) -> Int32s:
        if not 0 <= row < len(self):
            raise IndexError("there is no such sentence")
        start, stop = _bounds(self, row)
        words = np.empty(stop - start, np.int32)
        read_run(self.words, start, words)
        return words

    def select(self, rows: Array) -> Sentences:
        firsts = self.starts.take(rows)
        lengths = self.starts.take(rows + 1) - firsts
        return Sentences(words=self.words.take(ranges(firsts, lengths)), starts=starts_of(lengths))

    def unpacked(self) -> Sentences:
        return Sentences(
            words=self.words.unpacked(), starts=self.starts.unpacked().astype(np.int64)
        )


@kernel(inline=True)
def _bounds(text: PackedSentences, row: int) -> tuple[int, int]:
    return value_at(text.starts, row), value_at(text.starts, row + 1)


@kernel(inline=True)
def sentence_at(text: PackedSentences, row: int, buffer: Int32s) -> Int32s:
    """Return a sentence. A packed one is unpacked into `buffer`, which must be long enough."""
    start, stop = _bounds(text, row)
    if text.words.width == FULL_WIDTH:
        return text.words.bits[start:stop]
    read_run(text.words, start, buffer[: stop - start])
    return buffer[: stop - start]


class PackedLinks(Struct):
    codes: PackedSentences  # target * radix + source
    radix: int

    @classmethod
    def of(cls, links: Links) -> Self:
        radix = int(links.links["source"].max(initial=0)) + 1
        codes = links.links["target"].astype(np.int32) * radix + links.links["source"]
        text = Sentences(words=codes, starts=links.starts)
        return cls(codes=PackedSentences.plain(text).packed(), radix=radix)

    def __getitem__(self, row: int) -> list[tuple[int, int]]:
        return [(code % self.radix, code // self.radix) for code in self.codes[row].tolist()]

    def select(self, rows: Array) -> Links:
        return self._decoded(self.codes.select(rows))

    def unpacked(self) -> Links:
        return self._decoded(self.codes.unpacked())

    def _decoded(self, codes: Sentences) -> Links:
        links = np.empty(len(codes.words), LINK)
        links["target"], links["source"] = np.divmod(codes.words, self.radix)
        return Links(links=links, starts=codes.starts)
