import gzip

import pytest
from lxml import etree

from chiasm import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.xml.inline_codes import InlineCodes
from chiasm.formats.xml.parsing import MAX_DEPTH
from chiasm.training.inputs.paths import read_inputs


def read(*paths, source=None, target=None):
    return read_inputs(paths, "utf-8", LanguagePair(source, target))


def pairs(*paths, **languages):
    return [(pair.source, pair.target) for pair in read(*paths, **languages).pairs]


def tmx(*units, srclang="en", encoding="UTF-8"):
    def variants(unit):
        return "".join(f'<tuv xml:lang="{c}"><seg>{text}</seg></tuv>' for c, text in unit.items())

    body = "".join(f"<tu>{variants(unit)}</tu>\n" for unit in units)
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>\n'
        f'<tmx version="1.4"><header srclang="{srclang}"/><body>\n{body}</body></tmx>\n'
    )


TAGGED = {
    "de": '<ph x="2">&lt;br/></ph><bpt i="5" x="1">&lt;b></bpt>Öffnen<ept i="5">&lt;/b></ept>',
    "en": '<bpt i="1" x="1">&lt;b></bpt>Open<ept i="1">&lt;/b></ept><ph x="2">&lt;br/></ph>',
}
THREE = {"en-US": "colour", "DE_at": "Farbe", "fr-FR": "couleur"}

