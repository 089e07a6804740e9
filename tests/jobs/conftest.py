import pytest

import chiasm

STRINGS = [
    ("Open the file", "Datei öffnen"),
    ("Close the file", "Datei schließen"),
    ("Open the window", "Fenster öffnen"),
    ("Close the window", "Fenster schließen"),
    ("Save the file", "Datei speichern"),
]


@pytest.fixture(scope="session")
def strings_model(tmp_path_factory):
    """The folder of an English–German model of a few strings, which it recalls exactly."""
    memory = tmp_path_factory.mktemp("strings") / "memory.tsv"
    memory.write_text("en\tde\n" + "".join(f"{s}\t{t}\n" for s, t in STRINGS), "utf-8")
    chiasm.train(memory, memory.with_name("model"), tune=False)
    return memory.with_name("model")


@pytest.fixture
def translate(cli, strings_model, tmp_path, monkeypatch):
    """Runs `chiasm translate` with that model, in the folder that `write` writes to."""
    monkeypatch.chdir(tmp_path)
    return lambda source, output, *more: cli(
        "translate", strings_model, source, "-o", output, *more
    )
