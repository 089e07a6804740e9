import random
import subprocess
import sys

import pytest
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.significance import PairedTest

from chiasm.errors import ChiasmError
from chiasm.metrics.evaluation import bleu, evaluate

WORDS = ["A", "dog", "dogs", "runs,", "over", "the", "green", "field", "today."]
REFERENCES = [" ".join(random.Random(line).choices(WORDS, k=4 + line % 5)) for line in range(30)]


def new_metrics():
    return {"bleu": BLEU(), "chrf": CHRF(), "ter": TER(), "chrfpp": CHRF(word_order=2)}


def garbled(share, seed=0):
    chance = random.Random(seed)
    rows = [[w for w in line.split() if chance.random() > share] for line in REFERENCES]
    return [" ".join(row) for row in rows]


def test_scores_and_signatures_are_sacrebleus():
    hypotheses = garbled(0.2)
    scores = evaluate(hypotheses, REFERENCES)
    for name, metric in new_metrics().items():
        assert getattr(scores, name) == metric.corpus_score(hypotheses, [REFERENCES]).score
        assert scores.signatures[name] == str(metric.get_signature())
    expected = BLEU().corpus_score(hypotheses, [REFERENCES])
    assert scores.precisions == tuple(expected.precisions)
    assert (scores.brevity_penalty, scores.length_ratio) == (expected.bp, expected.ratio)
    assert bleu(hypotheses, REFERENCES, None) == expected.score
    assert (scores.baseline, scores.p_values, scores.intervals) == (None, {}, {})


def test_the_number_of_references_may_vary():
    hypotheses = garbled(0.3)
    second = [line if i % 2 else None for i, line in enumerate(garbled(0.1, seed=1))]
    references = [a if b is None else [a, b] for a, b in zip(REFERENCES, second, strict=True)]
    scores = evaluate(hypotheses, references)
    assert scores.bleu == BLEU().corpus_score(hypotheses, [REFERENCES, second]).score
    assert scores.ter == TER().corpus_score(hypotheses, [REFERENCES, second]).score
    assert "nrefs:var" in scores.signatures["bleu"]


def test_p_values_agree_with_sacrebleus_approximate_randomisation():
    baseline, system = garbled(0.25, seed=1), garbled(0.2, seed=2)
    scores = evaluate(system, REFERENCES, baseline=baseline, seed=12345)
    metrics = new_metrics()
    peer = PairedTest(
        [("a", baseline), ("b", system)], metrics, [REFERENCES], test_type="ar", n_samples=4000
    )
    _, results = peer()
    expected = [results[name][1].p_value for name in ("BLEU", "chrF2", "TER", "chrF2++")]
    found = list(scores.p_values.values())
    assert found.pop(2) >= expected.pop(2)  # TER has many ties, which sacreBLEU does not count
    assert found == pytest.approx(expected, abs=0.04)
    assert scores.baseline == evaluate(baseline, REFERENCES)


def test_only_a_real_difference_is_significant(monkeypatch):
    monkeypatch.setattr("chiasm.metrics.significance.SHUFFLES", 500)
    assert max(evaluate(garbled(0.1), REFERENCES, baseline=garbled(0.6)).p_values.values()) < 0.01
    assert min(evaluate(garbled(0.1), REFERENCES, baseline=garbled(0.1)).p_values.values()) == 1
    assert min(evaluate(["a b c d"], ["a b c d"], baseline=["a"]).p_values.values()) == 1


def test_empty_lines_score_zero():
    scores = evaluate(["", ""], ["a dog", ""])
    assert (scores.bleu, scores.chrf, scores.ter) == (0, 0, 100)


@pytest.mark.parametrize(("text", "name"), [("狗在草地上跑。", "zh"), ("犬が走る。", "ja-mecab")])
def test_unspaced_references_get_a_warning_that_names_the_option(text, name, caplog):
    assert evaluate([text], [text], tokenize="char").bleu == pytest.approx(100)
    evaluate(["He wrote 狗 on the wall."], ["He wrote 狗 on the wall."])
    assert not caplog.text
    evaluate([text], [text])
    assert f"--tokenize {name}" in caplog.text


def test_tokenised_text_is_scored_without_complaint(caplog):
    lines = ["a dog runs ."] * 100
    assert bleu(lines, lines, "none") == pytest.approx(100)
    assert not caplog.text


@pytest.mark.parametrize(
    ("hypotheses", "references", "options", "message"),
    [
        (["a", "b"], ["a"], {}, "translation has 2 lines, but the references have 1"),
        (["a"], ["a"], {"baseline": []}, "baseline has 0 lines"),
        ([], [], {}, "no reference lines"),
        (["a", "b"], ["a", []], {}, "Line 2 has no reference"),
        ("a", ["a"], {}, "list of strings"),
        (["a"], "a", {}, "one string"),
        (["a"], ["a"], {"tokenize": "moses"}, "no tokenizer 'moses'.*13a"),
    ],
)
def test_bad_input_is_refused(hypotheses, references, options, message):
    with pytest.raises(ChiasmError, match=message):
        evaluate(hypotheses, references, **options)


def test_a_missing_tokenizer_library_is_named(monkeypatch):
    monkeypatch.setattr("sacrebleu.tokenizers.tokenizer_ja_mecab.MeCab", None)
    with pytest.raises(ChiasmError, match="pip install sacrebleu"):
        evaluate(["犬"], ["犬"], tokenize="ja-mecab")


def test_scoring_does_not_load_the_compiler():
    code = (
        "import sys, chiasm.metrics.evaluation as e; e.evaluate(['a'], ['a']);"
        "print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