XLIFF_1 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">
<file source-language="en" target-language="de"><body><group>
<trans-unit id="1"><source>Page <x id="1"/> of <g id="2">this book</g></source>
<target><g id="2">Dieses Buch</g>, <mrk mtype="term">Seite</mrk> <x id="1"/></target>
<alt-trans><source>Leaf</source><target>Blatt</target></alt-trans></trans-unit>
<trans-unit id="2"><source>Cut</source><alt-trans><target>Schnitt</target></alt-trans></trans-unit>
<trans-unit id="3"><source>Go</source><target state="needs-review-translation">Los</target>
</trans-unit>
<trans-unit id="4" translate="no"><source>Acme</source><target>Acme</target></trans-unit>
<trans-unit id="5"><source>Yes. No.</source>
<seg-source><mrk mtype="seg" mid="1">Yes.</mrk> <mrk mtype="seg" mid="2">No.</mrk></seg-source>
<target><mrk mtype="seg" mid="1">Ja.</mrk> <mrk mtype="seg" mid="2">Nein.</mrk></target>
</trans-unit></group></body></file></xliff>
"""
XLIFF_2 = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="fr">
<file id="f"><unit id="1">
<segment><source><pc id="a">Red</pc> <sc id="b"/>car<ec startRef="b"/><ph id="c"/></source>
<target><sc id="b"/>Voiture<ec startRef="b"/> <pc id="a">rouge</pc><ph id="c"/></target></segment>
<ignorable><source> </source></ignorable>
<segment state="initial"><source>Stop</source><target>Stop</target></segment>
<segment state="final"><source>A<cp hex="1"/>B</source><target>B<cp hex="1"/>A</target></segment>
</unit></file></xliff>
"""
PO = r"""# A comment
msgid ""
msgstr ""
"Language: de_DE\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

msgctxt "menu"
msgid "Say \"hi\""
msgstr "Sag "
"„hallo“"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d Datei"
msgstr[1] "%d Dateien"

#, fuzzy
msgid "Close"
msgstr "Nah"

msgid "Quit"
msgstr ""

#~ msgid "Old"
#~ msgstr "Alt"
"""
ROWS = [("Open", "Öffnen"), ("Yes, please", "Ja, bitte"), ('Say "hi"; go', "Sag „hallo“; geh")]
COMMAS = 'Open,Öffnen\n"Yes, please","Ja, bitte"\n"Say ""hi""; go",Sag „hallo“; geh\n'
SEMICOLONS = 'Open;Öffnen\nYes, please;Ja, bitte\n"Say ""hi""; go";"Sag „hallo“; geh"\n'
TABS = "".join(f"{source}\t{target}\n" for source, target in ROWS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_tmx_gives_the_same_pairs_in_every_encoding(write, encoding):
    text = "\ufeff" + tmx(TAGGED, encoding=encoding[:6])
    path = write("a.tmx", text.encode(encoding))
    assert pairs(path) == [("<g1>Open</g1><x2/>", "<x2/><g1>Öffnen</g1>")]


def test_a_compressed_memory_is_known_by_its_inner_suffix(write):
    path = write("A.TMX.gz", gzip.compress(tmx(TAGGED).encode()))
    assert pairs(path) == pairs(write("a.tmx", tmx(TAGGED)))


def test_the_asked_pair_is_found_among_three_languages(write):
    path = write("a.tmx", tmx(THREE, srclang="*all*"))
    assert pairs(path, source="fr", target="de") == [("couleur", "Farbe")]
    assert read(path, target="de_AT").languages == LanguagePair("en-US", "de-AT")
    with pytest.raises(ChiasmError, match=r"a\.tmx has en-US, de-AT, fr-FR.*--target-lang"):
        read(path)
    with pytest.raises(ChiasmError, match="no text in de-CH"):
        read(path, target="de-CH")


def test_regions_of_one_language(write):
    path = write("a.tmx", tmx({"en": "bus", "pt-BR": "ônibus", "pt-PT": "autocarro"}))
    assert pairs(path, target="pt-PT") == [("bus", "autocarro")]
    with pytest.raises(ChiasmError, match="line 3: pt could mean pt-BR or pt-PT"):
        read(path, target="pt")
    spelling = write("b.tmx", tmx({"en": "color", "en-GB": "colour"}))
    assert pairs(spelling) == [("color", "colour")]


def test_several_files_must_agree_but_may_run_either_way(write):
    german = write("a.tmx", tmx({"en": "red", "de": "rot"}))
    backwards = write("b.csv", "de-DE,en-GB\nblau,blue\n")
    assert pairs(german, backwards) == [("red", "rot"), ("blue", "blau")]
    french = write("c.xlf", XLIFF_2)
    with pytest.raises(ChiasmError, match=r"a\.tmx has en, de; .*c\.xlf has en, fr"):
        read(german, french)
    with pytest.raises(ChiasmError, match=r"c\.xlf has en, fr, but no text in de"):
        read(german, french, target="de")


def test_units_without_a_target_and_duplicates_are_counted(write):
    red, blue = {"en": "red", "de": "rot"}, {"en": "blue", "de": "blau"}
    found = read(write("a.tmx", tmx(red, {"en": "green"}, blue, {"en": "tan", "de": " "}, red)))
    assert [(pair.source, pair.line) for pair in found.pairs] == [("blue", 5), ("red", 7)]
    assert found.skipped == {"no translation": 2, "a duplicate": 1}


def test_xml_that_is_not_well_formed_is_refused_with_its_line(write):
    with pytest.raises(ChiasmError, match=r"a\.tmx, line 4: this is not well-formed"):
        read(write("a.tmx", tmx(TAGGED, {"en": "salt & pepper", "de": "Salz"})))
    with pytest.raises(ChiasmError, match="root element is <xliff>"):
        read(write("b.tmx", XLIFF_1))


def test_entities_are_not_expanded(write):
    other = write("other.txt", "private")
    for definition in '"inner"', f'SYSTEM "{other.as_uri()}"':
        doctype = f"<!DOCTYPE tmx [<!ENTITY e {definition}>]><tmx"
        text = tmx({"en": "&e;", "de": "x"}).replace("<tmx", doctype)
        with pytest.raises(ChiasmError, match="line 3: the entity &e; is not expanded"):
            read(write("a.tmx", text))


@pytest.mark.parametrize("place", ["<seg>&e9;</seg>", '<seg a="&e9;"/>'])
@pytest.mark.parametrize("first", ["lol", "&e9;"], ids=["tenfold", "circular"])
def test_entities_that_grow_are_refused(write, place, first):
    growing = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    text = f'<!DOCTYPE tmx [<!ENTITY e0 "{first}">{growing}]><tmx>{place}</tmx>'
    with pytest.raises(ChiasmError, match="line 1: its entities expand"):
        read(write("a.tmx", text))


def test_the_depth_of_xml_is_limited(write):
    def nested(depth):
        inner = depth - len(["tmx", "body", "tu", "tuv", "seg"])
        return write("a.tmx", tmx({"en": "<hi>" * inner + "a" + "</hi>" * inner, "de": "b"}))

    assert len(pairs(nested(MAX_DEPTH))) == 1
    for depth in MAX_DEPTH + 1, 100_000:
        with pytest.raises(ChiasmError, match="line 3: elements are nested more than 256 deep"):
            read(nested(depth))


@pytest.mark.skipif(etree.LIBXML_VERSION < (2, 11), reason="needs a newer libxml2")
def test_a_large_embedded_original_is_passed_over(write):
    header = f"<header><internal-file>{'A' * 11_000_000}</internal-file></header><body>"
    large = write("large.xlf", XLIFF_1.replace("<body>", header))
    assert pairs(large) == pairs(write("small.xlf", XLIFF_1))


def test_xliff_1(write):
    path = write("a.xliff", XLIFF_1)
    assert pairs(path) == [
        ("Page <x1/> of <g2>this book</g2>", "<g2>Dieses Buch</g2>, Seite <x1/>"),
        ("Yes.", "Ja."),
        ("No.", "Nein."),
    ]
    assert read(path).skipped == {"no translation": 1, "a fuzzy or unreviewed translation": 1}


def test_xliff_2(write):
    path = write("a.xlf", XLIFF_2)
    assert pairs(path) == [
        ("<g1>Red</g1> <g2>car</g2><x3/>", "<g2>Voiture</g2> <g1>rouge</g1><x3/>"),
        ("A\1B", "B\1A"),
    ]
    assert read(path).languages == LanguagePair("en", "fr")


@pytest.mark.parametrize(
    ("content", "segment"),
    [
        ('<g id="1">a <g id="2">b</g></g><x id="3"/>', "<g1>a <g2>b</g2></g1><x3/>"),
        ('&lt;x1/&gt; <x id="1"/>', "<x1/> <x2/>"),
        ('<bx id="1"/>a<bx id="2"/>b<ex id="1"/><ex id="2"/>', "<g1>a<x2/>b</g1><x3/>"),
        ("<ph>%s<sub>alt</sub></ph><ph>%d</ph>", "<x1/><x2/>"),
        ('a<cp hex="0007"/>b', "a\ab"),
    ],
)
def test_inline_elements_come_back_from_their_tags(content, segment):
    source, target = etree.fromstring(f"<s>{content}</s>"), etree.fromstring("<s>old<x/></s>")
    codes = InlineCodes(source)
    assert codes.segment == segment
    codes.write(segment, target)
    assert etree.tostring(target) == etree.tostring(source)


def test_po_gives_each_plural_form(write):
    path = write("a.po", PO)
    expected = [('Say "hi"', "Sag „hallo“"), ("%d file", "%d Datei"), ("%d files", "%d Dateien")]
    assert pairs(path) == expected
    assert read(path).languages == LanguagePair(None, "de-DE")
    assert read(path).skipped == {"no translation": 1, "a fuzzy or unreviewed translation": 1}
    assert pairs(path, source="de") == [pair[::-1] for pair in expected]
    with pytest.raises(ChiasmError, match="has de-DE, but no text in fr"):
        read(path, target="fr")


@pytest.mark.parametrize(
    ("formula", "forms", "expected"),
    [
        ("0", ["any"], ["any", "any"]),
        (
            "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : 3",
            ["zero", "one", "two", "many"],
            ["one", "zero", "two", "many"],
        ),
        ("EXPRESSION", ["one", "many"], ["one", "many"]),
    ],
)
def test_po_plurals_follow_the_formula(write, formula, forms, expected):
    header = f'msgid ""\nmsgstr "Plural-Forms: nplurals={len(forms)}; plural={formula};"\n'
    entry = "".join(f'msgstr[{n}] "{form}"\n' for n, form in enumerate(forms))
    path = write("a.po", f'{header}\nmsgid "a"\nmsgid_plural "b"\n{entry}')
    assert [target for _, target in pairs(path)] == expected


def test_po_keeps_a_line_separator_and_an_entry_before_a_last_comment(write):
    assert pairs(write("a.po", 'msgid "a\u2028b"\nmsgstr "c"\n# End\n')) == [("a\u2028b", "c")]


@pytest.mark.parametrize("line", ['msgstr "cut sho', 'msgstr "a "b" c"', "nonsense"])
def test_a_malformed_po_file_is_refused_with_its_line(write, line):
    with pytest.raises(ChiasmError, match=r"a\.po, line 2: this is not a PO entry"):
        read(write("a.po", f'msgid "a"\n{line}\n'))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", COMMAS),
        ("a.csv", SEMICOLONS),
        ("a.csv", "\ufeffsep=;\r\n" + SEMICOLONS.replace("\n", "\r\n")),
        ("a.csv", "Source,Target\n" + COMMAS),
        ("a.csv", "My memory\n\nEnglish;German\n" + SEMICOLONS),
        ("a.csv", "Exported,2020-01-02\nEnglish (en-GB),Deutsch (de)\n" + COMMAS),
        ("a.csv", "My memory,\n" + COMMAS.replace("\n", "\n,\n\n")),
        ("a.csv", COMMAS.replace("\n", ",,\n")),
        ("a.tsv", TABS),
        ("a.tsv", TABS.replace('Say "hi"; go', '"Say ""hi""; go"')),
        ("a.tsv", "id\ten\tde\tnote\n" + "".join(f"k\t{s}\t{t}\tn\n" for s, t in ROWS)),
        ("a.tsv", "target\tsource\n" + "".join(f"{t}\t{s}\n" for s, t in ROWS)),
    ],
)
def test_a_table_gives_the_same_pairs_however_it_was_saved(write, name, text):
    assert pairs(write(name, text)) == ROWS


