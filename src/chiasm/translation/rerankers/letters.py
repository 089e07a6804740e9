"""`as_letters` for many hypotheses at once, with a small number for each letter."""

from collections.abc import Sequence

import numpy as np

from chiasm.kernels.arrays import starts_of
from chiasm.kernels.kernel import kernel
from chiasm.text.corpus import Sentences
from chiasm.text.renumbering import renumbered
from chiasm.text.tokenizer import JOINER

_SPACE, _JOINER = range(2)


def numbered_letters(texts: Sequence[str]) -> tuple[int, Sentences]:
    """Return how many letters were numbered, and each text in these numbers."""
    reserved = " " + JOINER
    points = np.frombuffer("".join([reserved, *texts]).encode("utf-32-le", "surrogatepass"), "<i4")
    starts = len(reserved) + starts_of(list(map(len, texts)))
    letters, numbered = renumbered(Sentences(words=points, starts=starts))
    return len(letters), numbered


def spelt_out(sentences: Sentences, spellings: Sentences) -> Sentences:
    """Return the letters of each sentence. `spellings` are its words', from `numbered_letters`."""
    uses = np.bincount(sentences.words, minlength=len(spellings))
    room = np.empty(uses @ (spellings.lengths() + 1), np.int32)
    texts = Sentences(words=room, starts=np.zeros_like(sentences.starts))
    _spell(sentences, spellings, texts)
    return texts


@kernel
def _spell(sentences: Sentences, spellings: Sentences, texts: Sentences) -> None:
    letters, size = texts.words, 0
    for row in range(len(sentences.starts) - 1):
        for place in range(sentences.starts[row], sentences.starts[row + 1]):
            word = sentences.words[place]
            first, stop = spellings.starts[word], spellings.starts[word + 1]
            if place > sentences.starts[row]:
                if size > texts.starts[row] and letters[size - 1] == _JOINER:
                    size -= 1
                elif first < stop and spellings.words[first] == _JOINER:
                    first += 1
                else:
                    letters[size] = _SPACE
                    size += 1
            for index in range(first, stop):
                letters[size] = spellings.words[index]
                size += 1
        texts.starts[row + 1] = size
