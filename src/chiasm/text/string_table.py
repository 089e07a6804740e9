"""A list of strings in two arrays, for use straight from a memory map."""

from collections.abc import Iterable

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Bytes, Int64s, starts_of
from chiasm.kernels.struct import Struct


class StringTable(Struct):
    text: Bytes  # UTF-8
    starts: Int64s

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        encoded = [string.encode("utf-8", "surrogatepass") for string in strings]
        text = np.frombuffer(b"".join(encoded), np.uint8)
        return cls(text=text, starts=starts_of(list(map(len, encoded))))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> str:
        encoded = self.text[self.starts[index] : self.starts[index + 1]]
        return encoded.tobytes().decode("utf-8", "surrogatepass")
