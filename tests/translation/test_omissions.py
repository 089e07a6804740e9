import json

import pytest

import chiasm

NOUNS = {"layer": "Ebene", "image": "Bild", "mask": "Maske", "filter": "Filter", "path": "Pfad"}
VERBS = {"open": "öffnen", "save": "speichern", "delete": "löschen", "copy": "kopieren"}
PAIRS = [
    (f"{verb.title()} {article}{noun}", f"{ding} {tun}")
    for verb, tun in VERBS.items()
    for noun, ding in NOUNS.items()
    for article in ("", "the ")
    if (verb, noun) != ("save", "filter")
]
PAIRS += [("Disable layer", "Ebene"), *NOUNS.items()]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    memory = tmp_path_factory.mktemp("omissions") / "a.tsv"
    memory.write_text("".join(f"{s}\t{t}\n" for s, t in PAIRS), "utf-8")
    chiasm.train(memory, memory.with_name("m"), tune=False)
    return memory.with_name("m")


@pytest.mark.parametrize(
    "source", ["Save the ended layer", "Save The Ended Layer", "Flatten the layer", "Disable mask"]
)
def test_an_untranslated_or_dropped_word_caps_confidence(folder, source):
    result = chiasm.Translator(folder).translate(source)
    assert result.has_omission
    assert result.confidence < 0.7


@pytest.mark.parametrize(
    "source", ["Save the filter", "Save the PNG image", "Open the image Lena", "Open the %s image"]
)
def test_loanwords_names_and_function_words_do_not(folder, source):
    assert not chiasm.Translator(folder).translate(source).has_omission


def test_one_sentence_caps_its_paragraph(folder, cli, write, tmp_path):
    text = "Save the layer. Open the image. Delete the mask. Copy the path. {}Save the mask."
    strings = {"whole": text.format(""), "flawed": text.format("Flatten the layer. ")}
    output = tmp_path / "de.json"
    source = write("en.json", json.dumps(strings))
    cli("translate", folder, source, "-o", output, "--min-confidence", "0.7")
    written = output.read_text("utf-8")
    assert written.count("Ebene speichern") == 1
