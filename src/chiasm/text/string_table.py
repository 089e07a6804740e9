"""A list of strings, compressed in blocks, for use straight from a memory map."""

import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from typing_extensions import Self

from chiasm.kernels.arrays import Bytes, Int64s, starts_of
from chiasm.kernels.struct import Struct

#: Quicker than `json.loads`, which first looks for the encoding and for white space.
_DECODER = json.JSONDecoder()


class StringTable(Struct):
    blocks: Bytes  # each is a JSON list, deflated
    starts: Int64s
    block_size: int  # strings. Larger blocks take less room, and longer to read one string from.
    size: int

    @classmethod
    def of(cls, strings: Iterable[str], block_size: int = 4096) -> Self:
        waiting, blocks, size = iter(strings), [], 0
        while block := list(islice(waiting, block_size)):
            text = json.dumps(block, ensure_ascii=False, separators=(",", ":"))
            blocks.append(zlib.compress(text.encode("utf-8", "surrogatepass"), 4))
            size += len(block)
        data, starts = np.frombuffer(b"".join(blocks), np.uint8), starts_of(list(map(len, blocks)))
        return cls(blocks=data, starts=starts, block_size=block_size, size=size)

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[str]:
        for block in range(len(self.starts) - 1):
            yield from self._block(block)

    def run(self, first: int, count: int) -> list[str]:
        """Return consecutive strings of one block."""
        block, offset = divmod(first, self.block_size)
        return self._block(block)[offset : offset + count]

    def _block(self, block: int) -> list[str]:
        start, end = self.starts[block : block + 2].tolist()
        text = zlib.decompress(self.blocks.data[start:end]).decode("utf-8", "surrogatepass")
        strings: list[str] = _DECODER.raw_decode(text)[0]
        return strings
