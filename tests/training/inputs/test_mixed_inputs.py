import json
from pathlib import Path

import pytest

import chiasm
from chiasm import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.training.parallel_text import load_with_languages

QT = """<!DOCTYPE TS><TS version="2.1" language="de_DE" sourcelanguage="en">
<context><name>Main</name>
<message><source>Open</source><comment>verb</comment><translation>Öffnen</translation></message>
<message><source>Cut</source><translation type="unfinished">Schnitt</translation></message>
<message><source>Old</source><translation type="vanished">Alt</translation></message>
<message numerus="yes"><source>%n file(s)</source><translation>
<numerusform>%n Datei</numerusform><numerusform>%n Dateien</numerusform></translation></message>
</context></TS>"""
RED, BLUE = ("red", "rot"), ("blue", "blau")


@pytest.fixture(autouse=True)
def files(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for stem, (source, target) in {"a": RED, "b": BLUE}.items():
        write(f"{stem}.en", source + "\n")
        write(f"{stem}.de", target + "\n")
    write("m.tsv", "en\tde\ngreen\tgrün\n")
    write("en.json", '{"k": "grey"}')
    write("de.json", '{"k": "grau"}')


def load(*inputs, target=None, many_references=False):
    return load_with_languages(inputs, "utf-8", LanguagePair(None, target), many_references)[0]


def units(text):
    return [(unit.source, unit.target, unit.context, unit.plural_form) for unit in text.units]


def pairs(*inputs):
    text = load(*inputs)
    return list(zip(text.sources, text.targets, strict=True))


def test_inputs_of_every_kind_are_read_in_order(write):
    write("jobs/2/new.csv", "pink,rosa\n")
    write("jobs/1.po", 'msgid "tan"\nmsgstr "braun"\n')
    text = load("a.en", "a.de", "en.json", "de.json", "jobs", "m.tsv", "b.en", "b.de")
    assert text.targets == ["rot", "grau", "braun", "rosa", "grün", "blau"]
    assert text.places.describe(5) == "line 1 of b.en"


def test_a_model_learns_from_tuples_of_names_and_the_later_wins(write):
    write("c.en", "red\n")
    write("c.de", "purpurn\n")
    data = [("a.en", "a.de"), ("b.en", "b.de"), ("c.en", "c.de")]
    translator = chiasm.train(data, "model", tune=False)
    assert [translator.translate(text).text for text in ("red", "blue")] == ["purpurn", "blau"]


@pytest.mark.parametrize(
    "inputs",
    [
        ["a.en", "a.de", "b.en", "b.de"],
        [("a.en", "a.de"), ["b.en", "b.de"]],
        [(Path("a.en"), Path("a.de")), "b.en", "b.de"],
    ],
)
def test_two_corpora_may_be_given_in_several_ways(inputs):
    assert pairs(*inputs) == [RED, BLUE]


def test_sentences_stay_sentences_if_a_few_name_files():
    rows = [("a.en", "a.de"), RED, ("long " * 2000, "nul\0"), ("", ".")]
    assert pairs(*rows) == rows
    assert pairs(("a.en", "a.en")) == [("a.en", "a.en")]


@pytest.mark.parametrize("suffix", [".de", ".ts", ".arb", ".xml"])
def test_one_pair_of_text_files_stays_plain_text(write, suffix):
    paths = write(f"x{suffix}", "red\nred\n"), write(f"y{suffix}", "rot\nrot\n")
    for text in load(*paths), load(paths):
        assert (text.targets, text.is_from_memories) == (["rot", "rot"], False)


def test_four_files_of_a_dev_set_are_a_source_and_its_references():
    text = load("a.en", "a.de", "b.de", "b.en", many_references=True)
    assert text.references == [["rot", "blau", "blue"]]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        (["a.en", "b.en", "a.de", "b.de"], "a.en goes with a.de"),
        (["a.en", "b.de", "b.en", "a.de"], "a.en goes with a.de"),
        (["a.en", "a.de", "b.de", "b.en"], "b.de and b.en do not run from en to de"),
        (["m.tsv", "a.de", "a.en"], "from de to en, but the model is from en to de"),
        (["m.tsv", "de.json", "en.json"], "from de to en, but"),
        (["a.en", "m.tsv", "a.de"], "no partner among: a.en"),
        (["a.en", "a.de", "b.en"], "no partner"),
        (["m.tsv", "en.json", "a.de"], "Only one of"),
        (["m.tsv", "jbos"], "jbos: there is no such file or folder"),
        ([("a.en", "a.dee")], "a.dee: there is no such file"),
        ([("a.en", "a.de"), ("c.en", "c.de")], "c.en: there is no such file"),
    ],
)
def test_an_unclear_pairing_is_refused_with_its_cause(inputs, message):
    with pytest.raises(ChiasmError, match=message):
        load(*inputs)


