import pickle
from collections import Counter

import pytest

import chiasm

PAIRS = [("das Haus", "the house"), ("das Buch", "the book"), ("ein Buch", "a book")]


def model_one(pairs):
    """Return t(emitted | given) after five rounds of EM."""
    table = {}
    for _ in range(5):
        counts, totals = Counter(), Counter()
        for given, emitted in pairs:
            for word in emitted.split():
                cells = [(other, word) for other in (None, *given.split())]
                for cell in cells:
                    share = table.get(cell, 1) / sum(table.get(own, 1) for own in cells)
                    counts[cell] += share
                    totals[cell[0]] += share
        table = {cell: count / totals[cell[0]] for cell, count in counts.items()}
    return table


def test_the_lexicon_of_model_one_is_the_textbooks():
    forward, reverse = model_one(PAIRS), model_one([pair[::-1] for pair in PAIRS])
    lexicon = chiasm.align(PAIRS, model="ibm1").lexicon
    assert {pair[:2] for pair in lexicon} == {*forward, *(cell[::-1] for cell in reverse)}
    for source, target, onward, back in lexicon:
        assert onward == pytest.approx(forward.get((source, target), 0))
        assert back == pytest.approx(reverse.get((target, source), 0))


@pytest.mark.parametrize("model", ["best", "hmm", "diagonal"])
def test_a_words_likeliest_translation_comes_first(demo_pairs, model):
    lexicon = chiasm.align(demo_pairs[:400], model=model, tokenize="auto", threads=1).lexicon
    of_dog = [pair for pair in lexicon if pair.source == "dog"]
    assert of_dog[0].target.lower() == "hund"
    assert min(of_dog[0][2:]) > 0.5
    assert sum(pair.p_target_given_source for pair in of_dog) <= 1 + 1e-6


def test_a_saved_aligner_and_the_command_give_the_same_lexicon(demo_pairs, cli, write, tmp_path):
    trained = chiasm.align(demo_pairs[:100], save=tmp_path / "aligner")
    assert chiasm.align([], load=tmp_path / "aligner").lexicon == trained.lexicon != []
    assert pickle.loads(pickle.dumps(trained)).lexicon == trained.lexicon
    text = write("pairs", "".join(f"{source} ||| {target}\n" for source, target in PAIRS))
    assert cli("align", text, "--model", "ibm1", "--lexicon", tmp_path / "t.tsv").status == 0
    rows = [line.split("\t") for line in (tmp_path / "t.tsv").read_text("utf-8").splitlines()]
    for row, pair in zip(rows, chiasm.align(PAIRS, model="ibm1").lexicon, strict=True):
        assert row[:2] == [word or "" for word in pair[:2]]
        assert list(map(float, row[2:])) == pytest.approx(pair[2:], rel=1e-5)


def test_token_lists_are_aligned_as_they_are():
    tokens = [(source.split(), tuple(target.split())) for source, target in PAIRS]
    assert chiasm.align(tokens, model="ibm1") == chiasm.align(PAIRS, model="ibm1")
    *_, links, empty = chiasm.align([*tokens, (["New York", "Buch"], ["NY", "book"]), ([], [])])
    assert (links, links.source_words, empty) == ([(0, 0), (1, 1)], ["New York", "Buch"], [])
    for pairs, options, cause in (
        ([*tokens, PAIRS[0]], {}, "Pair 4"),
        ([(["a", ""], ["b"])], {}, "Pair 1"),
        ([(["a"], "b")], {}, "Pair 1"),
        (tokens, {"tokenize": "auto"}, "tokens already"),
    ):
        with pytest.raises(chiasm.ChiasmError, match=cause):
            chiasm.align(pairs, **options)


def test_links_come_with_the_tokens_that_they_count(demo_model):
    pair = [("Maria sees the dog.", "Maria sieht den Hund.")]
    for options in ({"tokenize": "auto"}, {"load": demo_model}):
        [links] = chiasm.align(pair, **options)
        assert links.source_words == ["Maria", "sees", "the", "dog", "."]
    assert ("dog", "Hund") in [(links.source_words[i], links.target_words[j]) for i, j in links]


def test_a_lone_no_break_space_is_a_word_and_is_counted(cli, write, caplog):
    [links] = chiasm.align([("prix \u00a0 total", "total price")])
    assert links.source_words == ["prix", "\u00a0", "total"]
    assert "source side of the given pairs, 1 word is nothing but a no-break" in caplog.text
    outcome = cli(
        "align", write("en", "price\ntotal price\n"), write("fr", "prix\n\u00a0 \u00a0\n")
    )
    assert "target side" in outcome.err
    assert "2 words are" in outcome.err
    assert "U+00A0 on line 2" in outcome.err
