"""Training keeps what people made, and learns only from that. The sample text is model-written."""

import json
import os
import shutil
import stat
from dataclasses import replace
from pathlib import Path

import pytest

import chiasm
from chiasm.formats.glossaries import read_glossary
from chiasm.model.folder import open_model, writing
from chiasm.model.holdings import held_units
from chiasm.model.parts.memory import MEMORY
from chiasm.model.parts.originals import ORIGINALS
from chiasm.training import pipeline
from chiasm.training.inputs.file_names import languages_of_strings

A = "The dog sleeps.\tDer Hund schläft.\nThe cat sleeps.\tDie Katze schläft.\nOpen\tOffen\n"
B = "The bird sings.\tDer Vogel singt.\n"
CODES = "--source-lang", "en", "--target-lang", "de"


@pytest.fixture(scope="module")
def first_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    (folder / "a.tsv").write_text(A, "utf-8")
    chiasm.train(folder / "a.tsv", folder / "m", tune=False, source_lang="en", target_lang="de")
    return folder / "m"


@pytest.fixture(autouse=True)
def files(first_model, tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(first_model, "m")
    write("a.tsv", A)
    write("b.tsv", B)


@pytest.fixture
def train(cli):
    def run(*arguments, to="m", status=0):
        outcome = cli("train", *arguments, "-o", to, "--no-tune", "--threads", 1)
        assert outcome.status == status, outcome.err
        return outcome

    return run


def answer(source, context="", form=None, folder="m"):
    return MEMORY.of(open_model(Path(folder))).get(source, context, form)


def held(folder="m"):
    return [unit.target for unit in held_units(open_model(Path(folder)), Path(folder))]


def tmx(*units):
    body = "".join(
        f'<tu {dates}><tuv xml:lang="en"><seg>{source}</seg></tuv>'
        f'<tuv xml:lang="de"><seg>{target}</seg></tuv></tu>\n'
        for source, target, dates in units
    )
    return f'<tmx><header srclang="en"/><body>{body}</body></tmx>'


def test_a_unit_that_the_model_held_does_not_outrank_a_correction(cli, train, write):
    cli("learn", "m", "Open", "Öffnen")
    train("a.tsv", "b.tsv", "--add")
    assert chiasm.Translator("m").translate("Open").text == "Öffnen"
    train(write("new.tsv", "Open\tAufmachen\n"), "a.tsv", "--add")
    assert chiasm.Translator("m").translate("Open").text == "Aufmachen"


def test_an_exported_correction_answers_in_every_context(cli, train, write):
    train(write("c.csv", "context,source,target\nmenu,Open,Offen\ndoor,Open,Auf\n"), *CODES)
    cli("learn", "m", "Open", "Öffne")
    cli("learn", "m", "Open", "Öffnen")
    cli("export", "m", "all.tmx", "--format", "tmx")
    train("all.tmx", to="again")
    assert {answer("Open", own, folder="again") for own in ("menu", "door", "")} == {"Öffnen"}


@pytest.mark.parametrize("is_noted", [True, False])
def test_a_model_that_has_grown_is_not_replaced_by_less(cli, train, write, is_noted):
    cli("learn", "m", "The bird sings.", "Der Vogel piept.")
    train("b.tsv", "--add")
    if not is_noted:  # as an earlier release leaves it
        model = open_model(Path("m"))
        originals = replace(ORIGINALS.of(model), has_grown=None)
        with writing(Path("m"), "test") as writer:
            writer.save(replace(model, parts=model.parts | {ORIGINALS.name: originals}))
    before = held()
    train("a.tsv", status=2).assert_refused("--add", "--overwrite", "The bird sings.")
    assert held() == before
    assert not Path("m.work").exists()
    shutil.copytree("m", "copy")
    train("a.tsv", "--overwrite", to="copy")
    assert len(held("copy")) == 3
    train("a.tsv", "b.tsv")
    assert len(held()) == 4


def test_added_further_text_is_guarded_and_added_corrections_need_not_be(cli, train, write):
    cli("learn", "m", "The cow.", "Die Kuh.")
    train("--add")
    train("b.tsv")
    train("--add", "--corpus", "a.tsv")
    train("b.tsv", status=2).assert_refused("--overwrite", "lack 3")


@pytest.mark.skipif(os.name == "nt", reason="needs Unix permissions")
def test_unfinished_work_is_as_private_as_the_model(train, monkeypatch):
    def fail(*_):
        raise chiasm.ChiasmError("Stopped.")

    def open_to_others(*paths):
        return [path for path in paths if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)]

    for path in (Path("m"), *Path("m").iterdir()):
        path.chmod(path.stat().st_mode & stat.S_IRWXU)
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "originals_of", fail)
        train("b.tsv", "--add", status=2)
    assert list(Path("m.work/train").iterdir())
    assert not open_to_others(Path("m.work"))
    train("b.tsv", "--add")
    assert not open_to_others(*Path("m").glob("*.npy"), Path("m/model.json"))


