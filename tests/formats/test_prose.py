import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from toys.documents import by_sentence
from toys.prose import translate_html, translate_markdown, translate_text

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


def saying(translation):
    return lambda segments: [translation] * len(segments)


@pytest.mark.parametrize(
    ("paragraph", "sentences"),
    [
        (" Mr. Lee left.  Why? ", ["Mr. Lee left.", "Why?"]),
        ("See <b>this. And that</b>. Go.", ["See <b>this. And that</b>.", "Go."]),
        ('An <img alt="a. B"> here. Go.', ['An <img alt="a. B"> here.', "Go."]),
        ("<i>It rains. We stay.</i>", ["It rains.", "We stay."]),
        ("Usage:\n  go\taway", ["Usage:", "go", "away"]),
        ("We go.<x1/> It ends.<g2>7</g2>", ["We go.<x1/>", "It ends.<g2>7</g2>"]),
        ("<b>We go.</b> It ends.", ["<b>We go.</b>", "It ends."]),
        ("Go. Go.", ["Go."]),
        (" \n", []),
    ],
)
def test_sentences(shout, paragraph, sentences):
    assert by_sentence(shout, "en", "de")([paragraph]) == shout([paragraph])
    assert shout.asked[:-1] == sentences


def test_words_in_tags_are_no_footnote_mark(shout):
    by_sentence(shout, "en", "de")(["We go.<b>It</b> ends."])
    assert shout.asked == ["We go.", "<b>It</b> ends."]


def test_spaces_between_sentences_follow_the_target_language():
    assert by_sentence(saying("好!"), "en", "zh_CN")(["It is. Good."]) == ["好!好!"]
    assert by_sentence(saying("Yes."), "ja", "en")(["はい。そうです。"]) == ["Yes. Yes."]


def test_a_known_paragraph_is_not_split(shout):
    by_sentence(shout, is_known="One. Two.".__eq__)(["One. Two.\n", "Three. Four."])
    assert shout.asked == ["One. Two.", "Three.", "Four."]


def test_plain_text_keeps_its_layout(shout):
    long = "word " * 11
    text = (
        f"Title\r\n=====\r\n\r\n  1. An item that\r\n     goes on.\r\n  2. {long}x\r\n     Y\r\nEnd"
    )
    assert translate_text(text, shout) == text.upper().replace("THAT\r\n     GOES", "THAT GOES")
    assert shout.asked == ["Title", "An item that goes on.", f"{long}x Y", "End"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            "<!DOCTYPE html><P Class=a>one <b>two</b>\n",
            "<!DOCTYPE html><P Class=a>ONE <b>TWO</b>\n",
        ),
        ("<img src='a' alt='a cat' title=dog>", "<img src='a' alt='A CAT' title=\"DOG\">"),
        ('<a href="?title=a" data-alt="b">c</a>', '<a href="?title=a" data-alt="b">C</a>'),
        ("a <code>b <i>c</i></code> d", "A <code>b <i>c</i></code> D"),
        ("<script>a<b</script><style>p{}</style><pre> a\n b</pre>", None),
        ("<div translate=no>a<div title=b>c</div>d</div>", None),
        ("<p translate=no>a<p>b", "<p translate=no>a<p>B"),
        ("<p translate=no>a <i translate=yes>b</i>", "<p translate=no>a <i translate=yes>B</i>"),
        ("<a href=x><h1>a</h1>b</a><!-- c -->", "<a href=x><h1>A</h1>B</a><!-- c -->"),
        ("a &lt;g1&gt; <b>b</b> &amp; c", "A &lt;g1&gt; <b>B</b> &amp; C"),
        ("<b>a<i>b</b>c</i><br/>d", "<b>A<i>B</b>C</i><br/>D"),
    ],
)
def test_html(shout, source, expected):
    assert translate_html(source, shout) == (expected or source)


def test_html_tags_move_with_their_words():
    html = translate_html("<p> the <a href='x'>red</a> car </p>", saying("l'auto <g1>rouge</g1>"))
    assert html == "<p> l'auto <a href='x'>rouge</a> </p>"


def test_a_translation_is_text_in_html():
    assert translate_html("<p title='a'>b", saying("<i>'&")) == (
        "<p title='&lt;i&gt;&#x27;&amp;'>&lt;i&gt;'&amp;"
    )


