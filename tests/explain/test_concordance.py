import pytest

import chiasm

PAIRS = [
    ("_Layer", "_Ebene"),
    ("Delete the layer", "Die Ebene löschen"),
    ("Delete the image", "Das Bild löschen"),
    ("Copy the <b>La_yer</b> %s", "Die <b>E_bene</b> %s kopieren"),
    ("Copy the image", "Das Bild kopieren"),
    ("Players", "Spieler"),
]


@pytest.fixture
def folder(tmp_path):
    chiasm.train(PAIRS, tmp_path / "m", tune=False).learn("Hide layer.", "Schicht verbergen.")
    return tmp_path / "m"


def test_units_that_hold_a_word_in_any_case_are_listed_with_its_translations(cli, folder):
    out = cli("search", folder, "LAYER").out
    assert out.startswith("“LAYER” is in 4 units.\n      3  Ebene\n")
    assert "taught\n  Hide ⟦layer⟧.\n" in out
    assert "line 4\n  Copy the <b>⟦La_yer⟧</b> %s\n  Die <b>⟦E_bene⟧</b> %s kopieren\n" in out
    assert "Players" not in out


def test_a_phrase_does_not_run_from_one_unit_into_the_next(cli, folder):
    assert cli("search", folder, "the image").out.count("⟦the image⟧") == 2
    assert "in 0 units" in cli("search", folder, "layer delete").out


def test_tokenised_text_is_searched_too(cli, tmp_path):
    chiasm.train(PAIRS, tmp_path / "m", tune=False, tokenize="none")
    assert "⟦Delete⟧ the image" in cli("search", tmp_path / "m", "delete", "--limit", 1).out


def test_an_empty_phrase_is_refused(cli, folder):
    cli("search", folder, " ").assert_refused("nothing to search for")
