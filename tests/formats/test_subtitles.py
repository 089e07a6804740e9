import pytest

from chiasm.errors import ChiasmError
from toys.prose import outline, translated

SRT = "1\n00:00:01,000 --> 00:00:02,000 X1:10\n"
VTT = "WEBVTT a\n\nSTYLE\n::cue { color: red }\n\nNOTE a\nb\n\nid\n00:01.000 --> 00:02.000 line:0\n"


def rewritten(head, text, translate):
    name = "vtt" if "WEBVTT" in head else "srt"
    result = translated(name, head + text, translate)
    assert outline(name, result) == outline(name, head + text)
    assert result.startswith(head)
    return result.removeprefix(head)


@pytest.mark.parametrize("head", [SRT, VTT])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_line_ends_and_unchanged_text_keep_their_bytes(shout, head, newline):
    head, text = "\ufeff" + head.replace("\n", newline), f"a  &#98; {newline}<i>c & d</i>"
    assert rewritten(head, text, list) == text
    assert rewritten(head, f"a{newline}b", shout) == f"A{newline}B"


@pytest.mark.parametrize(
    ("head", "text", "asked", "expected"),
    [
        (SRT, "aa\nbb <b>cc</b> dd\n", ["aa bb <g1>cc</g1> dd"], "AA BB\n<b>CC</b> DD\n"),
        (SRT, "- a\n-b\nc\n", ["a", "b c"], "- A\n-B\nC\n"),
        (SRT, "{\\an8}<i>- a\n- b</i>", ["a", "b"], "{\\an8}<i>- A\n- B</i>"),
        (SRT, "<i>a</i> b < c", ["<g1>a</g1> b < c"], "<i>A</i> B < C"),
        (SRT, f"a\n\nb\n{SRT}7\n", ["a", "b"], f"A\n\nB\n{SRT}7\n"),
        (VTT, "<v Al>a &amp; b\n<v Bo>c</v>", ["a & b", "c"], "<v Al>A &amp; B\n<v Bo>C</v>"),
        (VTT, "&gt;&gt; a\n\nNOTE b\n", ["a"], "&gt;&gt; A\n\nNOTE b\n"),
    ],
)
def test_cues(shout, head, text, asked, expected):
    assert rewritten(head, text, shout) == expected
    assert shout.asked == asked


@pytest.mark.parametrize(
    ("head", "text", "draft", "expected"),
    [
        (SRT, "a", "word " * 10, "word word word word word\nword word word word word"),
        (SRT, "a\nb", "one", "one"),
        (SRT, "a\nb", "one - two", "one -\ntwo"),
        (SRT, "a\nb", "打开文件，好吗", "打开文\n件，好吗"),
        (SRT, "a", "<b>x\n\n--> {\\i1}", "‹b›x → (＼i1)"),
        (SRT, "a", "12:30 -> 14:00", "a"),
        (VTT, "a", "<b> & -->", "&lt;b&gt; &amp; --&gt;"),
        (VTT, "a<00:01.200>b<00:01.400>c", "c<x2/>b<x1/>a", "c<00:01.200>b<00:01.400>a"),
    ],
)
def test_a_draft_is_wrapped_and_stays_text(head, text, draft, expected):
    assert rewritten(head, text, lambda _: [draft]) == expected


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("srt", "Dear Al,\n", 1),
        ("srt", SRT + "a\n\n2\n00:00:03,000 -> 00:00:04,000\nb\n", 6),
        ("vtt", SRT, 1),
        ("vtt", "WEBVTT\n\n1 --> 2\na\n", 3),
    ],
)
def test_a_broken_file_is_refused_with_its_line(name, text, line):
    with pytest.raises(ChiasmError, match=f"a, line {line}:"):
        translated(name, text, list)


def test_the_outline_shows_damage():
    text = SRT + "<i>a</i>"
    texts = text, text.replace("02,", "03,"), text.replace("</i>", "")
    sound, *damaged = (outline("srt", text) for text in texts)
    assert sound not in damaged
