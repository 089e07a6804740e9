from collections import Counter
from dataclasses import replace

from chiasm.explain.coverage import Fraction, measure_coverage
from chiasm.model.folder import open_model
from chiasm.model.rules import find_rules
from chiasm.text.reading import read_lines
from chiasm.training.demo_corpus import demo_files
from chiasm.translation.decoding.line_decoder import LineDecoder


def share(items, among):
    return Fraction(sum(item in among for item in items), len(items))


def test_coverage_equals_looking_every_ngram_up(demo_model):
    model = open_model(demo_model)
    lines = [*read_lines(demo_files("test")[0]), "", "The zebra sees a zebra and a yak."]
    language, vocabulary = model.source.language, model.source.vocabulary
    sentences = [
        segment.body
        for segment in LineDecoder.of(replace(model, rereads_unknown=False)).read(lines)
    ]
    tokens = [token for sentence in sentences for token in sentence]
    sides = {rule.source for rule in find_rules(model, None)}
    ruled = {token for token in tokens if (language.plain(token),) in sides}

    coverage = measure_coverage(model, lines)
    assert coverage.known_tokens == share(tokens, vocabulary)
    assert coverage.known_types == share(set(tokens), vocabulary)
    assert coverage.ruled_tokens == share(tokens, ruled)
    assert coverage.ruled_types == share(set(tokens), ruled)
    assert coverage.unknown == Counter(t for t in tokens if t not in vocabulary).most_common()
    plain = [tuple(map(language.plain, sentence)) for sentence in sentences]
    for n in (2, 3, 4):
        ngrams = [words[i : i + n] for words in plain for i in range(len(words) - n + 1)]
        assert coverage.ngrams[n] == share(ngrams, sides)


def test_the_command_reports_unknown_words(cli, demo_model, write):
    text = write("text", "the zebra , the zebra\n".encode("utf-16"))
    out = cli("info", demo_model, "--coverage", text, "--encoding", "utf-16").out
    assert "60.0%  3 of 5 tokens" in out
    assert "2  zebra" in out


def test_an_empty_file_has_no_percentages(cli, demo_model, write):
    outcome = cli("info", demo_model, "--coverage", write("empty", ""))
    assert "0 of 0 tokens" in outcome.out
    assert "%" not in outcome.out


def test_a_missing_file_is_refused(cli, demo_model, tmp_path):
    cli("info", demo_model, "--coverage", tmp_path / "gone").assert_refused("gone")


def test_each_sentence_may_have_its_own_row(cli, demo_model, write):
    text = write("text", "the zebra , the zebra\n\nthe dog\n")
    _, *rows = cli("info", demo_model, "--coverage", text, "--by-sentence").out.splitlines()
    assert [row.split()[:3] for row in rows] == [
        ["1", "5", "60.0%"],
        ["2", "0", "-"],
        ["3", "2", "100.0%"],
    ]
    assert rows[0].endswith("the zebra , the zebra  [unknown: zebra]")
    cli("info", demo_model, "--by-sentence").assert_refused("--coverage")
