import gzip
import pickle
from importlib.resources import files
from typing import get_args

import numpy as np
import pytest

from chiasm.alignment.aligner import align
from chiasm.alignment.drift import find_drift
from chiasm.alignment.options import MAX_LENGTH, AlignOptions, ModelName
from chiasm.execution.scratch import Scratch
from chiasm.execution.workers import Workers
from chiasm.text.corpus import Sentences
from reference.elsewhere import elsewhere

every_model = pytest.mark.parametrize("model", get_args(ModelName))


def encode(lines):
    ids = {}
    rows = [[ids.setdefault(word, len(ids)) for word in line.split()] for line in lines]
    return Sentences.from_lists(rows), list(ids)


def align_lines(sources, targets, workers=None, tables=None, **options):
    (source, source_words), (target, target_words) = encode(sources), encode(targets)
    words = source_words, target_words
    return align(source, target, *words, AlignOptions(**options), workers or Workers(), tables)


def ciphered(count, backwards=False):
    """Sentences without repeated words, and their translation word by word."""
    rng = np.random.default_rng(0)
    rows = [rng.permutation(60)[: rng.integers(2, 12)] for _ in range(count)]
    sources = [" ".join(f"{word}s" for word in row) for row in rows]
    order = -1 if backwards else 1
    return sources, [" ".join(f"{99 - word}t" for word in row[::order]) for row in rows]


def demo_lines(language):
    path = files("chiasm") / "demo_corpus" / f"train.{language}"
    return path.read_text(encoding="utf-8").lower().splitlines()


def drift_of(sources, targets):
    return find_drift(encode(sources)[0], encode(targets)[0], align_lines(sources, targets).scores)


@pytest.mark.parametrize("backwards", [False, True])
@every_model
def test_a_cipher_is_recovered_in_either_word_order(model, backwards):
    sources, targets = ciphered(400, backwards)
    alignment = align_lines(sources, targets, model=model)
    lengths = [len(line.split()) for line in sources]
    expected = [[(i, n - 1 - i if backwards else i) for i in range(n)] for n in lengths]
    for links in alignment.links, alignment.forward, alignment.reverse:
        assert np.mean([a == b for a, b in zip(links, expected, strict=True)]) > 0.95


@pytest.fixture
def small_jobs(monkeypatch):
    monkeypatch.setattr("chiasm.alignment.bitext._SHARD_CELLS", 2000)
    monkeypatch.setattr("chiasm.alignment.blocks._BLOCKS", 4)
    monkeypatch.setattr("chiasm.alignment.best.seed._SAMPLE_SHARDS", 3)
    monkeypatch.setattr("chiasm.alignment.best.counting._TARGET_WORDS_PER_PART", 200)


def contents(alignment):
    links = alignment.links, alignment.forward, alignment.reverse
    return *map(list, links), alignment.scores.tobytes(), pickle.dumps(alignment.tables)


@every_model
@pytest.mark.usefixtures("small_jobs")
def test_threads_and_clusters_change_nothing(model, tmp_path):
    lines = demo_lines("en")[:300], demo_lines("de")[:300]
    expected = contents(align_lines(*lines, model=model))
    for workers in Workers(2), elsewhere(tmp_path):
        assert contents(align_lines(*lines, workers, model=model)) == expected


@pytest.mark.parametrize("room", [0, 50_000])
@pytest.mark.usefixtures("small_jobs")
def test_spilling_changes_nothing_and_leaves_nothing_behind(room, tmp_path):
    lines, scratch = (demo_lines("en")[:300], demo_lines("de")[:300]), Scratch(tmp_path, room)
    assert contents(align_lines(*lines, Workers(2, scratch))) == contents(align_lines(*lines))
    assert not list(tmp_path.iterdir())
    assert scratch.claim(room)


@pytest.mark.usefixtures("small_jobs")
def test_saved_tables_give_the_same_links_anywhere(tmp_path):
    tables = align_lines(demo_lines("en")[:300], demo_lines("de")[:300]).tables
    lines = demo_lines("en")[300:600], demo_lines("de")[300:600]
    expected = contents(align_lines(*lines, tables=tables))
    for workers in Workers(2), elsewhere(tmp_path):
        assert contents(align_lines(*lines, workers, tables)) == expected