@pytest.mark.parametrize("translation", ["b", "</g1>b<g1>", "<g1>b</g1><x9/>"])
def test_a_translation_with_other_tags_is_not_used(translation, caplog):
    assert translate_html("<b>a</b>", saying(translation)) == "<b>a</b>"
    assert "other placeholders or markup" in caplog.text


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("---\ntitle: a\n---\n# b #\nc\n===\n", "---\ntitle: a\n---\n# B #\nC\n===\n"),
        ("```py\na\n```\n\n    b\n\n[c]: /d 'e'\n", None),
        ("> - a *b*\r\n>   __c__ ~~d~~\r\n> 1) e", "> - A *B* __C__ ~~D~~\r\n> 1) E"),
        ("> a  \n> b\\\n> c", "> A  \n> B\\\n> C"),
        ("|a|a `b\\|`|\n|-|:-:|\n| a \\| c ||\n", "|A|A `b\\|`|\n|-|:-:|\n| A \\| C ||\n"),
        ("[a `b`](<c d> 'e') ![f *g*](h)", '[A `b`](<c d> "E") ![F *G*](h)'),
        ("*a*  \nb", "*A*  \nB"),
        ("<img src=a>\n*b*", "<img src=a>\n*B*"),
        ("[![a](b)](c)", "[![A](b)](c)"),
        ("[a] [a][] [b][a]\n\n[a]: /c", "[A][a] [A][a] [B][a]\n\n[a]: /c"),
        ("a <http://b.c> http://d.e/_f_/g. h_i", "A <http://b.c> http://d.e/_f_/g. H_I"),
        ("- [x] a[^b] {{ c_ }}\n\n[^b]: d e", "- [x] A[^b] {{ c_ }}\n\n[^b]: D E"),
        ("> [!NOTE]\n> a", "> [!NOTE]\n> A"),
        ("a <kbd>b</kbd> <i title=c>d</i>", 'A <kbd>b</kbd> <i title="C">D</i>'),
        ("- <div>\n  a\n  <pre>\n    b</pre>\n", "- <div>\n  A\n  <pre>\n    b</pre>\n"),
        ("***a** b* \\* &copy;", "***A** B* \\* ©"),
    ],
)
def test_markdown(shout, source, expected):
    assert translate_markdown(source, shout) == (expected or source)


@given(st.lists(st.sampled_from([*"*_`[]()<>&|#-+=!~\\.: a1", "amp;", "http://a.b"]), min_size=1))
def test_a_translation_is_text_in_markdown(pieces):
    text = " ".join("".join(pieces).split()) or "a"
    for page in "x\n", "# x\n", "- x\n", "|x|\n|-|\n", "x\n===\n":
        expected = translate_html(render(page), saying(text)).replace(">x<", f">{text}<")
        assert render(translate_markdown(page, saying(text))) == expected


@pytest.mark.parametrize(
    ("translation", "html"),
    [("a<g1> b </g1>c", "a <em>b</em> c"), ("这<g1>“书”</g1>好", "这<em>“书”</em>好")],
)
def test_emphasis_survives_any_neighbours(translation, html):
    assert render(translate_markdown("a _b_", saying(translation))) == f"<p>{html}</p>\n"


PIECES = [
    *"*_`[]|\\>#&<\n\n\t  ",
    *("One", "two", ". ", "。", "**", "~~", "\r\n", "- ", "1. ", "](u)", "](u 't')", "![", "|-|"),
    *("<b>", "</b>", "<p>", "<g1>", "<code>", "</code>", "<img alt=a>", "&amp;", "<!--", "-->"),
]


@pytest.mark.parametrize("translate", [translate_text, translate_markdown, translate_html])
@given(st.lists(st.sampled_from(PIECES), min_size=8).map("".join))
def test_an_identity_translator_gives_back_the_input(translate, text):
    assert translate(text, by_sentence(list, "en", "ja")) == text


@pytest.mark.parametrize("code", ["de", "deu", "ger", "de_AT"])
def test_sentences_are_cut_alike_under_any_spelling_of_the_language(shout, code):
    sentence = "Am 3. Oktober kam Frau Meier bzw. ihr Sohn."
    by_sentence(shout, code)([sentence])
    assert shout.asked == [sentence]
