import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "forest.md"


def test_the_examples_print_what_their_comments_say(capsys):
    code = "".join(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"  # (.*)", code)
