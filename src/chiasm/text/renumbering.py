"""Small consecutive numbers for the few ids that a batch uses, to keep its tables small."""

import numpy as np

from chiasm.kernels.arrays import Int32s, Int64s
from chiasm.kernels.hashing import KeyTable, add_key
from chiasm.kernels.kernel import kernel
from chiasm.text.corpus import Sentences


def renumbered(text: Sentences) -> tuple[Int64s, Sentences]:
    """Return the distinct ids in the order of their arrival, and the text as places among them."""
    table = KeyTable.with_capacity(min(len(text.words), int(text.words.max(initial=0)) + 1))
    numbers = np.empty_like(text.words)
    _number(table, text.words, numbers)
    return table.keys[: table.size], Sentences(words=numbers, starts=text.starts)


@kernel
def _number(table: KeyTable, ids: Int32s, numbers: Int32s) -> None:
    for place in range(len(ids)):
        numbers[place] = add_key(table, ids[place])
