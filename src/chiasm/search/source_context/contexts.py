"""What a neural joint model sees when it predicts a word (Devlin et al. 2014).

An event is a row of `WIDTH` ids: the `HISTORY` target words before, the `WINDOW` source words
around the word's *affiliation*, and last the word itself. A word is affiliated with the middle of
the source words that it is linked to, and a word without links takes the affiliation of the next
one that has some. The end of the sentence is predicted too.
"""

from chiasm.kernels.arrays import Array, Int32s, Int64s
from chiasm.kernels.kernel import kernel
from chiasm.kernels.struct import Struct
from chiasm.search.batch import row
from chiasm.text.corpus import SENTENCE_END, SENTENCE_START, UNKNOWN_WORD, Links, Sentences

HISTORY = 3
WINDOW = 7
SLOTS = HISTORY + WINDOW
WIDTH = SLOTS + 1


class Reader(Struct):
    """One network's way of looking at pairs."""

    backward: int  # it reads the target side from right to left
    target_ids: Int32s  # the network's id for each word; rare words share `UNKNOWN_WORD`'s
    source_ids: Int32s  # these follow the target ids


class AlignedPairs(Struct):
    """Pair `i` is `sources[source_rows[i]]` and `targets[i]`. Its links need not be sorted."""

    sources: Sentences
    source_rows: Int64s
    targets: Sentences
    links: Links


@kernel(inline=True)
def _id_at(ids: Int32s, words: Int32s, position: int) -> int:
    if position < 0 or position >= len(words):
        return ids[SENTENCE_START if position < 0 else SENTENCE_END]
    return ids[words[position] if words[position] < len(ids) else UNKNOWN_WORD]


@kernel
def _affiliate(links: Array, last: int, events: Int32s) -> None:
    """Leave each word's affiliation in the first column of its event."""
    length = len(events) // WIDTH - 1
    for position in range(length):
        events[position * WIDTH] = events[position * WIDTH + 1] = 0
    for index in range(len(links)):
        events[links[index].target * WIDTH] += links[index].source
        events[links[index].target * WIDTH + 1] += 1
    for position in range(length - 1, -1, -1):
        total, count = events[position * WIDTH], events[position * WIDTH + 1]
        last = total // count if count else last
        events[position * WIDTH] = last


@kernel
def write_events(reader: Reader, pairs: AlignedPairs, pair: int, events: Int32s) -> int:
    """Write a pair's events, and return how many ids they take."""
    source, target = row(pairs.sources, pairs.source_rows[pair]), row(pairs.targets, pair)
    links = pairs.links.links[pairs.links.starts[pair] : pairs.links.starts[pair + 1]]
    size, back = (len(target) + 1) * WIDTH, 1 if reader.backward else -1
    _affiliate(links, len(source) - 1, events[:size])
    events[len(target) * WIDTH] = -1 if reader.backward else len(source)
    for index in range(len(target) + 1):
        event = events[index * WIDTH :]
        position = -1 if reader.backward and index == len(target) else index
        first_source = event[0] - WINDOW // 2
        for slot in range(HISTORY):
            event[slot] = _id_at(reader.target_ids, target, position + back * (slot + 1))
        for slot in range(WINDOW):
            event[HISTORY + slot] = _id_at(reader.source_ids, source, first_source + slot)
        event[SLOTS] = _id_at(reader.target_ids, target, position)
    return size
