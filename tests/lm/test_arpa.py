import gzip
import io
from dataclasses import asdict

import numpy as np
import pytest

from chiasm.errors import ChiasmError
from chiasm.execution.workers import Workers
from chiasm.lm.arpa import RESERVED_WORDS, read_arpa, write_arpa
from chiasm.lm.kneser_ney import estimate
from chiasm.text.corpus import FIRST_WORD, UNKNOWN_WORD, Sentences
from reference.backoff import entries, sentence_log10

WORDS = [*RESERVED_WORDS, "12\u00a0500", "1.5", "\\end\\", "#", "%s", "a\u2028b", "狗", "nan"]

# `b </s>` is a hole.
MODEL = """\\data\\
ngram 1=5
ngram 2=2
ngram 3=2

\\1-grams:
-1\t<unk>\t-0.5
0\t<s>\t-0.25
-2\t</s>
-3\ta\t0.125
-4\tb\t-0.75

\\2-grams:
-1.5\t<s> a\t-0.5
-2.5\ta b

\\3-grams:
-0.5\t<s> a b
-0.25\ta b </s>

\\end\\
"""


def read(text):
    return read_arpa(text.split("\n"), "model.arpa")


def random_text(lines, longest):
    random = np.random.default_rng(lines)
    lengths = random.integers(longest + 1, size=lines)
    return [random.integers(FIRST_WORD, len(WORDS), length).tolist() for length in lengths]


def written(order, longest=8):
    ngrams = estimate(Sentences.from_lists(random_text(80, longest)), len(WORDS), order, Workers())
    file = io.StringIO()
    write_arpa(ngrams, WORDS, file)
    return ngrams, file.getvalue()


def assert_scores_as_kenlm(path, ngrams, words):
    """On sentences strung together from the model's own n-grams and unknown words."""
    peer = pytest.importorskip("kenlm").Model(str(path))
    random = np.random.default_rng(0)
    pieces = [(UNKNOWN_WORD,), *entries(ngrams)]
    for _ in range(500):
        chosen = [pieces[i] for i in random.integers(len(pieces), size=3)]
        ids = [word for piece in chosen for word in piece if words[word] not in ("<s>", "</s>")]
        expected = peer.score(" ".join(words[word] for word in ids))
        assert sentence_log10(ngrams, ids) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("longest", [1, 8])
@pytest.mark.parametrize("order", range(1, 7))
def test_reading_gives_back_what_was_written(order, longest):
    ngrams, text = written(order, longest)
    again, words = read(text)
    assert words == WORDS
    for name, values in asdict(ngrams).items():
        np.testing.assert_array_equal(getattr(again, name), values, strict=True)


@pytest.mark.parametrize("order", range(2, 7))
def test_kenlm_scores_our_file_as_we_do(order, tmp_path):
    ngrams, text = written(order)
    (tmp_path / "ours.arpa").write_bytes(text.encode())
    assert_scores_as_kenlm(tmp_path / "ours.arpa", ngrams, WORDS)


@pytest.mark.parametrize(
    "name",
    ["arpa/test.arpa", "arpa/test_nounk.arpa", "moses-phrase/europarl.lm", "joshua-bn-en/lm.gz"],
)
def test_other_toolkits_files_score_as_in_kenlm(name, shared_data, tmp_path):
    content = (shared_data / "peer-models" / name).read_bytes()
    content = gzip.decompress(content) if name.endswith(".gz") else content
    (tmp_path / "peer.arpa").write_bytes(content)
    assert_scores_as_kenlm(tmp_path / "peer.arpa", *read(content.decode()))


def test_a_hole_gets_its_backed_off_probability():
    ngrams, words = read(MODEL)
    assert entries(ngrams)[words.index("b"), words.index("</s>")] == (-0.75 - 2, 0)
    assert sentence_log10(ngrams, [words.index("a"), words.index("b")]) == -1.5 - 0.5 - 0.25


def test_a_hole_may_serve_as_a_context():
    ngrams, words = read(MODEL.replace("a b </s>", "a b a").replace("<s> a b", "b a b"))
    assert entries(ngrams)[tuple(map(words.index, "bab"))] == (-0.5, 0)


@pytest.mark.parametrize(
    "text",
    [
        MODEL.replace("\n", "\r\n"),
        MODEL.replace("\t", "  "),
        MODEL.replace("<unk>", "<UNK>"),
        MODEL.replace("ngram 2=2", "ngram  2=   2"),
        MODEL.replace("<s> a b", "<s> a b\t0"),
        "# a comment\n\n" + MODEL,
    ],
)
def test_variant_layouts_give_the_same_model(text):
    (ngrams, words), (expected, expected_words) = read(text), read(MODEL)
    assert (entries(ngrams), words) == (entries(expected), expected_words)


def test_a_missing_unknown_word_is_supplied_with_a_warning(caplog):
    ngrams, _ = read(MODEL.replace("-1\t<unk>\t-0.5\n", "").replace("1=5", "1=4"))
    assert entries(ngrams)[UNKNOWN_WORD,] == (-100, 0)
    assert "model.arpa has no <unk>" in caplog.text


def test_probability_zero_stays_finite():
    ngrams, _ = read(MODEL.replace("0\t<s>", "-inf\t<s>"))
    assert np.isfinite(ngrams.log_prob).all()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (MODEL, "", "line 1: the file ends"),
        ("\\data\\", "mmap lm", "line 1: expected .data"),
        ("ngram 1=5", "ngram 1=five", "line 2: expected 'ngram 1="),
        ("ngram 2=2\n", "", "line 3: expected 'ngram 2="),
        ("3=2\n", "3=2\nngram 4=0\nngram 5=0\nngram 6=0\nngram 7=0", "line 8: the order is too"),
        ("2=2", "2=3", "line 17: the 2-grams end after 2 of 3"),
        ("2=2", "2=1", "line 15: expected .3-grams:"),
        ("\\end\\\n", "", "line 21: the file ends without"),
        ("0\t<s>", "0\tc", "1-grams lack <s>"),
        ("-2\t</s>", "-2\tc", "1-grams lack </s>"),
        ("-2.5\ta b", "-2.5\ta c", "line 15: the word 'c'"),
        ("-2.5\ta b", "-2.5\ta", "line 15: expected a log10 probability"),
        ("-2.5\ta b", "-2.5\ta b a", "line 15: expected a log10 probability"),
        ("-2.5", "-2,5", "line 15: expected a log10 probability"),
        ("-2.5", "2.5", "line 15: a log10 probability must be"),
        ("-2.5", "nan", "line 15: a log10 probability must be"),
        ("0.125", "inf", "line 10: a back-off weight must be finite"),
        ("0.125", "1e99", "line 10: a back-off weight must be finite"),
        ("0.125", "nan", "line 10: a back-off weight must be finite"),
        ("a b </s>", "a b </s>\t-1", "line 19: the highest order"),
        ("a b </s>", "b b </s>", "line 19: this n-gram's context"),
        ("a b </s>", "<s> a b", "line 19: this n-gram is listed twice"),
        ("-4\tb", "-4\ta", "line 11: this n-gram is listed twice"),
    ],
)
def test_faults_are_named_by_line(old, new, message):
    with pytest.raises(ChiasmError, match=f"model.arpa.*{message}"):
        read(MODEL.replace(old, new))


def test_scores_that_would_overflow_are_cut():
    ngrams, _ = read(MODEL.replace("-3\ta\t0.125", "-3e38\ta\t3e38"))
    assert (ngrams.log_prob.min(), ngrams.backoff.max()) == pytest.approx((-1e15, 1e15))
