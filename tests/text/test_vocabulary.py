import pickle
from zlib import crc32

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD
from chiasm.text.vocabulary import Vocabulary, encode

words = st.lists(st.text("abé犬\0\ud800", max_size=3))


@given(words, words)
def test_ids_agree_with_a_search_of_the_list(known, asked):
    vocabulary = Vocabulary.from_words(known)
    distinct = sorted(set(known), key=known.index)
    expected = [distinct.index(w) + FIRST_WORD if w in known else UNKNOWN_WORD for w in asked]
    assert vocabulary.ids(asked).tolist() == expected
    assert vocabulary.words() == ["<unk>", "<s>", "</s>", *distinct]
    assert [vocabulary.word(id) for id in range(len(vocabulary))] == vocabulary.words()


def test_no_text_spells_a_reserved_id():
    reserved = ["<unk>", "<s>", "</s>"]
    assert Vocabulary.from_words([]).ids(reserved).tolist() == [UNKNOWN_WORD] * 3
    assert Vocabulary.from_words(reserved).ids(reserved).tolist() == [3, 4, 5]


def test_words_with_the_same_hash_are_told_apart():
    twins = ["plumless", "buckeroo"]
    assert crc32(twins[0].encode()) == crc32(twins[1].encode())
    assert Vocabulary.from_words(twins).ids(twins).tolist() == [3, 4]
    assert Vocabulary.from_words(twins[:1]).ids(twins).tolist() == [3, UNKNOWN_WORD]


def test_it_works_from_a_read_only_memory_map(tmp_path):
    arrays = {}
    for name, array in Vocabulary.from_words(["dog", "犬"]).arrays().items():
        np.save(tmp_path / name, array)
        arrays[name] = np.load(tmp_path / f"{name}.npy", mmap_mode="r")
    mapped = Vocabulary.from_arrays(arrays)
    for vocabulary in (mapped, pickle.loads(pickle.dumps(mapped))):
        ids = vocabulary.ids(["犬", "cat"])
        assert (ids.dtype, ids.tolist()) == (np.int32, [4, UNKNOWN_WORD])
        assert vocabulary.word(ids[0]) == "犬"


@given(st.lists(words))
def test_encoded_text_reads_back(sentences):
    vocabulary, text = encode(iter(sentences))
    assert [list(map(vocabulary.word, ids)) for ids in text] == sentences
