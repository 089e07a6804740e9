import pytest

from chiasm.errors import ChiasmError
from toys.documents import filled
from toys.prose import markdown_outline, translate_markdown


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[^a]: a\n[^b]: b c\nd\n\n    e\n\nf", "[^a]: A\n[^b]: B C D\n\n    E\n\nF"),
        ("a[^1]\n[^1]:\n    b\n\n        c\n", "A[^1]\n[^1]:\n    B\n\n        c\n"),
        ("---\n\n# a\ntitle: b\n---\nc", "---\n\n# a\ntitle: b\n---\nC"),
        ("\n+++\r\n\r\na = 1\r\n+++\r\nc", "\n+++\r\n\r\na = 1\r\n+++\r\nC"),
        ("---\n\n# a\n\nb c\n\n---\n", "---\n\n# A\n\nB C\n\n---\n"),
        ("!!! note\n    a\n    b\nc", "!!! note\n    A B\nC"),
        ('!!! note "note"\n\n\ta\n\n\t\tb\n', '!!! note "NOTE"\n\n\tA\n\n\t\tb\n'),
        (
            '- ???+ tip end\n      === "a"\n          b',
            '- ???+ tip end\n      === "A"\n          B',
        ),
        (":::tip\na\n:::\nb", ":::tip\nA\n:::\nB"),
        (":::tip[tip]{.tip}\n- a\n:::", ":::tip[TIP]{.tip}\n- A\n:::"),
        ("::: tip a *b*\r\nc\r\n:::", "::: tip A *B*\r\nC\r\n:::"),
        ("/// note | a\nb\n///", "/// note | A\nB\n///"),
        ("> [!faq]- a\n> b", "> [!faq]- A\n> B"),
        ("a [[b c]] ![[d.png|9]] [[e#f|g]]", "A [[b c]] ![[d.png|9]] [[e#f|g]]"),
        ("|a|\n|-|\n|b [[c\\|d]]|", "|A|\n|-|\n|B [[c\\|d]]|"),
        ("[[a]](b) [c][d.e] [@f]", "[\\[A\\]](b) [c][d.e] [@f]"),
        ("a ==b== #c @d :e: ++f+g++ %%h%% ^i", "A ==B== #c @d :e: ++f+g++ %%h%% ^i"),
        ("a\n:   b\n\n    c\n\n*[d]: e", "A\n:   B\n\n    C\n\n*[d]: E"),
        ("import A from 'b';\n\n[TOC]\n\n$$\na\n\n- b\n$$\n\n<C d={[\n e]}>", None),
        ("a `b\n--c` d", "A `b\n--c` D"),
        ("a &lt; b", "A &lt; B"),
        ("import the file\n", "IMPORT THE FILE\n"),
        ("{% if a %}\nb\n{% endif %}", "{% if a %}\nB\n{% endif %}"),
        ("{% highlight c %}\na\n\nb\n{% endhighlight %}", None),
        ("a <i class=notranslate>b</i>", "A <i class=notranslate>b</i>"),
    ],
)
def test_structure_stays_and_prose_is_translated(shout, source, expected):
    translated = translate_markdown(source, shout)
    assert translated == (expected or source)
    assert markdown_outline(translated) == markdown_outline(source)
    assert translate_markdown(source, list) == source


def nested_list(depth):
    return "".join(f"{'  ' * level}- a\n" for level in range(depth))


@pytest.mark.parametrize("depth", [10, 49])
def test_a_deep_list(shout, depth):
    page = nested_list(depth).encode()
    assert filled(page, "a.md", shout) == page.upper()


def test_too_deep_a_list_is_refused(shout):
    with pytest.raises(ChiasmError, match=r"a\.md, line 50: .* 49 levels"):
        filled(nested_list(50), "a.md", shout)


def test_boxes_ids_and_attributes_are_not_offered_for_moving(shout):
    translate_markdown("# a {#b}\n- [ ] c ^d\n- [e](f){ .g } h", shout)
    assert shout.asked == ["a", "c", "<g1>e</g1> h"]


@pytest.mark.parametrize("text", ["!!! a", "??? a", ":::a", ": a", "/// a", "[[a]]", "{% a %}"])
def test_a_translation_makes_no_marker(text):
    translated = translate_markdown("x", lambda _: [text])
    assert translated != "x"
    assert markdown_outline(translated) == markdown_outline("x")


@pytest.mark.parametrize(
    ("source", "translation"),
    [("a <!-- b -->", "<x1/> c"), ("a {% if b %}c{% endif %}", "d <x2/>e<x1/>")],
)
def test_markup_that_would_mean_something_else_is_not_moved(source, translation, caplog):
    assert translate_markdown(source, lambda _: [translation]) == source
    assert "other placeholders or markup" in caplog.text
