import pytest

import chiasm

NOUNS = {"layer": "Ebene", "mask": "Maske", "selection": "Auswahl", "hard disk": "harte Platte"}
VERBS = {"Open": "öffnen", "Save": "speichern", "Delete": "löschen"}
PARAGRAPH = (
    "Save the layer.  Then, if you like, delete the mask. Open the <b>layer</b>!",
    "Die Ebene speichern.  Dann – wer mag – die Maske löschen. Die <b>Ebene</b> öffnen!",
)
PAIRS = [
    *((f"{v} the {n}", f"Die {d} {t}") for v, t in VERBS.items() for n, d in NOUNS.items()),
    *(
        (f"_{v} {n}", f"{d[0].upper()}{d[1:]} _{t}")
        for v, t in VERBS.items()
        for n, d in NOUNS.items()
    ),
    *NOUNS.items(),
    ("Delete _layer", "Eb_ene löschen"),
    ("Open layer %s, save the layer", "Schicht %s öffnen, die Ebene speichern"),
    PARAGRAPH,
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    memory = tmp_path_factory.mktemp("amending") / "a.tsv"
    memory.write_text("".join(f"{s}\t{t}\n" for s, t in PAIRS), "utf-8")
    chiasm.train(memory, memory.with_name("m"), tune=False)
    return memory.with_name("m")


@pytest.fixture
def glossary(write):
    return write("terms.tsv", "layer\tSchicht\nhard disk\tFestplatte\n")


def test_a_paragraph_changes_only_in_the_term(folder, glossary, cli, write, tmp_path):
    output = tmp_path / "de.po"
    source = write("en.po", f'msgid "{PARAGRAPH[0]}"\nmsgstr ""\n')
    cli("translate", folder, source, "-o", output, "--glossary", glossary)
    written = output.read_text("utf-8").replace('"\n"', "")
    assert PARAGRAPH[1].replace("Ebene", "Schicht") in written


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Save the hard disk", "Die Festplatte speichern"),
        ("Delete _layer", "_Schicht löschen"),
        ("Open layer %s, save the layer", "Schicht %s öffnen, die Schicht speichern"),
    ],
)
def test_a_string_changes_only_in_the_term(folder, glossary, source, expected):
    result = chiasm.Translator(folder, glossary=glossary).translate(source)
    assert result.text == expected
    assert result.match.target == dict(PAIRS)[source]
    assert result.confidence < 1
