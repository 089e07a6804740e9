"""What a program reads in a string survives drafting: built-in syntaxes, and learned shapes."""

import json
import shutil
import subprocess

import polib
import pytest
import yaml

import chiasm
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.table import faults_of
from chiasm.formats.unit import Unit
from chiasm.model.folder import open_model
from chiasm.text.markup.branching import branching_of, paired_texts
from chiasm.text.markup.masking import masked, take_apart
from chiasm.text.markup.shapes import CopiedShapes
from chiasm.text.sentences import split_sentences

NOUNS = {"file": "Datei", "folder": "Ordner", "image": "Bild", "layer": "Ebene", "light": "Licht"}
PLURALS = {"files": "Dateien", "images": "Bilder", "layers": "Ebenen"}
VERBS = {"Open": "öffnen", "Delete": "löschen", "Save": "speichern"}
PAIRS = [
    *((f"{v} {n}", f"{NOUNS[n]} {VERBS[v]}") for v in VERBS for n in NOUNS),
    *((f"{verb} %s", f"%s {theirs}") for verb, theirs in VERBS.items()),
    *NOUNS.items(),
    *{"at": "um", "a": "ein", "by default": "als Standard", "one day": "ein Tag"}.items(),
    *{"no": "keine", "one": "eine", "all": "alle", "day": "Tag", "default": "Standard"}.items(),
    *{
        "year": "Jahr",
        "Error": "Fehler",
        "name": "Name",
        "min": "Minute",
        "today": "gibt's",
    }.items(),
    *{"Open files": "Dateien öffnen", "%s at %s": "%s um %s", "%d files": "%d Dateien"}.items(),
    *(
        (f"{ours} {noun}", f"{theirs} {translation}")
        for ours, theirs in {"all": "alle", "no": "keine", "one": "eine"}.items()
        for noun, translation in (NOUNS | PLURALS).items()
    ),
    *((f"Save [[{name}]]", f"[[{name}]] speichern") for name in ("user", "city", "item_id")),
    *((f"Open %{name}%", f"%{name}% öffnen") for name in ("user", "city", "sum")),
    *((name, name) for name in ("go-up", "edit-cut", "go-next", "zoom-in", "list-add-all")),
]
MACHINE_VALUES = [
    *["h:mm a", "EEEE, MMMM d 'at' h:mm", "MMM. d, yyyy. h a", "yyyy-MM-dd'T'HH:mm:ssXXX", "yMMMd"],
    *["dddd, MMMM Do YYYY [at] LT", "F j, Y, g:i a", "yyyy年M月d日", "{1} 'at' {0}", "EEEE"],
    *["%a, %-d %b %Y %H:%M:%S %z", "%Y-%m-%dT%H:%M:%SZ", "sans-serif-light", "image/x-light"],
]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("protection") / "model"
    chiasm.train(PAIRS, folder, tune=False, source_lang="en", target_lang="de")
    return folder


@pytest.fixture
def drafts(cli, write, model):
    """Draft some strings as the values of a file of one format."""

    def run(sources, suffix):
        catalogue = polib.POFile()
        catalogue.extend(polib.POEntry(msgid=source) for source in sources)
        content, read = {
            "json": (json.dumps(dict(enumerate(sources))), lambda t: [*json.loads(t).values()]),
            "po": (str(catalogue), lambda text: [entry.msgstr for entry in polib.pofile(text)]),
            "txt": ("\n".join(sources) + "\n", str.splitlines),
        }[suffix]
        return read(cli("translate", model, write(f"en.{suffix}", content)).out)

    return run


