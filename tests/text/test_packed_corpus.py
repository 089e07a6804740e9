import random

import numpy as np
import pytest

from chiasm.text.corpus import Links, Sentences
from chiasm.text.packed_corpus import PackedLinks, PackedSentences
from chiasm.text.string_table import StringTable


@pytest.mark.parametrize("seed", range(10))
def test_sentences_and_links_are_read_back(seed):
    rng = random.Random(seed)
    rows = [rng.choices(range(-2, 10 ** (seed % 6)), k=rng.randint(0, 5)) for _ in range(20)]
    text = PackedSentences.plain(Sentences.from_lists(rows)).packed()
    assert [text[row].tolist() for row in range(20)] == rows
    assert [words.tolist() for words in text.unpacked()] == rows
    assert [words.tolist() for words in text.select(np.array([7, 3]))] == [rows[7], rows[3]]

    links = Links.from_lists([(rng.randrange(999), rng.randrange(999)) for _ in r] for r in rows)
    packed = PackedLinks.of(links)
    assert [packed[row] for row in range(20)] == list(packed.unpacked()) == list(links)


def test_strings_are_read_back_across_blocks():
    strings = ["", "a\nb", '"', "\ud83d", "é", "\0", "日本"]
    table = StringTable.of(strings, 3)
    assert (list(table), len(table), table.run(4, 2)) == (strings, 7, strings[4:6])
