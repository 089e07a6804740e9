import random
import re
import sys

import pytest

from chiasm.errors import ChiasmError
from chiasm.text.language import tokenize_plain
from chiasm.text.reading import read_lines
from chiasm.text.trees.brackets import MAX_DEPTH
from chiasm.text.trees.dependencies import NO_HEAD, subtree_spans
from chiasm.text.trees.parsers import TreeFile, open_parser, read_trees
from chiasm.text.trees.tree import constituents
from reference.subtrees import naive_subtree_spans

DOG = "(S (NP (DT the) (NN dog)) (VBZ barks))"
DOG_SPANS = {(0, 1), (1, 2), (2, 3), (0, 2), (0, 3)}


def conllu(*rows):
    return "".join(f"{i}\t{form}\t_\t_\t_\t_\t{head}\t_\t_\t_\n" for i, form, head in rows) + "\n"


GERMAN = "# text = Geh zum Haus\n" + conllu(
    (1, "Geh", 0),
    ("1.1", "du", "_"),
    ("2-3", "zum", "_"),
    (2, "zu", 4),
    (3, "dem", 4),
    (4, "Haus", 1),
)


def trees(text):
    return read_trees(text.split("\n"), "trees")


def spans(text, sentence):
    return constituents(trees(text)[0], sentence.split(" "), 1)


@pytest.mark.parametrize(
    "text",
    [
        DOG,
        f"( {DOG} )",
        "\n(ROOT\n  (S (NP (DT the)\n\n (NN dog))\n (VBZ barks)))\n",
        "(S (NP (DT The) (NN DOG)) (NP (-NONE- *T*-1)) (VBZ barks))",
    ],
)
def test_ways_to_write_brackets(text):
    assert spans(text, "the dog barks") == DOG_SPANS


def test_empty_lines_are_missing_parses_unless_trees_are_spread():
    assert [len(t.words) for t in trees(f"{DOG}\n\n()\n(())\n{DOG}")] == [3, 0, 0, 0, 3]
    assert [len(t.words) for t in trees(f"(S\n{DOG})\n\n()\n\n{DOG}")] == [3, 0, 3]


def test_treebank_spellings():
    text = r"(S (P -LRB- 1\/2 -RRB-) (Q `` é ''))"
    assert spans(text, "( 1/2 ) “ e\u0301 ”") == {(0, 3), (3, 6), (0, 6)}
    assert spans("(S (P -LRB-) x)", "- LRB - x") == {(0, 3), (0, 4)}


def test_spans_cross_tokenisations():
    text = "(S (NP I) (VP (V do) (NEG n't) (NP New-York)))"
    assert spans(text, "I don't New - York") == {(0, 1), (2, 5), (1, 5), (0, 5)}


def test_a_token_of_white_space_is_in_no_constituent_of_its_own():
    assert spans("(S (A a) (B b))", "a \u00a0 b") == {(0, 1), (2, 3), (0, 3)}


def test_multiword_tokens_match_either_spelling():
    assert spans(GERMAN, "geh zum haus") == {(1, 3), (0, 3)}
    assert spans(GERMAN, "geh zu dem haus") == {(1, 2), (2, 3), (1, 4), (0, 4)}


def test_conllu_without_heads_is_no_parse():
    assert spans(conllu((1, "a", "_"), (2, "b", "_")), "a b") == set()


def test_subtrees_equal_the_naive_ones():
    generator = random.Random(0)
    for _ in range(300):
        order = generator.sample(range(length := generator.randint(1, 9)), length)
        heads = {word: generator.choice([NO_HEAD, *order[:n] * 3]) for n, word in enumerate(order)}
        listed = [heads[word] for word in range(length)]
        assert subtree_spans(listed, "") == naive_subtree_spans(listed)


def test_deep_trees_need_no_recursion():
    assert spans("(X " * MAX_DEPTH + "a" + ")" * MAX_DEPTH, "a") == {(0, 1)}
    assert len(subtree_spans([NO_HEAD, *range(4999)], "")) == 5000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{DOG}\n(S (NP a)\n{DOG}", "line 2: the tree that starts here is never closed"),
        (f"{DOG}\n{DOG})", "line 2: “)” stands outside"),
        ("(X " * (MAX_DEPTH + 1), "line 1: the tree is more than 10,000 brackets deep"),
        ("the dog barks", "line 1: CoNLL-U has 10 columns"),
        (conllu((1, "a", 0), (2, "b", 3)), "line 2: the head is “3”"),
        (conllu((1, "a", 0), (1, "b", 0)), "line 2: the ID is “1” where 2 is due"),
        (conllu((1, "a", 0), (2, "b", 3), (3, "c", 2)), "word 2 of the sentence"),
        (conllu(("1-2", "ab", "_"), (1, "a", 0)), "reaches to word 2"),
    ],
    ids=range(8),
)
def test_bad_trees_are_named_by_line(text, message):
    with pytest.raises(ChiasmError, match=re.escape(message)):
        trees(text)


def test_a_mismatch_shows_where_the_words_part(write):
    file = TreeFile(write("a.tree", f"{DOG}\n{DOG}\n"))
    with pytest.raises(ChiasmError, match=r"line 2: .* line 3 .*“dog barks” .* “cat barks”"):
        file.parse([["the", "dog", "barks"], [], ["the", "cat", "barks"]])


def test_a_file_has_as_many_trees_as_the_text_has_sentences(write):
    path, sentence = write("a.tree", f"{DOG}\n\n{DOG}\n\n"), ["the", "dog", "barks"]
    short = TreeFile(path)
    assert [bool(tree.words) for tree in short.parse([sentence, []])] == [True, False]
    with pytest.raises(ChiasmError, match="line 3: the text ends at line 2"):
        short.finish()
    with pytest.raises(ChiasmError, match="no tree left for line 5"):
        TreeFile(path).parse([sentence] * 5)


def test_missing_spacy_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(ChiasmError, match=re.escape('pip install ".[spacy]"')):
        open_parser("spacy:zh_core_web_sm")


def test_spacy_parses_our_tokens():
    pytest.importorskip("zh_core_web_sm")
    tokens = ["中国", "的", "经济", "发展", "很快", "。"]
    tree, empty = open_parser("spacy:zh_core_web_sm").parse([tokens, []])
    assert (list(tree.words), empty.words) == (tokens, ())
    assert {(0, 2), (0, 6)} <= tree.spans
    with pytest.raises(ChiasmError, match="has no parser"):
        open_parser("spacy:blank:en").parse([["a"]])
    with pytest.raises(ChiasmError, match="cannot load the pipeline"):
        open_parser("spacy:no_such_pipeline")


@pytest.mark.parametrize("part", ["dev", "test"])
def test_gold_trees_match_both_tokenisations(shared_data, part):
    lines = read_lines(shared_data / "pud" / f"{part}.zh")
    gold = read_trees(read_lines(shared_data / "pud" / f"{part}.zh.tree"), "pud")
    for line, tree in zip(lines, gold, strict=True):
        assert constituents(tree, line.split(" "), 1) == tree.spans
        tokens = tokenize_plain(line.replace(" ", ""), code="zh")
        assert (0, len(tokens)) in constituents(tree, tokens, 1)
