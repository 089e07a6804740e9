"""Puts tiny models of the present format version under test, just before it is released.

    python tests/model/add_format.py

Each is trained afresh, and what it translates is recorded in `expected.json`.
"""

import json
import sys
from pathlib import Path

import chiasm
from chiasm.model.layout import FORMAT_VERSION

FORMATS = Path(__file__).parent / "formats"
SOURCE = "The blue car, Zork."
#: Model-written.
PAIRS = [
    ("The red house.", "La maison rouge."),
    ("The blue house.", "La maison bleue."),
    ("The red car.", "La voiture rouge."),
    ("A blue car.", "Une voiture bleue."),
    ("A house, a car.", "Une maison, une voiture."),
]


def record(folder):
    """Adds the case of a model that is in `formats` already."""
    result = chiasm.Translator(folder).translate(SOURCE)
    cases = json.loads((FORMATS / "expected.json").read_bytes())
    cases[folder.name] = {"source": SOURCE, "text": result.text, "score": round(result.score, 5)}
    (FORMATS / "expected.json").write_bytes(
        f"{json.dumps(cases, indent=1, ensure_ascii=False)}\n".encode()
    )


def add(name, system, **settings):
    folder = FORMATS / f"{FORMAT_VERSION}-{name}"
    if folder.exists():
        sys.exit(f"{folder} exists, and a released model is never written again.")
    chiasm.train(
        PAIRS, folder, system=system, source_lang="en", target_lang="fr", settings=settings
    )
    record(folder)


if __name__ == "__main__":
    add("hiero", "hiero")
    add("phrase", "phrase")
    add("packed", "hiero", pack_rules_from=1, source_context_from=0)
