import pickle
import random

import numpy as np
import pytest

from chiasm.execution.threads import ordered_map
from chiasm.kernels.hashing import ABSENT, KeyTable, add_key, clear_keys, find_key
from chiasm.kernels.heap import Heap, pop, push
from chiasm.text.corpus import Sentences


@pytest.mark.parametrize("seed", range(5))
def test_the_heap_pops_the_best_score_and_of_equals_the_first(seed):
    rng = random.Random(seed)
    heap, waiting = Heap.with_capacity(300), []
    for index in range(300):
        score = rng.randint(-20, 20) / 4
        push(heap, score, index)
        waiting.append((-score, index))
        while waiting and rng.random() < 0.45:
            waiting.sort()
            assert pop(heap) == waiting.pop(0)[1]


def test_a_key_table_numbers_keys_as_a_dict_would():
    rng = random.Random(0)
    table = KeyTable.with_capacity(50)
    for _ in range(3):
        ids = {}
        for _ in range(300):
            key = rng.randint(-40, 40) << 33
            assert find_key(table, key) == ids.get(key, ABSENT)
            if len(ids) < 50:
                ids.setdefault(key, len(ids))
            assert add_key(table, key) == ids.get(key, ABSENT)
        clear_keys(table)
        assert not table.slots.any()


def test_a_struct_refuses_an_array_that_a_kernel_would_misread():
    with pytest.raises(TypeError, match="words"):
        Sentences(words=np.zeros(2, np.int64), starts=np.array([0, 2]))


def test_a_pickled_struct_points_at_its_own_arrays():
    table = KeyTable.with_capacity(4)
    add_key(table, 7)
    copy = pickle.loads(pickle.dumps(table))
    assert (add_key(copy, 9), find_key(copy, 7), find_key(table, 9)) == (1, 0, ABSENT)


def test_ordered_map_keeps_the_order_of_its_jobs():
    assert list(ordered_map(str, range(100), threads=3)) == [str(n) for n in range(100)]
