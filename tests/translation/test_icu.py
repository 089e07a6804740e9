import polib
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chiasm
from chiasm.model.folder import open_model
from chiasm.model.parts.memory import MEMORY
from chiasm.text.markup.icu import paired_branches, parse_message
from chiasm.translation.picture.explanation import roots_of

SLEEPS, BIG = "The dog sleeps.", "The dog is big."
SHAPES = [
    "{n, plural, one {@1} other {@2}}",
    "{n,selectordinal,one{@1}other{@2}}",
    "{n, plural, offset:1 =0 {} =1 { @1 } other {#}}",
    "{g, select, she {{n, plural, one {@1} other {@2}}} other {@1}}",
]


@pytest.fixture(scope="module")
def translator(demo_model):
    return chiasm.Translator(demo_model)


def filled(shape, first=SLEEPS, second=BIG):
    return shape.replace("@1", first).replace("@2", second)


@pytest.mark.parametrize("shape", SHAPES)
def test_each_branch_is_translated_on_every_path(cli, write, demo_model, translator, shape):
    source = filled(shape)
    expected = filled(shape, *(translator.translate(text).text for text in (SLEEPS, BIG)))
    assert "Hund" in expected
    assert translator.translate(source).text == translator.nbest(source, 3)[0].text == expected
    assert cli("translate", demo_model, write("a.txt", source)).out == expected + "\n"
    po = cli("translate", demo_model, write("a.po", f'msgid "{source}"\nmsgstr ""\n')).out
    assert polib.pofile(po)[0].msgstr == expected


def test_a_choice_moves_in_its_sentence(translator):
    result = translator.translate("He turns {n, plural, one {the radio} other {# zorks}} on.")
    assert result.text.startswith("Er macht {n, plural, one {d")
    assert result.text.endswith(" Radio} other {# zorks}} an.")
    assert result.unknown_words == ["zorks"]
    words = {(result.source_words[i], result.target_words[j]) for i, j in result.alignment}
    assert ("radio", "Radio") in words
    assert roots_of(result)[-1].target.span.stop == len(result.target_words)


def test_confidence_is_the_mean_by_length(translator):
    pieces = translator.translate_batch([SLEEPS, "PNG."])
    mean = sum(len(p.text) * p.confidence for p in pieces) / sum(len(p.text) for p in pieces)
    whole = translator.translate(filled(SHAPES[0], SLEEPS, "PNG."))
    assert whole.confidence == pytest.approx(mean)
    assert translator.translate(filled(SHAPES[0], SLEEPS, "Zork.")).confidence < 0.7 < mean


def test_a_protected_message_is_left_alone(demo_model):
    source = filled(SHAPES[0])
    assert chiasm.Translator(demo_model, protect=[r"\{.*\}"]).translate(source).text == source


@pytest.mark.parametrize(
    ("branch", "asked", "translation", "expected"),
    [
        ("# files", "{#} files", "{#} l'x", "# l'x"),
        ("it''s {a}", "it's {a}", "l'x {a}", "l''x {a}"),
        ("of {a}", "of {a}", "d'{a} l'", "d''{a} l''"),
        ("a '{b}' '#'", "a {#,1} {#,2}", "{#,2} x {#,1}", "'#' x '{b}'"),
        ("number", "number", "# }", "'#' '}'"),
        ("on {d, date, short}", "on {#d}", "am {#d}", "am {d, date, short}"),
        ("on {d, spellout}", "on {#d}", "am", "on {d, spellout}"),
    ],
)
def test_quoting(branch, asked, translation, expected):
    shape = "{n, plural, other {@1}}"
    message = parse_message(filled(shape, branch))
    assert message.written({asked: translation}.__getitem__) == filled(shape, expected)


@given(st.text("a'{}# ", min_size=1, max_size=10).map(lambda text: f"b{text}b"))
def test_any_translation_is_written_as_text(text):
    text = text.replace("{", "{ {").replace("}", "} }").replace("{a", "{ ,a").replace("a", "a,")
    written = parse_message("{n, plural, other {x}}").written(lambda _: text)
    [branch] = parse_message(written).choices["{#n}"].branches
    read = branch.message.text
    for stand_in, literal in branch.message.literals.items():
        read = read.replace(stand_in, literal)
    assert read == text


@pytest.mark.parametrize(
    "text",
    [
        "{n, plural, one {a}",
        "{n, plural,}",
        "{n, select, a {b}}}",
        "{a b} {n, select, a {b}}",
        "'{n, select, a {b}}'",
        "{n, select, a {" * 5000,
    ],
    ids=range(6),
)
def test_what_is_no_message(text):
    assert parse_message(text) is None


def test_a_memory_teaches_its_branches(write, tmp_path):
    source = "{n, plural, one {Delete file} other {Delete # lists}}"
    target = "{n, plural, one {Usuń plik} few {Usuń # listy} other {Usuń # list}}"
    assert list(paired_branches(source, target))[1] == ("Delete {#} lists", "Usuń {#} listy")
    translator = chiasm.train(write("a.tsv", f"{source}\t{target}\n"), tmp_path / "m", tune=False)
    assert translator.translate(source).text == target
    assert translator.translate("Delete file").text == "Usuń plik"
    assert len(MEMORY.of(open_model(tmp_path / "m"))) == 1
