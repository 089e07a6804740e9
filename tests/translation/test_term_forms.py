import pytest

import chiasm
from chiasm.model.folder import open_model
from chiasm.text.glossary import Term
from chiasm.translation.glossary.term_forms import TermForms

NOUNS = {
    "layer": ("warstwa", "warstwę", "warstwy"),
    "mask": ("maska", "maskę", "maski"),
    "palette": ("paleta", "paletę", "palety"),
    "color map": ("mapa barw", "mapę barw", "mapy barw"),
}
FRAMES = {"new": ("nowa", 0), "add": ("dodaj", 1), "delete": ("usuń", 1), "copy of": ("kopia", 2)}
PAIRS = [
    (f"{before} {noun}", f"{polish} {forms[case]}")
    for noun, forms in NOUNS.items()
    for before, (polish, case) in FRAMES.items()
    if (before, noun) != ("delete", "layer")
]
PAIRS += [("show layer", "pokaż poziom")] * 2 + [("hide mask", "ukryj maskę")]
PAIRS += [("layered", "warstwowy"), ("show mask", "pokaż maskę"), ("layer", "warstwa")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    memory = tmp_path_factory.mktemp("forms") / "a.tsv"
    memory.write_text("".join(f"{s}\t{t}\n" for s, t in PAIRS), "utf-8")
    chiasm.train(memory, memory.with_name("m"), tune=False)
    return memory.with_name("m")


@pytest.fixture
def translator(folder, write):
    return chiasm.Translator(folder, glossary=write("terms.tsv", "layer\twarstwa\n"))


def test_forms_share_a_stem_and_are_linked(folder):
    forms = TermForms(open_model(folder)).of
    assert sorted(forms(Term("Layer", "Warstwa"))) == ["Warstwy", "Warstwę"]
    assert sorted(forms(Term("color map", "mapa barw"))) == ["mapy barw", "mapę barw"]
    assert forms(Term("layer", "maska")) == forms(Term("zork", "warstwa")) == []


def test_an_exact_match_may_inflect_the_term(translator):
    result = translator.translate("add layer")
    assert (result.text, result.origin) == ("dodaj warstwę", "memory")


def test_the_grammar_chooses_the_form(translator):
    assert translator.translate("copy of layer!").text == "kopia warstwy!"


def test_a_term_that_the_draft_lacks_is_forced_in_a_form_that_fits(folder, write):
    translator = chiasm.Translator(folder, glossary=write("terms.tsv", "layer\twarstwa\n"))
    assert chiasm.Translator(folder).translate("show layer").text == "pokaż poziom"
    results = translator.nbest("copy of layer, show layer", 3)
    assert results[0].text.startswith("kopia warstwy")
    assert all(result.text.count("warstw") == 2 for result in results)
    assert "pokaż warstw" in translator.translate("show layer").text


def test_tokenised_text_is_not_inflected(tmp_path):
    chiasm.train(PAIRS, tmp_path / "m", tune=False, tokenize="none")
    assert TermForms(open_model(tmp_path / "m")).of(Term("layer", "warstwa")) == []
