"""Text is turned into ids a little at a time, and what comes of it can be saved and compared."""

import os
import pickle
import random
import subprocess
import sys
import tracemalloc
from collections import Counter
from hashlib import sha256

import numpy as np
import pytest

from chiasm.formats.language_pair import LanguagePair
from chiasm.storage import results
from chiasm.text import corpus as id_arrays
from chiasm.text.corpus import Links, Sentences
from chiasm.text.modes import learn_language
from chiasm.text.vocabulary import count_words, encode
from chiasm.training.corpus import tokenize, used_pairs
from chiasm.training.held_out import choose_held_out
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import load, load_with_languages

MODES = ["auto", "none", "char"]
TEXT = "the The dog Dog's US us Mr. May may end. wait! “so” ( é e\u0301 3.5 %s 音乐"


def generated(count, longest=9, seed=0):
    rng = random.Random(seed)
    cases = [str, str, str, str.upper, str.lower, str.title]
    lines = (" ".join(rng.choices(TEXT.split(), k=rng.randint(0, longest))) for _ in range(count))
    return [rng.choice(cases)(line) for line in lines] + ["the dog !"]


def as_lists(*parts):
    return [{name: array.tolist() for name, array in part.items()} for part in parts]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(id_arrays, "_RUNS_AT_ONCE", 7)


@pytest.mark.parametrize("mode", MODES)
def test_the_ids_are_those_of_each_line_prepared_alone(small_blocks, mode):
    lines = generated(300)
    language, vocabulary, text = learn_language(lines, mode)
    tokens = [language.prepare(line).tokens for line in lines]
    words, ids = encode(tokens)
    assert as_lists(vocabulary.arrays(), text.fields()) == as_lists(words.arrays(), ids.fields())
    assert count_words(vocabulary, text) == Counter(token for row in tokens for token in row)


@pytest.mark.parametrize("count", [0, 7, 8, 50])
def test_rows_are_selected_across_blocks(small_blocks, count):
    rng = np.random.default_rng(count)
    lists = [rng.permutation(9)[: rng.integers(5)].tolist() for _ in range(30)]
    links = Links.from_lists(map(enumerate, lists))
    rows = rng.integers(30, size=count)
    selected = Sentences.from_lists(lists).select(rows)
    assert [words.tolist() for words in selected] == [lists[row] for row in rows]
    assert list(links.select(rows)) == [links[row] for row in rows]


def test_further_text_loses_only_its_empty_lines():
    corpus = tokenize(load([("a", "b c")], "utf-8"), ["", "c", " ", "d b", ""], TrainOptions())
    assert [words.tolist() for words in corpus.target_text] == [[3, 4]]
    assert [words.tolist() for words in corpus.mono_text] == [[4], [5, 3]]


@pytest.mark.parametrize("mode", MODES)
def test_memory_grows_by_a_few_ids_for_each_token(small_blocks, mode):
    lines = generated(500, longest=80)
    learn_language(lines[:50], mode)  # imports and compiles its patterns
    tracemalloc.start()
    try:
        *_, text = learn_language(lines, mode)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    # Three ids and slack. Newer NumPy counts an array twice at the moment when it grows.
    assert peak < 100_000 + 14 * len(text.words)


def test_new_words_without_end_take_no_more_memory():
    language, *_ = learn_language(generated(50))

    def blocks_after(numbers):
        for n in numbers:
            language.prepare(f"New{n} the word{n}.")
            language.prepare(f"lower{n}")
        return sys.getallocatedblocks()

    filled = blocks_after(range(4500))
    assert blocks_after(range(4500, 6500)) < filled + 500


def saved_steps(memory):
    text, _ = load_with_languages(memory, "utf-8", LanguagePair(None, None))
    pairs = load(np.array([text.sources, text.targets]).T, "utf-8")
    for mode, code in [("auto", "zh"), ("none", None), ("char", None)]:
        corpus = tokenize(text, generated(9), TrainOptions(tokenize=mode, source_lang=code))
        yield text, corpus, used_pairs(corpus), choose_held_out(pairs, corpus, seed=1)


def digest(steps):
    return sha256(pickle.dumps(list(steps))).hexdigest()


@pytest.fixture
def memory(write):
    rows = zip(generated(700, seed=1), generated(700, seed=2), strict=True)
    return write("memory.tsv", "".join(f"{source}\t{target}\n" for source, target in rows))


def test_another_process_saves_the_same_bytes(memory):
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    other = subprocess.run(
        [sys.executable, __file__, memory],
        env=os.environ | {"PYTHONHASHSEED": seed},
        capture_output=True,
        text=True,
        check=True,
    )
    assert other.stdout.strip() == digest(saved_steps(memory))


def test_saved_steps_hold_no_caches_and_no_foreign_objects(memory, tmp_path):
    kept = results.Results(tmp_path)
    for step in saved_steps(memory):
        _, corpus, pairs, held = step
        saved = pickle.dumps(step)
        prepared = corpus.source.language.prepare("The DOG likes 音乐.")
        ids = corpus.source.vocabulary.ids(prepared.tokens)
        assert pickle.dumps(step) == saved
        restored = kept.kept("step", step, lambda step=step: step)
        assert results.digest(restored) == results.digest(step)
        _, corpus, _, restored_held = restored
        assert results.digest(used_pairs(corpus)) == results.digest(pairs)
        assert corpus.source.language.prepare("The DOG likes 音乐.") == prepared
        assert corpus.source.vocabulary.ids(prepared.tokens).tolist() == ids.tolist()
        assert restored_held.dev == held.dev


if __name__ == "__main__":
    print(digest(saved_steps(sys.argv[1])))