def test_quotation_marks_in_plain_tsv_are_text(write):
    rows = [('"Hi."', '"Hallo."'), ('"Wait', "„Warte"), ('here."', "hier.“")]
    for kept in rows[0:1] + ROWS[:1], rows[1:]:
        assert pairs(write("a.tsv", "".join(f"{s}\t{t}\n" for s, t in kept))) == kept


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Open,Öffnen\nYes, please,Ja\n", "line 2: it is not clear what column 3 holds"),
        ('Open,Öffnen\n"Yes,Ja\nNo,Nein\n', "line 2: this row is not valid CSV"),
        ("Open\nWait; then go\nClose\n", "most rows have only one cell"),
        ("source,target,fuzzy\nOpen,Auf,True\n", "no translated units.*1 with a fuzzy"),
        ("", "no unit at all"),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(write, text, message):
    with pytest.raises(ChiasmError, match=message):
        read(write("a.csv", text))


@pytest.mark.parametrize(
    ("name", "languages", "marker"),
    [
        ("website.en-ja.tmx", ("en", "ja"), "<tu>"),
        ("focus.de.xliff", ("en", "de"), "<trans-unit "),
        ("focus.ja.xliff", ("en", "ja"), "<trans-unit "),
        ("classes.zh.po", (None, "zh-CN"), "\nmsgid "),
        ("glossary.zh.po", (None, "zh-CN"), "\nmsgid "),
    ],
)
def test_every_unit_of_a_real_file_is_used_or_counted(shared_data, name, languages, marker):
    path = shared_data / "translator-files" / name
    found = read(path)
    units = path.read_text("utf-8").count(marker) - (path.suffix == ".po")
    assert found.languages == LanguagePair(*languages)
    assert len(found.pairs) + sum(found.skipped.values()) == units
    assert len(found.pairs) > units / 2


@pytest.mark.parametrize(("named", "asked"), [("sr@latin", "sr"), ("de", "ger"), ("deu", "de_AT")])
def test_a_language_is_found_under_any_spelling(write, named, asked):
    path = write("a.po", f'msgid ""\nmsgstr "Language: {named}"\n\nmsgid "a"\nmsgstr "b"\n')
    assert pairs(path, target=asked) == [("a", "b")]