@pytest.mark.usefixtures("small_jobs")
def test_the_size_of_jobs_changes_no_link(monkeypatch):
    lines = demo_lines("en")[:300], demo_lines("de")[:300]
    expected = list(align_lines(*lines).links)
    monkeypatch.setattr("chiasm.alignment.blocks._BLOCKS", 1)
    monkeypatch.setattr("chiasm.alignment.best.counting._TARGET_WORDS_PER_PART", 1 << 20)
    assert list(align_lines(*lines).links) == expected


@every_model
def test_empty_and_overlong_pairs_get_no_links_and_change_nothing(model):
    sources, targets = ciphered(50)
    plain = align_lines(sources, targets, model=model)
    long = f"{sources[0].split()[0]} " * (MAX_LENGTH + 1)
    padded = align_lines([*sources, "", long, "a"], [*targets, "b", "b", ""], model=model)
    assert list(padded.links) == [*plain.links, [], [], []]
    assert list(align_lines(["", "a"], ["b", ""], model=model).links) == [[], []]
    assert len(align_lines([], [], model=model).links) == 0


@pytest.mark.parametrize(
    ("sources", "targets"),
    [
        (["a dog", "a cat"], ["un chien", "un chat"]),
        (["the dog runs", "good morning"], ["der hund rennt", "guten tag"]),
        (["the dog runs home"] * 50, ["der köter läuft weg"] * 50),
        (["yes"], ["oui"]),
    ],
)
def test_tiny_corpora(sources, targets):
    for model in get_args(ModelName):
        assert np.isfinite(align_lines(sources, targets, model=model).scores).all()
    diagonals = [[(i, i) for i in range(len(line.split()))] for line in sources]
    assert list(align_lines(sources, targets).links) == diagonals


@every_model
def test_the_longest_and_most_lopsided_pairs_stay_finite(model):
    sources, targets = ciphered(50)
    long = " ".join(f"w{n % 300}" for n in range(MAX_LENGTH))
    alignment = align_lines([*sources, long, "x"], [*targets, "y", long], model=model)
    assert np.isfinite(alignment.scores).all()


def test_a_mismatched_pair_scores_lowest():
    sources, targets = ciphered(300)
    targets[7] = targets[100]
    assert align_lines(sources, targets).scores.argmin() == 7


@pytest.mark.parametrize("size", [300, 1200])
def test_drift_is_found_in_either_file_and_only_when_present(size):
    sources, targets = demo_lines("en")[:size], demo_lines("de")[:size]
    assert drift_of(sources, targets) is None
    for slip in 0, size // 2:
        shifted = [*targets[:slip], *targets[slip + 1 :], targets[slip]]
        assert drift_of(sources, shifted) == pytest.approx(slip, abs=10)
        assert drift_of(shifted, sources) == pytest.approx(slip, abs=10)


def test_drift_is_found_among_sentences_of_one_length():
    sources, targets = ([" ".join(line.split()[:2]) for line in side] for side in ciphered(600))
    assert drift_of(sources, targets) is None
    shifted = [*targets[:300], *targets[301:], targets[300]]
    assert drift_of(sources, shifted) == pytest.approx(300, abs=10)


@pytest.mark.parametrize(("language", "pairs", "limit"), [("zh", 3000, 0.25), ("fr", 6000, 0.09)])
def test_error_rate_against_gold_links(shared_data, language, pairs, limit):
    def last_lines(side):
        path = shared_data / "alignment" / f"{language}-en.{side}.gz"
        return gzip.decompress(path.read_bytes()).decode().split("\n")[-pairs - 1 : -1]

    gold = (shared_data / "alignment" / f"{language}-en.gold").read_text("utf-8").splitlines()
    links = list(align_lines(last_lines(language), last_lines("en")).links)[-len(gold) :]
    hits = total = 0
    for line, pair in zip(gold, links, strict=True):
        found, sure = {f"{i}-{j}" for i, j in pair}, {x for x in line.split() if "-" in x}
        hits += len(found & sure) + len(found & set(line.replace("?", "-").split()))
        total += len(found) + len(sure)
    assert 1 - hits / total < limit
