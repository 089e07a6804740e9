"""Documents at and beyond the limits, and in rare spellings."""

import pytest

from chiasm.errors import ChiasmError
from chiasm.formats.plain_text import unwrapped
from chiasm.translation.decoding.source import LONGEST_SENTENCE
from toys.documents import by_sentence, filled
from toys.prose import translate_html

TOO_LONG = "the dog " * (LONGEST_SENTENCE // 2) + "runs"


def test_too_long_a_line_is_refused_before_any_is_translated(cli, write, demo_model):
    outcome = cli("translate", demo_model, write("in", "the dog\n" * 500 + TOO_LONG))
    outcome.assert_refused("Line 501", "5,001 words", "5,000")
    assert outcome.out == ""


def test_too_long_a_sentence_of_a_document_is_quoted(cli, write, demo_model):
    outcome = cli("translate", demo_model, write("in.md", f"# A cat\n\n{TOO_LONG}\n"))
    outcome.assert_refused("in.md", "starts “the dog the dog", "5,000")


def test_a_long_line_of_few_words_is_translated(cli, write, demo_model):
    address = "https://example.org/" + "a" * 2 * LONGEST_SENTENCE
    assert address in cli("translate", demo_model, write("in", f"the dog {address}")).out


@pytest.mark.parametrize("name", ["in.html", "in.md"])
def test_an_endless_character_reference(cli, write, demo_model, name):
    path = write(name, f"<p>\nA &#{'9' * 5000}; dog</p>")
    cli("translate", demo_model, path).assert_refused(f"{name}, line 2", "character reference")


@pytest.mark.parametrize("encoding", ["utf-7", "idna", "hex"])
def test_an_encoding_that_gives_no_text(cli, write, demo_model, encoding):
    path = write("in.html", "+2AA- ü")
    cli("translate", demo_model, path, "--encoding", encoding).assert_refused("--encoding")


@pytest.mark.parametrize("section", ["<![ x]>", "<![x]>", "<![if !IE]>", "<![CDATA[ > x]]>"])
def test_marked_sections_of_html_are_kept(shout, section):
    assert translate_html(f"a {section} b", shout) == f"A {section} B"


def test_tags_may_wrap_a_paragraph_to_any_depth(shout):
    page = "<b>" * 1500 + "One dog. Two cats." + "</b>" * 1500
    translated = translate_html(page, by_sentence(shout))
    assert translated == page.replace("One dog. Two cats.", "ONE DOG. TWO CATS.")


def test_only_blanks_around_a_line_break_are_unwrapped():
    blanks = " \t" * 200_000
    assert unwrapped(f"a{blanks}b{blanks}\r\n{blanks}c") == f"a{blanks}b c"


@pytest.mark.parametrize("charset", ["idna", "undefined", "utf-7", "utf-16", "unicode_escape", "x"])
def test_a_charset_that_no_po_file_can_have(shout, charset):
    header = f'msgid ""\nmsgstr "Content-Type: text/plain; charset={charset}\\n"\n'
    with pytest.raises(ChiasmError, match=f"no charset {charset}"):
        filled(header, "a.po", shout)


@pytest.mark.parametrize("form", ["utf-32-le", "utf-32-be"])
def test_xliff_in_utf_32(shout, form):
    text = "<xliff><file><trans-unit><source>a</source></trans-unit></file></xliff>"
    declared = '<?xml version="1.0" encoding="UTF-32"?>' + text
    assert ">A</target>" in filled(declared.encode(form), "a.xlf", shout).decode(form)
