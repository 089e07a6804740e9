"""The checks that need a whole file, its syntax or a glossary, through the public function."""

import json

import pytest

import chiasm
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.table import faults_in
from chiasm.formats.unit import Unit


def checks_of(*units):
    return [[fault.check for fault in found] for found in faults_in(units, Knowledge("en", "de"))]


def findings(folder, suffix, source, target, **options):
    paths = folder / f"en.{suffix}", folder / f"de.{suffix}"
    for path, text in zip(paths, (source, target), strict=True):
        path.write_text(text, encoding="utf-8")
    return list(chiasm.check(*paths, **options))


def test_the_rarer_of_two_translations_is_named():
    units = [Unit("Open", target) for target in ("Offen", "Öffnen", "Öffnen")]
    assert checks_of(*units) == [["consistency"], [], []]


def test_a_context_or_plural_form_may_have_its_own_translation():
    units = Unit("Open", "Öffnen"), Unit("Open", "Offen", "state"), Unit("Open", "Auf", "", 1)
    assert checks_of(*units) == [[], [], []]


@pytest.mark.parametrize(
    ("contexts", "second", "clashes"),
    [
        (("", ""), "_Close", True),
        (("menu.save", "menu.close"), "_Close", True),
        (("File", "Edit"), "_Close", False),
        (("", ""), "_Shut", False),  # the source shows that they are not in one menu
    ],
)
def test_accelerators_clash_only_among_siblings(contexts, second, clashes):
    units = Unit("_Save", "_Speichern", contexts[0]), Unit(second, "_Schließen", contexts[1])
    assert checks_of(*units) == [[], ["accelerator-clashes"] * clashes]


@pytest.mark.parametrize(
    ("target", "severities"),
    [("L''image {0}", []), ("L'image {0}", ["error"]), ("{0} est l'image", ["warning"])],
)
def test_an_apostrophe_of_message_format_is_doubled(tmp_path, target, severities):
    found = findings(tmp_path, "properties", "a=The image {0}\n", f"a={target}\n")
    assert [finding.severity for finding in found] == severities


def test_placeholders_of_the_web_are_compared(tmp_path):
    rows = [
        ("Delete {{folder}}", "{{Ordner}} löschen"),
        ("Delete {{folder}} now", "{{ folder }} jetzt löschen"),
        ("Only $5 a month", "Nur 5 $ im Monat"),
        ("See $t(help)", "Siehe $t(hilfe)"),
    ]
    sides = (json.dumps(dict(zip("abcd", side, strict=True))) for side in zip(*rows, strict=True))
    found = findings(tmp_path, "json", *sides)
    assert [(f.source, f.check) for f in found] == [(rows[n][0], "placeholders") for n in (0, 3)]


def test_only_the_missing_term_is_named_and_others_may_inflect(tmp_path):
    glossary = tmp_path / "terms.tsv"
    glossary.write_text("layer\tEbene\nchannel\tKanal\nfile\tDatei\n", encoding="utf-8")
    source = json.dumps({"a": "Each layer and channel of the file"})
    target = json.dumps({"a": "Alle Bildebenen und Kanäle der Daten"})
    [finding] = findings(tmp_path, "json", source, target, glossary=glossary)
    assert (finding.check, finding.severity) == ("glossary", "warning")
    assert "“Datei”" in finding.message
