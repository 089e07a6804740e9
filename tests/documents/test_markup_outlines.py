"""Text, Markdown, HTML and PO: what comes back unchanged, and what their outlines notice."""

import pytest

from chiasm.formats.table import format_of
from toys.documents import document
from toys.markup import markup_file

FORMATS = ["text", "markdown", "html", "po"]


def rewritten(name, text, translate, **options):
    return format_of(None, name).load_rewriter()(document(text.encode(), "a", translate, **options))


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("end", ["", "\n"])
def test_an_identity_translator_gives_back_the_bytes(name, mark, newline, end):
    text = (mark + markup_file(name, 2).rstrip() + end).replace("\n", newline)
    assert rewritten(name, text, list).content == text.encode()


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
    result = rewritten(name, text, shout, redraft=True)
    before, after, broken = (
        result.outline(document(content, "a", list))
        for content in (text.encode(), result.content, text.replace(sound, damaged).encode())
    )
    assert result.content != text.encode()
    assert before == after != broken