def test_the_unit_with_the_later_date_answers(train, write):
    new, old = 'changedate="20250101T000000Z"', 'changedate="20140101T000000Z"'
    first = tmx(("Open", "Öffnen", new), ("Open", "Auf", old), ("Cut", "Ausschneiden", new))
    second = tmx(("Cut", "Schnitt", 'creationdate="2020-01-01T00:00:00Z"'), ("Open", "Auf", old))
    train(write("1.tmx", first), write("2.tmx", second), "--tokenize", "char")
    assert [answer("Open"), answer("Cut")] == ["Öffnen", "Ausschneiden"]


@pytest.mark.parametrize(("tokens", "expected"), [("char", "Juri"), ("auto", "Jurij")])
def test_without_dates_the_commonest_spelling_answers(train, write, tokens, expected):
    units = [("Yuri", target, "") for target in ("Juri", "Juri", "Jurij")]
    train(write("names.tmx", tmx(*units)), "--tokenize", tokens)
    assert answer("Yuri") == expected


@pytest.mark.parametrize(
    ("name", "rows"),
    [("de-en.tsv", "Beuteltier\tmarsupial\n"), ("job.tsv", "Die Katze singt.\tThe cat sings.\n")],
)
def test_a_file_that_runs_the_other_way_is_refused(cli, train, write, name, rows):
    cli("learn", "m", write(name, rows)).assert_refused(name, "Swap", "`de` and `en`")
    train(name, "--add", status=2).assert_refused(name, "Swap")
    assert cli("learn", "m", "--list").out == ""
    assert cli("learn", "m", write(name, "de\ten\n" + rows)).status == 0
    assert chiasm.Translator("m").learned() == [(1, *rows.strip().split("\t")[::-1])]


def test_words_outweigh_a_name_that_misleads(cli, write):
    assert cli("learn", "m", write("de-en.tsv", "The cat sings.\tDie Katze singt.\n")).status == 0


@pytest.mark.parametrize("suffix", [".docx", ".md", ".html", ".srt"])
def test_documents_are_sent_to_pair(train, write, suffix):
    one, other = write(f"a{suffix}", "The dog.\n"), write(f"b{suffix}", "Der Hund.\n")
    for inputs in [one, other], ["a.tsv", one, other], ["a.tsv", "--corpus", f"{one},{other}"]:
        train(*inputs, status=2).assert_refused("chiasm pair")


@pytest.mark.parametrize("name", ["out", "n" * 251, "é" * 127])
def test_a_folder_may_have_a_long_name_and_a_system_s_files(cli, train, write, name):
    if os.name == "nt" and len(name) > 200:
        pytest.skip("Wine cannot resolve a path of over 260 characters")
    for leftover in (".DS_Store", "._x", "Thumbs.db", "desktop.ini"):
        write(f"models/{name}/{leftover}", "x")
        write(f"aligners/{name}/{leftover}", "x")
    train("a.tsv", to=f"models/{name}")
    assert answer("Open", folder=f"models/{name}") == "Offen"
    texts = write("a.en", "the dog\n"), write("a.de", "der Hund\n")
    assert cli("align", *texts, "--save", f"aligners/{name}").status == 0
    assert Path("aligners", name, "aligner.json").exists()
    assert len([*Path("models").iterdir(), *Path("aligners").iterdir()]) == 2


