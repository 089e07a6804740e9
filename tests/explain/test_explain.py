import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest

import chiasm
from chiasm.explain.page import page
from chiasm.explain.search_space import search_lines
from chiasm.explain.text import explanation_lines, tree_lines
from chiasm.model.folder import open_model
from chiasm.search.beam import Beam
from chiasm.text.display import is_right_to_left
from chiasm.text.reading import read_lines
from chiasm.training.demo_corpus import demo_files
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.picture.explanation import explain

SENTENCES = [*read_lines(demo_files("test")[0])[:12], "Zork glorps the lamp, and Anna sleeps."]


@pytest.fixture(scope="module", params=["hiero", "phrase"])
def folder(request, demo_model, demo_pairs, tmp_path_factory):
    if request.param == "hiero":
        return demo_model
    folder = tmp_path_factory.mktemp("explain") / "phrase"
    chiasm.train(demo_pairs, folder, system="phrase", tune=False)
    return folder


@pytest.fixture(scope="module")
def swapping(tmp_path_factory):
    """Hebrew to English, with a rule that swaps its gaps."""
    scratch = tmp_path_factory.mktemp("swapping")
    pairs = [("ספר חדש של דן הקטן", "little Dan 's new book"), ("בית", "house"), ("רות", "Ruth")]
    (scratch / "links").write_text("0-4 1-3 2-2 3-1 4-0\n0-0\n0-0\n")
    chiasm.train(
        pairs, scratch / "model", alignment=scratch / "links", preset="chiang2005", tune=False
    )
    model = open_model(scratch / "model")
    return replace(model, weights=model.weights | {"glue": -10.0})


def explained(model, sentence):
    return explain(model, LineDecoder.of(model).translate([sentence])[0])


class Elements(HTMLParser):
    """Each element's tag, attributes and first text. Checks that the tags nest."""

    def __init__(self, html):
        super().__init__()
        self.all, self._open = [], []
        self.feed(html)
        assert not self._open

    def handle_starttag(self, tag, attributes):
        self.all.append({"tag": tag, **dict(attributes)})
        if tag not in ("meta", "link"):
            self._open.append(tag)

    def handle_endtag(self, tag):
        assert self._open.pop() == tag

    def handle_data(self, text):
        if self.all:
            self.all[-1].setdefault("text", text)

    def of_class(self, name):
        return [element for element in self.all if element.get("class") == name]


@pytest.mark.parametrize("offset", [0.0, -2.5])
def test_shares_add_up_to_the_score(folder, offset):
    model = replace(open_model(folder), score_offset=offset)
    for sentence in SENTENCES:
        explanation = explained(model, sentence)
        total = sum(share.score for share in explanation.shares)
        assert total == pytest.approx(explanation.translation.score, abs=1e-4)


def test_every_word_belongs_to_the_one_rule_that_has_it(folder):
    model = open_model(folder)
    for sentence in SENTENCES:
        explanation = explained(model, sentence)
        for side in ("source", "target"):
            written = sorted(
                (place, word.lower())
                for node in explanation.nodes
                for place, word in zip(
                    getattr(node, side).words,
                    [s for s in getattr(node.rule, side) if isinstance(s, str)],
                    strict=True,
                )
            )
            words = getattr(explanation.translation, f"{side}_words")
            assert written == list(enumerate(map(str.lower, words)))


def test_the_tree_names_each_gap(swapping):
    explanation = explained(swapping, "בית של רות")
    assert list(tree_lines(explanation)) == [
        "X → ⟨ X1 של X2 , X2 's X1 ⟩  [0:3]",
        "├─ X1: X → ⟨ בית , house ⟩  [0:1]",
        "└─ X2: X → ⟨ רות , Ruth ⟩  [2:3]",
    ]
    assert [node.target.words for node in explanation.nodes] == [(1,), (2,), (0,)]


def test_examples_are_the_training_lines_that_they_name(cli, folder, demo_pairs):
    out = cli("explain", folder, SENTENCES[2]).out
    examples = re.findall(r"line (\d+): (.*)\n(.*)", out)
    assert examples
    for line, *pair in examples:
        for shown, typed in zip(pair, demo_pairs[int(line) - 1], strict=True):
            assert shown.lower().replace(" ", "") == typed.lower().replace(" ", "")


def test_a_model_without_training_pairs_shows_none(demo_model):
    explanation = explained(replace(open_model(demo_model), examples=None), SENTENCES[0])
    assert "training pair" not in "".join(explanation_lines(explanation)) + page(explanation)


