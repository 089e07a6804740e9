"""Each check of one unit: the faults that it finds, and the right translations that it allows."""

import re

import pytest

from chiasm.checks.knowledge import Knowledge
from chiasm.checks.table import faults_of
from chiasm.formats.messages.fitting import patterns_of
from chiasm.formats.messages.format_flags import SYNTAXES
from chiasm.formats.unit import Unit

PLURAL = "{n, plural, one {# file} other {# files}}"
CHOICE = "{0,choice,0#no layers|1#one layer|1<{0} layers}"
FILTERS = "Images (*.png *.jpg);;All files (*)"


def faults(source, target, flag=None, form=None, languages=("en", "de"), **known):
    patterns = patterns_of(source, [SYNTAXES[flag]] if flag else [])
    unit = Unit(source, target, plural_form=form, patterns=patterns, file="de.po")
    return faults_of(unit, Knowledge(*languages, **known))


def kinds(*unit, **options):
    return {(fault.severity, fault.check) for fault in faults(*unit, **options)}


ERRORS = {
    "placeholders": [
        ("Open %s", "Öffnen"),
        ("Open %s", "%d öffnen"),
        ("Open it", "%s öffnen"),
        ("Delete :folder", "Ordner :löschen"),
        ("%s has %d", "%d hat %s"),
        ("%s has %d", "%2$s hat %1$d"),
        ("%s has %d", "%2$d hat %s"),
        ("%s and %s", "%s und"),
        ("Show %.*s", "Zeige %s", "c"),
        ("%d%% done", "%d% fertig", "c"),
        ("%d%% done", "fertig: %d %", "c"),
        ("Hello %(name)s", "Hallo %(Name)s"),
        ("Hello %(name)s", "Hallo %(name)", "python"),
        ("Hello {name}", "Hallo {Name}"),
        ("Hello {name}", "Hallo {name} }", "python-brace"),
        ("Hello {{name}}", "Hallo {name}"),
        ("{} of {}", "{} von"),
        ("Copy %1 to %2", "Kopiere %1", "qt"),
        ("Copy %1 to %2", "Kopiere %1"),
        ("Copy {0} to {1}", "Kopiere {0}", "java"),
        ("Copy ~a to ~a", "Kopiere ~a", "lisp"),
        ("Cannot read `%s'/`%s'", "Kann »%s« nicht lesen"),
        ('<a title="%s">Go</a>', '<a title="da">Los</a>'),
        ("%d files in %s", "Dateien in %s", "c", 0),
        ("{n, plural, other {# in {dir}}}", "{n, plural, other {# darin}}"),
    ],
    "newlines": [("Done\n", "Fertig"), ("Done", "\nFertig")],
    "tags": [
        ("<b>Bold</b> text", "Fetter Text"),
        ("<b>Bold</b> text", "<b>Fetter Text"),
        ("\x1b[32mGo\x1b[0m", "\x1b[32mLos"),
        ("Bold text", "<b>Fetter</b> Text"),
        ("<b>A <i>b</i></b>", "<b>Ein <i>b</b></i>"),
        ("<g1>Go</g1> on<x2/>", "</g1>Los<g1> jetzt<x2/>"),
        ("<g1>Go</g1> on<x2/>", "<g1>Los</g1> jetzt"),
        ('<a class="red">Go</a>', '<a class="rot">Los</a>'),
    ],
    "plurals": [
        (PLURAL, "{n, plural, one {# Datei} other {# Dateien}"),
        (PLURAL, "{n, plural, eins {# Datei} other {# Dateien}}"),
        (PLURAL, "{n, plural, one {# Datei}}"),
        (PLURAL, "{n, plural, one {# Datei} other {Dateien}}"),
        (PLURAL, "{n, Mehrzahl, one {# Datei} other {# Dateien}}"),
        ("{g, select, male {He} other {They}}", "{g, select, Mann {Er} other {Sie}}"),
        (CHOICE, "{0,choice,0#keine Ebenen|eine Ebene|1<{0} Ebenen}"),
        (CHOICE, "{0,choice,1#eine Ebene|0#keine Ebenen|1<{0} Ebenen}"),
        ("Open file|Open files", "Datei Dateien öffnen|"),
        ("{n} file|{n} files", "{n} {n} Datei|Dateien"),
    ],
    "dates": [
        ("h:mm a", "h: mm A"),
        ("EEEE, MMMM d 'at' h:mm", "EEEE, d. MMMM »an« H:mm"),
        ("EEEE, MMMM d 'at' h:mm", "EEEE, d. MMMM 'um H:mm"),
        ("%A at %l:%M %p", "%A um %H:% M"),
        ("%B %Y", "Monat Jahr"),
    ],
    "file-filters": [
        (FILTERS, "Bilder (*.png *.jpg).;Alle Dateien (*)"),
        (FILTERS, "Bilder (*.png *.jpg);;(*) Alle Dateien"),
    ],
    "amounts": [
        ("Delete 3 files", "5 Dateien löschen"),
        ("It costs 1,000.5", "Es kostet 1.000,6"),
        ("6 million people", "6 Milliarden Menschen"),
        ("收入是600万元。", "The income is 600 million yuan.", None, None, ("zh", "en")),
        ("Delete 3 files", "احذف ٤ ملفات", None, None, ("en", "ar")),
        ("Needs 2.10.4", "Braucht 2.10.5"),
    ],
    "names": [
        ("Use --force", "Mit --Kraft"),
        ("Edit config.yaml now", "Jetzt Konfig.yaml bearbeiten"),
        ("Set max_size first", "Erst max_größe setzen"),
        ("Look in /usr/share/doc", "Siehe /usr/teilen/doc"),
        ("Run `git status`", "Starte `git Zustand`"),
        ("See :func:`open`", "Siehe :func:`öffnen`"),
        ("See https://gimp.org/help", "Siehe https://gimp.org/hilfe"),
    ],
}
WARNINGS = {
    "placeholders": [("%d files", "Dateien", "c", 1)],
    "tags": [
        ("One<br>two", "Eins zwei"),
        ('<a href="/en/">Go</a>', '<a href="/de/">Los</a>'),
    ],
    "plurals": [("Open file|Open files", "Dateien öffnen")],
    "dates": [("%B %d, %Y", "%d. %B"), ("MMM d, yyyy", "d. MMM")],
    "amounts": [("Delete 3 files", "Dateien löschen"), ("Delete files", "3 Dateien löschen")],
    "names": [
        ("See https://gimp.org/en/help", "Siehe https://gimp.org/de/help"),
        ("Give /path/to/file", "Gib /Pfad/zur/Datei an"),
        ("Call ``rename(old, new)``", "Rufe ``rename(alt, neu)`` auf"),
    ],
    "repeats": [("{a} is {a}", "{a} ist"), ("If `x` is `x`", "Wenn `x` ist")],
    "untranslated": [
        ("Disable continuous playback", "Disable continuous playback"),
        ("Stop. It cannot be undone later.", "Halt. It cannot be undone later."),
        ("我不喜欢狗", "I 不 like dogs", None, None, ("zh", "en")),
    ],
    "paired-marks": [("Size (px)", "Größe (px"), ('Say "no"', "Sag „nein")],
    "accelerators": [("_Open", "Öffnen"), ("&Open it", "Ö&ffne &es")],
}


