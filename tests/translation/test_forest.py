import math
import xml.etree.ElementTree as ET

import pytest

import chiasm
from reference.written_grammars import WrittenCase

SENTENCE = "My sister turns the old radio on."
BRACKETINGS = ["[X] ||| a ||| b ||| p=-1", "[X] ||| [X,1] a [X,2] ||| [X,2] b [X,1] ||| p=-1"]


def inside(forest):
    """The homework: the logarithm of the sum over all derivations."""
    totals = [0.0] * len(forest.nodes)
    for edge in forest.edges:
        totals[edge.head] += math.exp(edge.score) * math.prod(totals[t] for t in edge.tails)
    return math.log(totals[-1])


def texts_of(svg):
    return [element.text or "" for element in ET.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("seed", range(25))
def test_a_forest_has_what_exhaustive_search_finds(seed):
    case = WrittenCase(seed)
    forest = case.translator.forest(case.sentence)
    assert forest.derivation_count == len(case.scores)
    assert inside(forest) == pytest.approx(math.log(sum(map(math.exp, case.scores))), abs=1e-4)
    goal = forest.nodes[-1]
    assert goal.score == pytest.approx(max(case.scores)) == case.best[" ".join(goal.words)]
    expected = sorted(case.best.values(), reverse=True)[:10]
    assert [result.score for result in forest.kbest(10)] == pytest.approx(expected)


def test_nodes_and_edges_say_what_they_cover():
    rules = ["[X] ||| chat ||| cat ||| p=-1", "[X] ||| [X,1] noir ||| black [X,1] ||| p=-2"]
    forest = chiasm.Translator.from_rules(rules).forest("chat noir")
    [node] = [n for n in forest.nodes if (n.label, n.start, n.end) == ("X", 0, 2)]
    [edge] = node.edges
    assert (node.words, node.score, edge.score) == (("black", "cat"), -3, -2)
    assert (edge.head, edge.rule.source, edge.rule.features) == (node.id, (1, "noir"), {"p": -2})
    assert [forest.nodes[tail].words for tail in edge.tails] == [("cat",)]
    assert (forest.nodes[-1].label, forest.source_words) == ("goal", ["chat", "noir"])


def test_the_count_is_exact_beyond_any_machine_integer():
    rules = [f"[X] ||| a ||| {word} ||| p=-1" for word in "xyz"]
    assert chiasm.Translator.from_rules(rules).forest("a " * 100).derivation_count == 3**100


@pytest.mark.parametrize("system", ["hiero", "phrase"])
def test_the_forest_of_a_trained_model_has_its_translation(demo_model, phrase_model, system):
    translator = chiasm.Translator(demo_model if system == "hiero" else phrase_model)
    forest, best = translator.forest(SENTENCE), translator.translate(SENTENCE)
    translator.translate("The dog sleeps.")  # which takes over the decoder's buffers
    first, second = forest.kbest(2)
    assert (first.text, first.score) == (best.text, best.score)
    assert second.text != first.text
    assert all(tail < edge.head for edge in forest.edges for tail in edge.tails)
    assert (forest.nodes[-1].start, forest.nodes[-1].end) == (0, 7)
    assert "sister" in texts_of(forest.svg())
    assert translator.forest("").derivation_count == 1


def test_the_picture_keeps_text_as_text_and_can_be_saved(tmp_path):
    forest = chiasm.Translator.from_rules(BRACKETINGS).forest("a <b>&\x1b a")
    forest.save(tmp_path / "forest.svg")
    saved = (tmp_path / "forest.svg").read_text("utf-8")
    assert "<b>&\\x1b" in texts_of(saved)
    assert saved in forest._repr_html_()
    for path in (tmp_path / "forest.png", tmp_path / "missing" / "forest.svg", None):
        with pytest.raises(chiasm.ChiasmError):
            forest.save(path)


@pytest.mark.parametrize("length", [0, 15, 120])
def test_the_picture_of_a_large_forest_is_small(length):
    svg = chiasm.Translator.from_rules(BRACKETINGS).forest("a " * length).svg()
    assert len(svg) < 50_000
    assert any("are shown" in text for text in texts_of(svg)) == (length > 0)
