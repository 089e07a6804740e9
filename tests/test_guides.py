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
    """`stand_ins` replace some arguments. A server stops once it has opened a free port."""
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(models, "cache_folder", lambda: tmp_path / ".cache")

    def run(name, stand_ins=None, before_each=lambda words: None):
        found = [[*w, *["--port", "0"] * (w[0] == "serve")] for w in commands(DOCS / name)]
        assert found
        for words in found:
            before_each(words)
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


def test_the_translators_guide(run_guide, write, demo_pairs):
    """Markdown stands in for Word, whose round trip `tests/jobs/test_review.py` has."""
    for name, side in ("old.en.md", 0), ("old.de.md", 1):
        write(name, "\n\n".join(pair[side] for pair in demo_pairs[:30]))
    write("memory.tsv", "en\tde\n" + "".join(f"{s}\t{t}\n" for s, t in demo_pairs[30:60]))
    write("manual.md", f"{demo_pairs[0][0]}\n\n{demo_pairs[60][0]}\n")

    def review(words):
        if words[0] == "check":
            xliff = Path("manual.xlf").read_text("utf-8")
            write("manual.xlf", xliff.replace("needs-review-translation", "translated"))

    names = ("old.en", "old.de", "manual", "manual.de")
    stand_ins = {f"{name}.docx": f"{name}.md" for name in names}
    stand_ins |= {"memory.tmx": "memory.tsv", "0.0.0.0": "127.0.0.1"}
    run_guide("translators-guide.md", stand_ins, review)
    assert Path("manual.de.md").read_text("utf-8").startswith(demo_pairs[0][1])


def test_the_readme(run_guide, write, demo_pairs):
    for name, pairs in ("corpus", demo_pairs[:150]), ("test", demo_pairs[150:160]):
        for code, lines in zip(("en", "de"), zip(*pairs, strict=True), strict=True):
            write(f"{name}.{code}", "\n".join(lines))
    write("my-project/en.json", json.dumps({"a": "The dog", "b": "The dog"}))
    german = write("my-project/de.json", json.dumps({"a": "Der Hund"}))
    run_guide("../README.md")
    assert json.loads(german.read_text("utf-8"))["b"] == "Der Hund"
    assert Path("why.html").exists()
    [code] = re.findall(r"```python\n(.*?)```", (DOCS / "../README.md").read_text("utf-8"), re.S)
    exec(code, {})


def test_the_changelog_is_headed_by_the_version(cli, demo_model):
    number = re.search(r"(?m)^## (.*)", (DOCS / "../CHANGELOG.md").read_text("utf-8"))[1]
    assert cli("--version").out == f"chiasm {number}\n"
    assert f"chiasm {number}" in cli("info", demo_model).out
