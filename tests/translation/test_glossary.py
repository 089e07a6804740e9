import shutil

import pytest

import chiasm
from chiasm.errors import ChiasmError
from chiasm.formats.glossaries import read_glossary
from chiasm.model.folder import open_model
from chiasm.text.glossary import Term, TermFinder
from chiasm.text.language import Language
from chiasm.text.modes import learn_language
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.options import TranslateOptions
from reference.glossaries import glossary_file

TERMS = [Term("hard disk", "Festplatte"), Term("file", "Datei")]
TBX_2 = """<martif type="TBX" xml:lang="en"><text><body>
<termEntry>
  <langSet xml:lang="de">
    <tig><term>Harddisk</term>
      <termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
    <tig><term>Platte</term></tig>
    <ntig><termGrp><term>Festplatte</term>
      <termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></termGrp></ntig>
  </langSet>
  <langSet xml:lang="en-US"><tig><term>hard disk</term></tig><tig><term>HDD</term></tig></langSet>
  <langSet xml:lang="fr"><tig><term>disque dur</term></tig></langSet>
</termEntry>
<termEntry><langSet xml:lang="en-US"><tig><term>alone</term></tig></langSet></termEntry>
</body></text></martif>"""
TBX_3 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xml:lang="en"><text><body>
<conceptEntry><langSec xml:lang="de"><termSec><term>Festplatte</term></termSec></langSec>
<langSec xml:lang="en"><termSec><term>hard disk</term></termSec></langSec></conceptEntry>
<conceptEntry><langSec xml:lang="en"><termSec><term>file</term></termSec></langSec>
<langSec xml:lang="de"><termSec><term>Datei</term></termSec></langSec></conceptEntry>
</body></text></tbx>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.tsv", "hard disk\tFestplatte\nfile\tDatei\n"),
        ("omegat.txt", "# Glossary\nhard disk\tFestplatte\ta comment\n\nfile\tDatei\nalone\n"),
        ("weblate.csv", '"source","target","note"\nhard disk,Festplatte,x\nfile,Datei,\n'),
        ("reversed.csv", "de;en\nFestplatte;hard disk\nDatei;file\n"),
        ("three.tbx", TBX_3),
    ],
)
def test_each_format_gives_the_same_terms(write, name, content):
    assert read_glossary(write(name, content), "en", "de") == TERMS


def test_tbx_gives_each_synonym_the_preferred_term(write):
    terms = read_glossary(write("two.tbx", TBX_2), "en", "de")
    assert terms == [Term("hard disk", "Festplatte"), Term("HDD", "Festplatte")]


@pytest.mark.parametrize(
    ("name", "content", "mention"),
    [
        ("terms.docx", "", "must end in"),
        ("spaces.tsv", "file Datei\n", "no term with a translation"),
        ("empty.csv", "", "no term with a translation"),
        ("broken.tbx", "<tbx>\n<text></tbx>", "line 2"),
        ("many.tbx", TBX_2, "has en-US, de, fr|has de, en-US, fr"),
    ],
)
def test_a_bad_glossary_is_refused(write, name, content, mention):
    with pytest.raises(ChiasmError, match=mention):
        read_glossary(write(name, content))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("He turns the Pocket  Radio on.", " eTaschen-Radio 2 an."),
        ("He turns the <b>pocket</b> on.", " <b>kleine Tasche</b> an."),
        ("HE TURNS THE POCKET RADIO ON.", " eTaschen-Radio 2 AN."),
        ("Pocket", "Kleine Tasche"),
        ("Pocket radio", "eTaschen-Radio 2"),
        ("pockets", "pockets"),
    ],
)
def test_the_longest_term_is_used_as_written(demo_model, tmp_path, line, expected):
    terms = [Term("pocket", "kleine Tasche"), Term("pocket radio", "eTaschen-Radio 2")]
    line_decoder = LineDecoder.of(
        open_model(demo_model),
        TranslateOptions(keep_unknown=True, glossary=glossary_file(tmp_path, terms)),
    )
    [results] = line_decoder.nbest([line], 5, 1)
    assert results[0].text.endswith(expected)
    if line != "pockets":
        assert all(expected.split()[0].lower() in result.text.lower() for result in results)
        assert results[0].unknown_words == []


def test_the_language_model_sees_a_term(demo_model, tmp_path):
    model = open_model(demo_model)
    texts = [
        LineDecoder.of(
            model, TranslateOptions(glossary=glossary_file(tmp_path, [Term("gizmo", target)]))
        )
        .translate(["He turns the gizmo on."])[0]
        .text
        for target in ("Radio", "Lampe")
    ]
    assert texts == ["Er macht das Radio an.", "Er macht die Lampe an."]


def marked(code, terms, line):
    language, *_ = learn_language([line], "auto", code)
    finder = TermFinder([Term(*term) for term in terms], language, Language(None))
    sentence, found = finder.mark(language.prepare(line))
    return sentence.surfaces, [" ".join(term.surfaces) for term in found]


def test_a_chinese_term_is_found_across_the_segmenters_cuts():
    words, found = marked("zh", [("人民", "people"), ("国", "state")], "中华人民共和国成立")
    assert (words, found) == (["中华", "人民", "共和国", "成立"], ["people"])


def test_case_follows_the_alphabet_and_breaks_ties():
    assert marked("tr", [("ışık", "light"), ("iş", "work")], "IŞIK İŞ IŞ")[1] == ["light", "work"]
    assert marked("de", [("Straße", "road")], "STRASSE")[1] == ["road"]
    terms = [("apple", "Apfel"), ("Apple", "Apple")]
    assert marked("en", terms, "an APPLE from Apple")[1] == ["Apfel", "Apple"]


def test_a_term_in_capitals_matches_only_capitals():
    terms = [("IT", "EDV"), ("IT staff", "EDV-Team"), ("staff", "Personal"), ("A file", "Datei")]
    assert marked("en", terms, "Save it, It, IT")[1] == ["EDV"]
    assert marked("en", terms, "it staff, IT Staff, a file")[1] == ["Personal", "EDV-Team", "Datei"]
    language, *_ = learn_language(["it"], "auto", "en")
    finder = TermFinder([Term("EDV", "IT")], language, language)
    assert [finder.is_honoured("die EDV", text) for text in ("the IT", "save it")] == [True, False]


def test_a_term_outranks_a_learned_pair(demo_model, write, tmp_path):
    folder = shutil.copytree(demo_model, tmp_path / "model")
    translator = chiasm.Translator(folder, glossary=write("terms.tsv", "radio\tFunkgerät\n"))
    translator.learn("He turns the radio on.", "Er schaltet das Radio ein.")
    result = translator.translate("He turns the radio on.")
    assert (result.origin, result.text) == ("decoder", "Er schaltet das Funkgerät ein.")
    translator.learn("He turns the radio on.", "Er schaltet das <b>Funkgerät</b> ein.")
    assert translator.translate("He turns the radio on.").origin == "learned"
