import pytest

from chiasm.errors import ChiasmError
from chiasm.text.markup.masking import masked, take_apart
from chiasm.text.markup.placeholders import PLACEHOLDER, compile_patterns, find_markup

PLACEHOLDERS = [
    *["%s", "%1$d", "%(total)s", "%@", "%1$@", "%%", "%-5.2f", "%lld", "%#@files@", "%{name}"],
    *["{folder}", "{0}", "{}", "{0:>{width}}", "{{user.id}}", "{{ user.id }}", "${x}", "{ $n }"],
    "{n, plural, one {# file} other {{g, select, a {# of hers} other {# files}}}}",
    *["https://example.org/a_(b)?c=1&d=%20#e", "www.example.org", "jörg.m+x@example.co.uk"],
    *["https://example.org/{id}/edit", "`a b`", "``a ` b``", ":func:`x`", ":py:meth:`~a.b <c>`"],
    *["`a link <https://example.org>`_", "&amp;", "&#160;", "&#xA0;", "[X12X]", "<x1/>"],
    *[
        '<img src="a.png" alt="a > b">',
        "<!-- a note -->",
        "<?php echo $a ?>",
        "<file>",
        PLACEHOLDER,
    ],
]


def pieces(text, *protect):
    return [text[item.start : item.end] for item in find_markup(text, compile_patterns(protect))]


@pytest.mark.parametrize("placeholder", PLACEHOLDERS)
@pytest.mark.parametrize("frame", ["□", "See □.", "(□), then", "请看□的"])
def test_a_placeholder_is_found_whole(placeholder, frame):
    assert pieces(frame.replace("□", placeholder)) == [placeholder]


@pytest.mark.parametrize(
    "text",
    [
        *["50% off", "50%off", "100%ig", "%50 indirim", "5 % de plus", "a < b", "a < b > c"],
        *["if a<b and c>d", "I <3 you", "Tom&Jerry AT & T", "{ a, b }", "don`t say it`s", "@home"],
        *["``One'' or ``two''", "[X] or [X,1]", "awww.Nice", "$5 or {"],
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert pieces(text) == []


def test_a_users_pattern_joins_what_it_overlaps():
    assert pieces("ID-7 or ID-%d, <b>", r"ID-[\d%]*", "x*") == ["ID-7", "ID-%d", "<b>"]


def test_a_bad_pattern_is_refused():
    with pytest.raises(ChiasmError, match=r"\(a, is not a regular expression"):
        compile_patterns(["(a"])


def test_tags_leave_nothing_and_placeholders_a_token():
    assert masked(" <b>Open</b>\n[X5X]it %s.<br/>", "auto").split() == ["Open", "⓿", "it", "⓿."]


@pytest.mark.parametrize("mode", ["none", "char"])
def test_other_modes_have_no_markup_of_their_own(mode):
    assert masked(" <b>%s</b>\t", mode) == " <b>%s</b>\t"


@pytest.mark.parametrize(
    "unit",
    ["{", "{a", "{{a}", "<a ", "<a b=", "<!--", "`", "`a ", "% ", "%(", "a@", "a.", " ", ":a"],
)
def test_a_long_line_of_false_starts_is_scanned_to_its_end(unit):
    _, markup = take_apart("x" + unit * 30_000 + " %1$s", "auto")
    assert markup.placeholders[-1].text == "%1$s"
