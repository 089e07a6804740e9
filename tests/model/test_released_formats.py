"""Folders written by earlier releases. They must keep opening: never write them again."""

import json
from pathlib import Path

import pytest

import chiasm
from chiasm.model.layout import FORMAT_VERSION

FORMATS = Path(__file__).parent / "formats"
CASES = json.loads((FORMATS / "expected.json").read_text(encoding="utf-8"))


def test_every_format_version_has_a_model():
    versions = {
        json.loads(path.read_bytes())["format_version"] for path in FORMATS.glob("*/model.json")
    }
    assert versions == set(range(1, FORMAT_VERSION + 1))


@pytest.mark.parametrize("name", CASES)
def test_a_released_model_translates_as_it_did(cli, name):
    result = chiasm.Translator(FORMATS / name).translate(CASES[name]["source"])
    assert result.text == CASES[name]["text"]
    assert result.score == pytest.approx(CASES[name]["score"], abs=1e-4)
    assert cli("info", FORMATS / name, "--verify").status == 0


def test_a_released_memory_and_its_corrections_are_recalled():
    translator = chiasm.Translator(FORMATS / "1-memory")
    results = translator.translate_batch(["A blue house.", "The green bicycle."])
    assert [(result.text, result.origin) for result in results] == [
        ("Une maison bleue.", "memory"),
        ("Le vélo vert.", "learned"),
    ]


def test_a_released_aligner_links_as_it_did():
    links = chiasm.align([("The car.", "La voiture.")], load=FORMATS / "1-aligner")
    assert links == [[(0, 0), (1, 1)]]