DRAFTS = {
    "Delete :folder": ":folder löschen",
    "Open :Name": ":Name öffnen",
    "Save :min": ":min speichern",
    "Delete [[folder]]": "[[folder]] löschen",
    "Delete %file%": "%file% löschen",
    "open-folder": "open-folder",
    "%A at %l:%M %p": "%A um %l:%M %p",
    "All images (*.png *.x);;All files (*)": "Alle Bilder (*.png *.x);;Alle Dateien (*)",
    "Open file|Open files": "Datei öffnen|Dateien öffnen",
    "no files | one file | {n} files": "keine Dateien | eine Datei | {n} Dateien",
    "{0} Open file|[2,*] Delete :count": "{0} Datei öffnen|[2,*] :count löschen",
    "{0,choice,0#no layers|1#one layer}": "{0,choice,0#keine Ebenen|1#eine Ebene}",
    "Delete {0,choice,1#file|1<{0} files}": "{0,choice,1#Datei|1<{0} Dateien} löschen",
    "Delete **file**": "**Datei** löschen",
    "_Delete ~~file~~_": "_~~Datei~~ löschen_",
    "Open [folder](https://example.org/a)": "[Ordner](https://example.org/a) öffnen",
    "\x1b[32mOpen image\x1b[0m": "\x1b[32mBild öffnen\x1b[0m",
    "Delete \x1b[1m\x1b[31m:file\x1b[0m": "\x1b[1m\x1b[31m:file\x1b[0m löschen",
    "Error.~%Delete file": "Fehler.~%Datei löschen",
} | {value: value for value in MACHINE_VALUES}


@pytest.mark.parametrize("suffix", ["json", "po", "txt"])
def test_syntax_survives_in_any_format(drafts, suffix):
    assert dict(zip(DRAFTS, drafts(list(DRAFTS), suffix), strict=True)) == DRAFTS


def test_a_tilde_breaks_the_line_in_a_flagged_entry(cli, write, model):
    entry = '#, scheme-format\nmsgid "Error.~%Delete file"\nmsgstr ""\n'
    [drafted] = polib.pofile(cli("translate", model, write("a.po", entry)).out)
    assert drafted.msgstr == "Fehler.~%Datei löschen"


def test_rails_settings_stay(cli, write, model):
    source = """en:
  date:
    order: [year, day]
    formats: {long: "%B %d, %Y", short: "%e %b"}
  other: {order: [":year", :day]}
  number: {format: {round_mode: default, format: "%n %u"}}
  prompts: {day: day, mode: default}
"""
    expected = yaml.safe_load(source.replace(" :day", " ':day'"))["en"]
    expected["prompts"] = {"day": "Tag", "mode": "Standard"}
    written = cli("translate", model, write("en.yml", source)).out
    assert yaml.safe_load(written.replace(" :day", " ':day'"))["de"] == expected


def test_java_reads_a_drafted_choice(cli, write, model):
    if not shutil.which("javac"):
        pytest.skip("needs a JDK")
    source = "a=today: {0,choice,0#today|1#one file|1<{0} at today}\nb=EEEE, MMMM d 'at' h:mm\n"
    strings = write("de.properties", cli("translate", model, write("a.properties", source)).out)
    program = """class A { public static void main(String[] names) throws Exception {
        var p = new java.util.Properties();
        p.load(new java.io.FileReader(names[0]));
        java.time.format.DateTimeFormatter.ofPattern(p.getProperty("b"));
        for (int n = 0; n < 3; n++)
            System.out.println(java.text.MessageFormat.format(p.getProperty("a"), n)); } }"""
    command = ["java", "-XX:TieredStopAtLevel=1", write("A.java", program), strings]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert lines == ["gibt's: gibt's", "gibt's: eine Datei", "gibt's: 2 um gibt's"]


def test_shapes_are_saved_shown_and_taught(cli, model, tmp_path):
    assert open_model(model).target.language.copied == CopiedShapes(
        ["%name%", "[[name]]"], ["a-a"], []
    )
    assert "%name%  [[name]]" in cli("info", model).out
    translator = chiasm.Translator(shutil.copytree(model, tmp_path / "copy"))
    translator.learn("Zork [[file]]", "[[file]] zorken")
    assert translator.translate("Zork [[layer]]").text == "[[layer]] zorken"
    translator.learn("save-file", "Zorkung")
    assert translator.translate("save-file").text == "Zorkung"
    assert translator.translate("{0}").text == "{0}"
    translator.learn("h:mm a", "HH:mm")
    assert translator.translate("h:mm a").text == "HH:mm"