def test_the_search_marks_the_steps_of_the_best_derivation(folder):
    model = open_model(folder)
    for sentence in SENTENCES:
        explanation, lines = (
            explain(
                model,
                LineDecoder(replace(LineDecoder.of(model).setup, reranks=False)).translate(
                    [sentence]
                )[0],
            ),
            list(search_lines(LineDecoder.of(model), sentence)),
        )
        nodes = [node for node in explanation.nodes if node.rule.origin != "ending"]
        text, spans = "\n".join(lines), [node.source.span for node in nodes]
        if explanation.hierarchical:
            marked = re.findall(r"^\* X \[(\d+):(\d+)\]", text, re.MULTILINE)
            assert {range(int(start), int(end)) for start, end in marked} == set(spans)
        else:
            marked = re.findall(r"^\* Stack (\d+)", text, re.MULTILINE)
            sizes = [sum(map(len, spans[: n + 1])) for n in range(len(spans))]
            assert list(map(int, marked)) == sizes
        _, score, *words = lines[-1].split()
        assert float(score) == pytest.approx(explanation.translation.score, abs=1e-4)
        assert (
            words == explanation.translation.target_words[: sum(len(n.target.words) for n in nodes)]
        )


def test_cells_are_called_pruned_only_under_a_beam(demo_model):
    model = open_model(demo_model)

    def pruned(beam):
        heading, *lines = search_lines(
            LineDecoder.of(replace(model, beam=beam)), " ".join(SENTENCES[:3])
        )
        count = sum(line.startswith("    pruned") for line in lines)
        assert f" {count} of them pruned" in heading
        return count

    assert pruned(Beam(pop_limit=5)) == 0 < pruned(Beam(pop_limit=5, guided=True))


def test_markup_and_control_characters_show_as_text(cli, tmp_path):
    words = ["<script>alert(1)</script>", '"><b', "&lt;", "\x1b[2J", "\u202eab", "\x9b1m"]
    pairs = [(f"a {word}", f"b {word}") for word in words]
    chiasm.train(pairs, tmp_path / "model", tokenize="none", tune=False)
    sentence = " ".join([*words, "<i>new\x07"])
    outcome = cli("explain", tmp_path / "model", sentence, "--chart", "--html", tmp_path / "p.html")
    html = (tmp_path / "p.html").read_text("utf-8")
    assert not re.search("[\x07\x1b\x9b\u202e]", outcome.out + html)
    assert r"\x1b[2J" in outcome.out
    elements = Elements(html)
    assert not {"script", "b", "i"} & {element["tag"] for element in elements.all}
    assert set(words[:3]) <= {element["text"] for element in elements.of_class("word")}


def test_the_page_stands_alone_and_draws_every_word_and_link(folder):
    explanation = explained(open_model(folder), " ".join(SENTENCES[:6]))
    html, translation = page(explanation), explanation.translation
    assert not re.search(r"https?:|src=|url\(|@import|<script", html)
    elements = Elements(html)
    drawn = sorted(element["text"] for element in elements.of_class("word"))
    assert drawn == sorted(translation.source_words + translation.target_words)
    assert len(elements.of_class("link")) == len(translation.alignment)


def test_each_sentence_runs_in_its_own_direction(swapping):
    elements = Elements(page(explained(swapping, "בית של רות")))
    x = {element["text"]: float(element["x"]) for element in elements.of_class("word")}
    assert x["בית"] > x["של"] > x["רות"]
    assert x["Ruth"] < x["'s"] < x["house"]
    assert is_right_to_left(["Netflix", "של", "רות", "2024", "."])


@pytest.mark.parametrize("sentence", [SENTENCES[0], ""])
def test_a_notebook_gets_the_picture_with_scoped_styles(folder, sentence):
    translator = chiasm.Translator(folder)
    for result in (translator.translate(sentence), *translator.nbest(sentence, 2)):
        assert isinstance(result, chiasm.Translation)
        root, style, *rest = Elements(result._repr_html_()).all
        assert root["class"] == "chiasm"
        assert sum(element["tag"] == "svg" for element in rest) == 2
        selectors = re.findall(r"([^{}]+)\{", re.sub(r"(?s)/\*.*?\*/", "", style["text"]))
        assert all(selector.strip().startswith(".chiasm") for selector in selectors)


def test_mistakes_are_refused(cli, demo_model, tmp_path):
    cli("explain", demo_model, " ").assert_refused("no words")
    path = tmp_path / "missing" / "page.html"
    cli("explain", demo_model, "Hello.", "--html", path).assert_refused(path)
