"""The tutorials run as they are written, and print what they show.

A page's `python` blocks run in order, in one namespace and an empty folder. A `text` block right
after one is what it prints, where `...` stands for anything. In a `text approximate` block, numbers
with a decimal point may differ by 1 or by a tenth: tuning differs from one processor to another.
"""

import doctest
import re
from pathlib import Path

import pytest

PAGES = sorted((Path(__file__).parent.parent / "docs" / "tutorials").glob("*.md"))
EXAMPLE = re.compile(
    r"^```python\n(?P<code>(?:(?!```).*\n)*)```\n"
    r"(?:\s*```text(?P<approximate> approximate)?\n(?P<shown>(?:(?!```).*\n)*)```$)?",
    re.MULTILINE,
)
DECIMAL = re.compile(r"[-+]?\d+\.\d+")


def figures(text):
    return list(map(float, DECIMAL.findall(text)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_tutorial_prints_what_it_shows(page, tmp_path, monkeypatch, capsys):
    text, namespace = page.read_text("utf-8"), {"__name__": "__main__"}
    examples = list(EXAMPLE.finditer(text))
    assert len(examples) == text.count("```python") > 0
    assert not re.search(r"(from|import) chiasm\.|\._[a-z]", text), "only public names"
    monkeypatch.chdir(tmp_path)
    for example in examples:
        line = text.count("\n", 0, example.start("code"))
        exec(compile("\n" * line + example["code"], page, "exec"), namespace)
        printed, shown = capsys.readouterr().out, example["shown"] or ""
        message = f"{page.name}, line {line}, prints:\n{printed}"
        if example["approximate"]:
            assert figures(printed) == pytest.approx(figures(shown), rel=0.1, abs=1), message
            printed, shown = DECIMAL.sub("0", printed), DECIMAL.sub("0", shown)
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, printed, flags), message
