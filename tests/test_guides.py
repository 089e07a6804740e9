"""Each `chiasm` command in a guide's `sh` blocks runs, in order, on files of the names it uses."""

import json
import re
import shlex
from pathlib import Path

import polib
import pytest

from chiasm.jobs.update import models

DOCS = Path(__file__).parent.parent / "docs"


def commands(page):
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    lines = (shlex.split(line, comments=True) for line in "".join(blocks).splitlines())
    return [words[1:] for words in lines if words[:1] == ["chiasm"]]


@pytest.fixture
def run_guide(cli, tmp_path, monkeypatch):
    """`stand_ins` replace some arguments, and commands that run until stopped are left out."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(models, "cache_folder", lambda: tmp_path / ".cache")

    def run(name, stand_ins=None):
        found = [words for words in commands(DOCS / name) if words[0] != "serve"]
        assert found
        for words in found:
            outcome = cli(*((stand_ins or {}).get(word, word) for word in words))
            assert outcome.status == 0, (words, outcome.err)

    return run


def test_the_maintainers_guide(run_guide, write, demo_pairs):
    sources, targets = ({str(n): p[side] for n, p in enumerate(demo_pairs[:60])} for side in (0, 1))
    write("en.json", json.dumps(sources | {"new": demo_pairs[60][0]}))
    german = write("de.json", json.dumps(targets))
    for language in "de", "fr":  # the same text serves for both
        catalogue = polib.POFile()
        catalogue.metadata = {"Language": language, "Content-Type": "text/plain; charset=UTF-8"}
        catalogue.extend(
            polib.POEntry(msgid=s, msgstr=t) for s, t in dict(demo_pairs[60:99]).items()
        )
        write(f".locale/{language}/LC_MESSAGES/other.mo", catalogue.to_binary())
    run_guide("maintainers-guide.md", {"/usr/share/locale": ".locale"})
    assert targets.items() < json.loads(german.read_text("utf-8")).items()
    assert len(json.loads(Path("fr.json").read_text("utf-8"))) == 61
