"""Finding a phrase in packed sentences, without unpacking them."""

import numpy as np

from chiasm.kernels.arrays import Int32s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.packed import value_at
from chiasm.text.packed_corpus import PackedSentences

NOWHERE = -1


@kernel(inline=True)
def _starts_at(text: PackedSentences, kinds: Int32s, phrase: Int32s, place: int) -> bool:
    same = 0
    while same < len(phrase) and kinds[value_at(text.words, place + same)] == phrase[same]:
        same += 1
    return same == len(phrase)


@kernel
def _find(text: PackedSentences, kinds: Int32s, phrase: Int32s, places: Int32s) -> None:
    for row in range(len(places)):
        first = value_at(text.starts, row)
        for place in range(first, value_at(text.starts, row + 1) - len(phrase) + 1):
            if _starts_at(text, kinds, phrase, place):
                places[row] = place - first
                break


def first_places(text: PackedSentences, kinds: Int32s, phrase: Int32s) -> Int32s:
    """Return where the phrase first starts in each sentence, or `NOWHERE`.

    `kinds` has a number for each word of the vocabulary, and the phrase is made of those numbers.
    """
    places = np.full(len(text), NOWHERE, np.int32)
    _find(text, kinds, phrase, places)
    return places