def test_a_folder_tells_what_it_passes_over(write, caplog):
    write("jobs/notes.txt", "x")
    with pytest.raises(ChiasmError, match="holds no memory"):
        load("jobs")
    write("jobs/.git/x.tsv", "no\tnein\n")
    write("jobs/~$open.xlsx", "lock")
    write("jobs/x.tsv", "red\trot\n")
    assert pairs("jobs") == [RED]
    assert caplog.messages[-1].endswith(f"and not: {Path('jobs/notes.txt')}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_qt_gives_finished_messages_with_contexts_and_forms(write, encoding):
    text = load(write("app.ts", QT.encode(encoding)))
    assert units(text) == [
        ("Open", "Öffnen", "Main.verb", None),
        ("%n file(s)", "%n Datei", "Main", 0),
        ("%n file(s)", "%n Dateien", "Main", 1),
    ]
    assert text.skipped == {"a fuzzy or unreviewed translation": 1}


@pytest.mark.parametrize(
    ("suffix", "source", "target"),
    [
        (".json", '{"a": {"x": "It\'s red", "y": "Blue"}}', '{"a": {"z": "Alt", "x": "Rot"}}'),
        (".yml", "en:\n  a:\n    x: It's red\n    y: Blue\n", "de:\n  a: {z: Alt, x: Rot}\n"),
        (".properties", "\ufeffa.x=It's red\r\na.y=Blue\r\n", "a.z=Alt\na.x = R\\u006ft"),
    ],
)
def test_strings_are_joined_by_key(write, suffix, source, target):
    text = load(write(f"en{suffix}", source), write(f"de{suffix}", target))
    assert units(text) == [("It's red", "Rot", "a.x", None)]
    assert text.skipped == {"no translation": 1, "no source": 1}


def test_plural_forms_are_joined_by_category(write):
    forms = {"other": "{{n}} файла!", "one": "{{n}} файл", "few": "{{n}} файла"}
    target = write("ru.json", json.dumps({f"f_{name}": text for name, text in forms.items()}))
    source = write("en.json", '{"f_one": "One file", "f_other": "{{n}} files"}')
    assert [(u.source, u.target, u.plural_form) for u in load(source, target).units] == [
        ("{{n}} files", forms[name], form) for name, form in [("one", 0), ("few", 1), ("other", 3)]
    ]
    german = write("x.json", '{"f_one": "Eine Datei", "f_other": "{{n}} Dateien"}')
    assert units(load(source, german, target="de"))[0] == ("One file", "Eine Datei", "f", 0)


def test_android_markup_becomes_tags_in_the_order_of_the_source(write):
    def resources(folder, text):
        locked = '<string name="app" translatable="false">Acme</string>'
        content = f'<resources>{locked}<string name="k">{text}</string></resources>'
        return write(f"{folder}/strings.xml", content)

    source = resources("values", "<b>Red</b> or <i>blue</i><br/>")
    target = resources("values-de", "<i>Blau</i> oder <b>rot</b><br/>")
    assert pairs(source, target) == [
        ("<g1>Red</g1> or <g2>blue</g2><x3/>", "<g2>Blau</g2> oder <g1>rot</g1><x3/>")
    ]


def test_uneven_lists_addresses_and_broken_characters_are_not_learned(write):
    write("en.json", '{"a": ["red"], "b": ["one", "two"], "c": "https://a.example", "d": "Hi"}')
    write("de.json", r'{"a": ["rot"], "b": ["zwei"], "c": "https://b.example", "d": "\ud83d"}')
    assert pairs("en.json", "de.json") == [RED]
    assert load("en.json", "de.json").skipped == {
        "a stale translation": 1,
        "no translation": 1,
        "a broken character": 1,
    }


def test_strings_with_no_common_key_are_refused(write):
    with pytest.raises(ChiasmError, match=r"no key in common \(one has k; one has de/k\)"):
        load("en.json", write("other.yml", "de:\n  k: grau\n"))
