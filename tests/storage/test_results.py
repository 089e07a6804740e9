"""Results that outlive a run."""

import hashlib
import pickle

import numpy as np
import pytest

from chiasm.storage.results import Results, digest


class Maker:
    calls = 0

    def __call__(self):
        self.calls += 1
        return {"large": np.arange(60_000).reshape(-1, 3), "small": np.ones(2), "text": "é"}


def test_a_result_is_made_once_for_the_same_inputs(tmp_path):
    make = Maker()
    first = Results(tmp_path).kept("step", [1, np.arange(3)], make)
    again = Results(tmp_path).kept("step", [1, np.arange(3)], make)
    assert make.calls == 1
    assert np.array_equal(first["large"], make()["large"]) and digest(again) == digest(make())
    del first, again  # Windows keeps files that are mapped
    Results(tmp_path).kept("step", [1, np.arange(4)], make)
    assert make.calls == 4
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("pattern", ["*.npy", "*.pickle"])
@pytest.mark.parametrize("damage", ["missing", "short", "changed"])
def test_a_damaged_result_is_made_again(tmp_path, pattern, damage):
    make = Maker()
    expected = digest(Results(tmp_path).kept("step", 1, make))
    [path] = tmp_path.glob(f"*/{pattern}")
    data = path.read_bytes()
    path.unlink()
    if damage != "missing":
        path.write_bytes(
            data[:-9] + (b"" if damage == "short" else bytes([data[-9] ^ 1]) + data[-8:])
        )
    assert digest(Results(tmp_path).kept("step", 1, make)) == expected
    assert make.calls == 2


def test_a_result_that_names_foreign_code_is_not_loaded(tmp_path):
    make = Maker()
    Results(tmp_path).kept("step", 1, make)
    [path] = tmp_path.glob("*/*.pickle")
    path.unlink()
    data = pickle.dumps(hashlib.md5)
    path.with_stem(hashlib.sha256(data).hexdigest()[:24]).write_bytes(data)
    assert Results(tmp_path).kept("step", 1, make)["text"] == "é"
    assert make.calls == 2


def test_a_result_does_not_replace_one_whose_name_begins_alike(tmp_path):
    Results(tmp_path).write("hiero-weights", "key", 1)
    Results(tmp_path).write("hiero", "key", 2)
    assert Results(tmp_path).has("hiero-weights", "key")
