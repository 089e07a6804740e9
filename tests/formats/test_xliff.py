import pytest

from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.table import read
from chiasm.formats.unit import State
from toys.documents import filled

NOTE = "chiasm: confidence 0.50, from the decoder"
NOTE_1 = f'<note from="chiasm">{NOTE}</note>'
REVIEW = 'state="needs-review-translation"'


def version_1(units, encoding="UTF-8"):
    return (
        f"<?xml version='1.0' encoding='{encoding}'?>\r\n<!DOCTYPE xliff [<!-- <a> ' -->]>\r\n"
        '<xliff version="1.2"  xmlns="urn:oasis:names:tc:xliff:document:1.2"><!-- <source> -->'
        f"<file target-language='de' source-language='en' original='a>b'><body>{units}</body>"
        "</file></xliff>\r\n"
    )


@pytest.mark.parametrize(
    ("source", "before", "after"),
    [
        (
            'Page <x id="1"/> of <g id="2">this book</g>',
            "",
            f'\r\n <target {REVIEW}>PAGE <x id="1"/> OF <g id="2">THIS BOOK</g></target>',
        ),
        ("a &lt; &#98;", "<target />", f"<target {REVIEW}>A &lt; B</target>"),
        (
            "<![CDATA[<b>a</b>]]>",
            "<target state='new' xml:lang='de'> </target>",
            "<target state='needs-review-translation' xml:lang='de'>&lt;b&gt;A&lt;/b&gt;</target>",
        ),
        (
            'a <mrk mtype="protected">b</mrk> <ph id="1">%s c</ph>',
            "<target/>",
            f'<target {REVIEW}>A <mrk mtype="protected">b</mrk> <ph id="1">%s c</ph></target>',
        ),
        (
            "a",
            '<seg-source><mrk mtype="seg" mid="1">a</mrk></seg-source>'
            '<target><mrk mtype="seg" mid="1"/></target>',
            '<seg-source><mrk mtype="seg" mid="1">a</mrk></seg-source>'
            f'<target {REVIEW}><mrk mtype="seg" mid="1">A</mrk></target>',
        ),
        ("a", "<target>&#98;</target>", None),
        ("a", '<target><x id="1"/></target>', None),
        ("a", '<target state="final"/>', None),
        (" ", "", None),
    ],
)
def test_version_1(shout, source, before, after):
    def file(target, note=""):
        suggestion = f"<note></note>{note}<alt-trans><target/></alt-trans>"
        unit = f"<trans-unit id='1'>\r\n <source>{source}</source>{target}{suggestion}</trans-unit>"
        return version_1(unit).encode()

    content = filled(file(before), "a.xlf", shout)
    assert content == (file(after, "\r\n " + NOTE_1) if after else file(before))
    found = read(file(before), "a.xlf")
    assert [unit.state is State.EMPTY for unit in found.units] == [bool(after)]
    assert found.languages == [LanguagePair("en", "de")]


def test_the_nearest_translate_attribute_decides(shout):
    units = (
        '<group translate="no"><trans-unit><source>a</source></trans-unit>'
        '<trans-unit translate="yes"><source>b</source></trans-unit></group>'
    )
    filled(version_1(units).encode(), "a.xlf", shout)
    assert shout.asked == ["b"]


@pytest.mark.parametrize(
    ("declared", "codec", "mark"),
    [
        ("UTF-8", "utf-8", "\ufeff"),
        ("UTF-16", "utf-16-le", "\ufeff"),
        ("UTF-16", "utf-16-be", "\ufeff"),
        ("ISO-8859-1", "latin-1", ""),
    ],
)
def test_the_encoding_is_kept(declared, codec, mark):
    def file(target):
        text = version_1(f"<trans-unit><source>é</source>{target}</trans-unit>", declared)
        return (mark + text).encode(codec, "xmlcharrefreplace")

    content = filled(file(""), "a.xlf", lambda _: ["é好"])
    assert content == file(f"<target {REVIEW}>é好</target>{NOTE_1}")


def test_version_2(shout):
    def file(language, state, target, notes=""):
        return (
            '<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"'
            f'{language}><x:file id="f"><x:unit id="1">{notes}<x:segment{state}><x:source>a '
            f'<x:pc id="1">b</x:pc><x:ph id="2"/></x:source>{target}</x:segment><x:ignorable>'
            '<x:source>c</x:source></x:ignorable></x:unit><x:unit id="2" translate="no">'
            "<x:segment><x:source>d</x:source></x:segment></x:unit></x:file></x:xliff>"
        ).encode()

    assert filled(file("", "", ""), "a.xlf", shout, target_language="de") == file(
        ' trgLang="de"',
        ' state="initial" subState="chiasm:needs-review-translation"',
        '<x:target>A <x:pc id="1">B</x:pc><x:ph id="2"/></x:target>',
        f'<x:notes><x:note category="chiasm">{NOTE}</x:note></x:notes>',
    )


def test_a_broken_file_is_refused_with_its_line(shout):
    with pytest.raises(ChiasmError, match=r"a\.xlf, line 3"):
        filled(version_1("<trans-unit>").encode(), "a.xlf", shout)