@pytest.mark.parametrize(
    ("severity", "check", "unit"),
    [
        (severity, check, unit)
        for severity, table in (("error", ERRORS), ("warning", WARNINGS))
        for check, units in table.items()
        for unit in units
    ],
    ids=str,
)
def test_a_fault_is_found(severity, check, unit):
    found = kinds(*unit)
    assert (severity, check) in found
    assert severity == "error" or found == {(severity, check)}


@pytest.mark.parametrize(
    "unit",
    [
        ("%s has %d", "%2$d hat %1$s", "c"),
        ("%s has %d", "%2$i hat %1$-9s"),
        ("%1$s is gone", "%s ist weg"),
        ("Show %.*s", "Zeige %2$.*1$s", "c"),
        ("{} of {}", "{1} mit {0}", "python-brace"),
        ("Hello {{ name }}", "{{name}}, hallo {{name}}"),
        ("Copy %1 to %2", "Nach %2: %1", "qt"),
        ("100% sure", "100 % sicher"),
        ("5% off", "%5 indirim"),
        ("50% zoom", "50%-os nagyítás"),
        ("%d file", "Eine Datei", "c", 0),
        ("One file", "%(count)s Datei", "python", 0),
        ("Delete :folder", ":Folder löschen"),
        ("Give <file>", "Gib <Datei> an"),
        ('<img src="a.png" alt="Dog"/> runs', '<img alt="Hund" src="a.png"> rennt'),
        ("<b>A</b> or <i>B</i>", "<i>B</i> oder <b>A</b>"),
        (PLURAL, "{n, plural, =1 {plik} few {# pliki} other {# plików}}"),
        (PLURAL, "{n}个文件", None, None, ("en", "zh")),
        ("{n, plural, other {<b>#</b> up}}", "{n, plural, one {<b>#</b> a} other {<b>#</b> b}}"),
        (CHOICE, "{0,choice,0#brak|1#warstwa|2#{0} warstwy|4<{0} warstw}", "java"),
        ("one file | {n} files", "plik | {n} pliki | {n} plików"),
        ("Use start|stop", "Nimm start oder stop"),
        ("%A at %l:%M %p", "%A um %H:%M"),
        ("%m/%d/%y", "%d.%m.%Y"),
        ("EEEE, MMMM d 'at' h:mm a", "EEEE, d. MMMM 'um' HH:mm"),
        ("YYYY-MM-DD", "JJJJ-MM-TT"),
        (FILTERS, "Bilder (*.png *.jpg);;Alle Dateien (*)"),
        ("It costs 1,000.5", "Es kostet 1.000,5"),
        ("Delete 3 files", "احذف ٣ ملفات", None, None, ("en", "ar")),
        ("收入是600万元。", "The income is 6 million yuan.", None, None, ("zh", "en")),
        ("10月有两个", "There are 2 in October", None, None, ("zh", "en")),
        ("80年代", "the 1980s", None, None, ("zh", "en")),
        ("Im 2. Stock", "On the second floor", None, None, ("de", "en")),
        ("At 3 pm", "Um 15 Uhr"),
        ("At 3:30 pm", "Um 15.30 Uhr"),
        ("The 20th century", "Le XXe siècle", None, None, ("en", "fr")),
        ("See :term:`bytes`", "Siehe :term:`Oktette <bytes>`"),
        ("Use ``f(a,b)``", "Nimm ``f(a, b)``"),
        ("Read and/or write, e.g. here", "Lesen und/oder schreiben, z. B. hier"),
        ("GNU Image Manipulation Program", "GNU Image Manipulation Program"),
        ("a) Size", "a) Größe"),
        ("_Open", "開く(_O)"),
        ("Ex_port", "E_xportieren"),
        ("&Cut && paste", "&Schneiden && einfügen"),
    ],
    ids=str,
)
def test_a_right_translation_has_no_fault(unit):
    assert faults(*unit) == []


@pytest.mark.parametrize(
    ("source", "target", "words"),
    [
        ("Read %d of %s", "Lies %s", "%d"),
        ("Up by 6 million", "Plus 6 Milliarden", "6 million"),
        ("Use --force", "Mit --Kraft", "--force"),
        ("h:mm a", "h: mm A", "h:mm a"),
    ],
)
def test_an_error_quotes_and_places_what_to_copy(source, target, words):
    [fault] = faults(source, target)
    assert source[slice(*fault.source_span)] == words
    assert (
        f"“{words}”" in fault.message or f"“{target[slice(*fault.target_span)]}”" in fault.message
    )


def test_what_the_user_protects_must_stay():
    patterns = (re.compile("Acme Paint"),)
    assert kinds("Start Acme Paint", "Starte Acme Farbe", patterns=patterns) == {
        ("error", "protected")
    }
    assert faults("Start Acme Paint", "Starte Acme Paint", patterns=patterns) == []
