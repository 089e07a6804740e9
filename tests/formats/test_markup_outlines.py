"""Text, Markdown, HTML and PO: what comes back unchanged, and what their outlines notice."""

import pytest

from chiasm.formats.table import read
from chiasm.jobs.drafting import awaiting_drafts
from toys.documents import filled
from toys.markup import markup_file

FORMATS = ["text", "markdown", "html", "po"]


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("end", ["", "\n"])
def test_an_identity_translator_gives_back_the_bytes(name, mark, newline, end):
    text = (mark + markup_file(name, 2).rstrip() + end).replace("\n", newline)
    assert filled(text, "a", list, format=name) == text


@pytest.mark.parametrize(
    ("name", "sound", "damaged"),
    [
        ("text", "\n\n", "\n"),
        ("text", "  -", "-"),
        ("markdown", "title", "Titel"),
        ("markdown", "!!! note", "!!! Notiz"),
        ("markdown", "\n    ", "\n"),
        ("markdown", "[[b]]", "[[B]]"),
        ("markdown", "(c)", "(C)"),
        ("markdown", "`a`", "a"),
        ("html", "->", "-&gt;"),
        ("html", "{{ a }}", "{{ A }}"),
        ("html", "</b>", ""),
        ("po", 'msgid "The cat', 'msgid "Die Katze'),
        ("po", "Der Hund", "Hund"),
        ("po", "a.c", "b.c"),
    ],
)
def test_an_outline_tells_translation_from_damage(shout, name, sound, damaged):
    text = markup_file(name, 2)
    result = filled(text, "a", shout, format=name, redraft=True)
    files = [
        read(content.encode(), "a", format_name=name)
        for content in (text, result, text.replace(sound, damaged))
    ]
    written = {unit.id for unit in awaiting_drafts(files[0].units, redraft=True)}
    before, after, broken = (file._outline(written) for file in files)
    assert result != text
    assert before == after != broken