def test_the_language_of_a_folder_numbers_the_plural_forms(train, write):
    def strings(folder, **forms):
        items = "".join(f'<item quantity="{name}">%d {text}</item>' for name, text in forms.items())
        content = f'<resources><plurals name="n">{items}</plurals></resources>'
        return write(f"{folder}/strings.xml", content)

    source = strings("values", one="file", other="files")
    target = strings("values-pl", one="plik", few="pliki", many="plików", other="pliku")
    train(source, target, "--add", status=2).assert_refused("values-pl", "is in pl")
    train(source, target, to="pl")
    assert chiasm.Translator("pl").languages == (None, "pl")
    assert [answer("%d files", "n", form, "pl") for form in (1, 2)] == ["%d pliki", "%d plików"]
    assert len(held("pl")) == 4


@pytest.mark.parametrize(
    ("source", "target", "codes"),
    [
        ("en.json", "de.json", ("en", "de")),
        ("app.properties", "app_it.properties", (None, "it")),
        ("en/app.json", "pt_BR/app.json", ("en", "pt-BR")),
        ("values/strings.xml", "values-no/strings.xml", (None, "no")),
        ("base.json", "de.json", (None, "de")),
        ("how_to.json", "how_to.de.json", (None, "de")),
        ("from.json", "to.json", (None, None)),
        ("theirs.json", "my.json", (None, None)),
        ("de/source.json", "de/target.json", (None, None)),
    ],
)
def test_only_real_codes_name_the_languages_of_strings(source, target, codes):
    assert languages_of_strings(Path(source), Path(target)) == codes


def edit(name, old, new):
    text = Path(name).read_text("utf-8")
    assert old in text
    Path(name).write_text(text.replace(old, new), "utf-8")


def test_our_drafts_and_stale_strings_are_not_learned(cli, train, write):
    english = {"a": "The dog sleeps.", "b": "The cat sleeps.", "c": "Close", "d": "Save"}
    write("en.json", json.dumps(english))
    write("de.json", json.dumps({"c": "Zumachen", "d": "Sichern"}))
    assert cli("translate", "m", "en.json", "-o", "de.json").status == 0
    edit("de.json", "Die Katze", "Der Kater")
    edit("en.json", "Save", "Save all")
    people = ["Der Kater schläft.", "Zumachen"]

    report = train("en.json", "de.json", to="new").err
    assert "1 with a draft by chiasm" in report
    assert "1 with a stale translation" in report
    assert held("new") == people
    train("b.tsv", "--corpus", "en.json,de.json", "--dev", "en.json", "de.json", to="further")
    originals = ORIGINALS.of(open_model(Path("further")))
    assert list(originals.further[0].pairs)[1::2] == people
    assert [row[2] for row in originals.dev_rows()] == people
    train("en.json", "de.json", "--add", to="further")
    assert held("further") == ["Der Vogel singt.", *people]

    write("fr.json", json.dumps({"a": "Le chien dort.", "c": "Fermer"}))
    train("fr.json", "de.json", to="third")
    train("de.json", "fr.json", to="reverse")
    assert (held("third"), held("reverse")) == (["Zumachen"], ["Fermer"])


@pytest.mark.parametrize(
    "table",
    [
        "The dog sleeps.,\nThe cat sleeps.,\nClose,Zu\n",
        "key,en,fr,de\n1,The dog sleeps.,Il dort.,\n2,The cat sleeps.,,\n3,Close,,Zu\n",
    ],
)
def test_our_drafts_in_a_table_are_not_learned(cli, train, write, table):
    assert cli("translate", "m", write("in.csv", table), "-o", "t.csv").status == 0
    edit("t.csv", "Die Katze", "Der Kater")
    people = ["Der Kater schläft.", "Zu"]
    assert "1 with a draft by chiasm" in train("t.csv", *CODES, to="new").err
    assert held("new") == people
    train("b.tsv", "--dictionary", "t.csv", *CODES, to="words")
    assert list(ORIGINALS.of(open_model(Path("words"))).further[0].pairs)[1::2] == people
    assert cli("learn", "m", "t.csv").status == 0
    assert [own.target for own in chiasm.Translator("m").learned()] == people
    if "fr" in table:
        assert [term.target for term in read_glossary(Path("t.csv"), "en", "fr")] == ["Il dort."]
