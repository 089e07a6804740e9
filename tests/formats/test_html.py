import pytest

from chiasm.errors import ChiasmError
from toys.documents import filled
from toys.prose import html_outline, translate_html


@pytest.mark.parametrize(
    "code",
    [
        "<?php echo $a->b; ?>",
        "<?php if ($a > 1 && $b == '?>') { /* ?> */ echo \"<p>c\"; } // it's ?>",
        "<?php $a = <<<END\nit's ?> <b>\nEND;\n?>",
        '<?= $a["b"] ?>',
        "<% if a > b %>",
        "{% if n > 1 and m <k %}",
        '{{ a | b("<i>", "}}") }}',
        "{{ f({'a': {'b': c}}) }}",
        "{{{ a }}}",
        "{# it's\n  <b> #}",
    ],
)
@pytest.mark.parametrize(
    "page",
    [
        "<p>§ @ §</p>",
        '<a href="@" title="§ @ §">§</a>',
        "<option@ title='§'>§",
        "<img alt=@ src=a>§",
        "<b>§@</b>§",
    ],
)
def test_template_code_stays_byte_for_byte(shout, page, code):
    source = page.replace("§", "dog").replace("@", code)
    translated = translate_html(source, shout)
    assert translated == page.replace("§", "DOG").replace("@", code)
    assert html_outline(translated) == html_outline(source)


@pytest.mark.parametrize(
    ("page", "segments"),
    [
        ("a {{ b }} c <?php echo $d; ?>", ["a <x1/> c <x2/>"]),
        ("{% if a %}b{% else %}c{% endif %}{{#d}}e{{/d}}<?php f('<p>g');", ["b", "c", "e"]),
        ("<nav aria-label=a aria-controls=b><textarea placeholder=c>d</textarea>", ["a", "c"]),
        ("<input type=Submit value=a><input value=b><button value=c>d</button>", ["a", "d"]),
        ("<meta name=description content=a><meta name=robots content=b>", ["a"]),
        ('a <i class="b notranslate" title=c>d</i> e', ["a <x1/> e"]),
        ("<div class=notranslate><p>a<p translate=yes>b</div>", ["b"]),
        ("a <label>b</label> <x-y>c</x-y>.", ["a <g1>b</g1> <g2>c</g2>."]),
        ("a <svg><path d=b /></svg> c", ["a <x1/> c"]),
        ("<label>a</label><input><label>b</label>", ["a", "b"]),
        ("<b><x-y><x-z>a</x-z> <x-z>b <x-w>c</x-w></x-z></x-y></b>", ["a", "b <g1>c</g1>"]),
        ("a <x-y><p>b</p></x-y>", ["a", "b"]),
    ],
)
def test_what_a_reader_sees_is_translated_in_whole_sentences(shout, page, segments):
    assert html_outline(translate_html(page, shout)) == html_outline(page)
    assert shout.asked == segments


def test_a_translation_makes_no_template_code():
    page = translate_html("a {{ b }}", lambda _: ["{{ c }} {% d %} {<x1/>"])
    assert page == "&#123;{ c }} &#123;% d %} &#123;{{ b }}"


def test_outer_no_break_spaces_stay(shout):
    assert translate_html("<td>&nbsp; a&#160;</td>", shout) == "<td>&nbsp; A&#160;</td>"


@pytest.mark.parametrize(
    ("head", "codec", "written"),
    [
        ('<meta charset="iso-8859-1">', "latin-1", "ü&#8364;&#29399;"),
        ("<META HTTP-EQUIV=content-type content='a; charset=cp1252'>", "cp1252", "ü€&#29399;"),
        ('<?xml version="1.0" encoding="ISO-8859-15"?>', "iso-8859-15", "ü€&#29399;"),
        ('<!-- <meta charset="latin1"> --><meta charset="{{ a }}">', "utf-8", "ü€狗"),
        ('<meta charset="utf-16">', "utf-8", "ü€狗"),
        ('\ufeff<meta charset="latin1">', "utf-8", "ü€狗"),
        ("\ufeff", "utf-16-be", "ü€狗"),
    ],
)
def test_a_page_is_read_and_written_as_declared(head, codec, written):
    page = filled(f"{head}<p>é".encode(codec), "a.html", lambda s: [{"é": "ü€狗"}[s[0]]])
    assert page == f"{head}<p>{written}".encode(codec)


def test_latin_1_is_read_as_browsers_read_it(shout):
    page = b"<meta charset=iso-8859-1>\x93%s\x94"
    assert filled(page % b"a", "a.html", shout) == page % b"A"
    assert shout.asked == ["“a”"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<meta charset=iso-2022-kr>", "charset iso-2022-kr"),
        (b"<meta charset=utf-8>\n\xe9", "line 2: .* not utf-8"),
    ],
)
def test_a_false_declaration_is_refused(shout, content, message):
    with pytest.raises(ChiasmError, match=message):
        filled(content, "a.html", shout, encoding="latin-1")