@pytest.mark.parametrize(
    ("form", "shape"),
    [("@□", "@name"), ("((□))", "((name))"), ("#□#", "#name#"), ("§□", "§name")],
)
def test_a_shape_is_learned_only_if_it_is_always_copied(form, shape):
    ours = [form.replace("□", name) for name in ("user.id", "city", "sum", "dayName")]
    pairs = [(f"Please open {token}!", f"Bitte {token}-Datei öffnen!") for token in ours]
    learned = CopiedShapes.learn(pairs)
    assert learned.tokens == [shape]
    assert masked(f"See {form.replace('□', 'x_y')}.", "auto", None, learned.patterns) == "See ⓿."
    translated = (f"Open {form.replace('□', 'town')}", f"{form.replace('□', 'Stadt')} öffnen")
    assert not CopiedShapes.learn([*pairs, translated]).tokens
    assert not CopiedShapes.learn(pairs[:2]).tokens
    assert not CopiedShapes.learn([(source, source) for source, _ in pairs]).tokens


def test_what_a_translator_did_change_stays_free():
    names = [f"{one}-{other}" for one in NOUNS for other in NOUNS]
    pairs = [*PAIRS, *((name, name) for name in names), ("read-only", "schreibgeschützt")]
    learned = CopiedShapes.learn(pairs)
    assert learned.has_value("zoom-out-more") and not learned.has_value("read-only")


def test_a_check_knows_the_shapes(cli, write, model):
    pairs = {"Open [[file]]": "[[Datei]] öffnen", "open-file": "Datei öffnen"}
    entries = (f'msgid "{source}"\nmsgstr "{target}"\n' for source, target in pairs.items())
    catalogue = write("de.po", "\n".join(entries))
    assert cli("check", catalogue).status == 0
    assert cli("check", catalogue, "--model", model).out.count("is protected") == 2


@pytest.mark.parametrize(
    "text",
    [
        *["Add", "A_dd", "N/A", "mm", "I am", "a mass", "W x H", "drag-and-drop", "read-only"],
        *["audio/video", "x-axis", "Mode (on|off)", "Use '|' here", "a || b", "| help", "(2 * 3)"],
        *["See |version| or `a|b`", "<b>a|b</b>", "{0,choice,none}", "%d of %s"],
    ],
)
def test_ordinary_text_is_one_text(text):
    assert branching_of(text) is None


@pytest.mark.parametrize(
    "text", ["2*a*b", "a * b * c", "*args and **kwargs", "(*) or (*)", "'*' or '*'", "Note:this"]
)
def test_marks_without_a_partner_are_text(text):
    assert masked(text, "auto") == text


def test_a_tilde_before_a_number_is_no_break():
    assert masked("~%s left, ~%.1f", "auto") == "~⓿ left, ~⓿"


def test_no_sentence_ends_in_syntax():
    for text in ("One file.|Many files.", "**Stop. Go on.**", "\x1b[1mStop. Go on.\x1b[0m"):
        assert split_sentences(text, "en") == [text]


def test_a_memory_teaches_branches_alone():
    found = paired_texts("one file | {n} files", "eine Datei | {n} Dateien")
    assert found == [("one file", "eine Datei"), ("{n} files", "{n} Dateien")]


def test_emphasis_without_words_is_an_error():
    def checks(target):
        return [f.check for f in faults_of(Unit("Click **Save** now", target), Knowledge())]

    assert "emphasis" in checks("Klicken Sie**** jetzt")
    assert "emphasis" not in checks("Jetzt **Speichern** klicken") + checks("Jetzt speichern")


@pytest.mark.parametrize("unit", ["*a ", "[a](", "a|", "(*", "{0,choice,", "\x1b]", "%Y-", "(;;"])
def test_a_long_line_of_false_starts_is_scanned_to_its_end(unit):
    text = unit * 5000 + " %1$s"
    assert take_apart(text, "auto")[1].placeholders[-1].text.endswith("s")
    assert (branching := branching_of(text)) is None or branching.written(str) == text
