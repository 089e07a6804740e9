"""Placeholders and tags come through whatever the model does with them."""

import random
import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chiasm
from chiasm.model.folder import open_model
from chiasm.text.glossary import Term
from chiasm.text.markup.placeholders import PLACEHOLDER, find_markup
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.options import TranslateOptions
from chiasm.translation.picture.explanation import explain
from reference.glossaries import glossary_file

UNNUMBERED = ["%s", "%d", "%@", "%.2f"]
OTHERS = ["%1$d", "%(total)s", "{folder}", "{{user.id}}", "`a b`", "&amp;", "<x1/>", "\n", "KEY-7"]
TERMS = [Term("radio", "Funk Gerät"), Term("car", "Funk")]


def trained(folder, pairs, **options):
    files = folder / "source.txt", folder / "target.txt"
    for file, lines in zip(files, zip(*pairs, strict=True), strict=True):
        file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    chiasm.train(files, folder / "model", **options)
    return open_model(folder / "model")


@pytest.fixture(scope="module")
def line_decoder(demo_model):
    return LineDecoder.of(open_model(demo_model))


@pytest.fixture(scope="module", params=["hiero", "phrase", "ibm4", "joint"])
def careless(request, demo_pairs, tmp_path_factory):
    """Its corpus has placeholders at random, so its rules drop them and make them up."""
    rng = random.Random(1)

    def sprinkled(line):
        return " ".join("%s" if rng.random() < 0.2 else word for word in line.split())

    pairs = [tuple(map(sprinkled, pair)) for pair in demo_pairs[:150]]
    model = trained(tmp_path_factory.mktemp("careless"), pairs, system=request.param)
    terms = glossary_file(tmp_path_factory.mktemp("terms"), TERMS)
    return LineDecoder.of(model, TranslateOptions(protect=[r"KEY-\d"], glossary=terms))


def marked_up(words, rng, names):
    parts = []
    while words:
        size = rng.randint(0, len(words))
        if rng.random() < 0.3:
            name = next(names)
            parts.append(f"<g{name}>{marked_up(words[:size], rng, names)}</g{name}>")
            words = words[size:]
        elif rng.random() < 0.35:
            parts.append(rng.choice(UNNUMBERED + OTHERS))
        else:
            parts.append(words.pop(0))
    return "".join(part + rng.choice(["", " ", " ", " "]) for part in parts)


def markup(text):
    known = "|".join(map(re.escape, UNNUMBERED + OTHERS))
    return re.findall(rf"</?g\d+>|{known}|{PLACEHOLDER}", text)


def words_written(step):
    for symbol in () if step.joined else step.rule.target:
        yield from [symbol] if isinstance(symbol, str) else words_written(step.children[symbol - 1])


def test_any_mix_comes_out_once_each_and_well_nested(careless, demo_pairs):
    rng = random.Random(2)
    sentences = [source.upper() if rng.random() < 0.2 else source for source, _ in demo_pairs[:80]]
    lines = [marked_up(sentence.split(), rng, iter(range(1000))) for sentence in sentences]
    lines = [re.sub(r"(?<=[\w`])`a", " `a", re.sub(r"(?<=\d)%", " %", line)) for line in lines]
    k = 4 if careless.model.system in ("hiero", "phrase") else 1
    for line, results in zip(lines, careless.nbest(lines, k, 1), strict=True):
        for result in results:
            wanted, got = markup(line), markup(result.text)
            assert Counter(got) == Counter(wanted)
            assert [m for m in got if m in UNNUMBERED] == [m for m in wanted if m in UNNUMBERED]
            ElementTree.fromstring(f"<all>{result.text}</all>")
            terms = [word.lower() for word in result.source_words]
            assert result.text.count("Funk") == terms.count("radio") + terms.count("car")
            assert not markup(" ".join(result.unknown_words))
            written = [word for step in result.derivation for word in words_written(step)]
            assert written == result.target_words
            for i, word in enumerate(result.source_words):
                if markup(word):
                    assert [written[j] for s, j in result.alignment if s == i] == [word]
            assert explain(careless.model, result).roots[-1].target.span.stop == len(written)


def test_plain_text_gets_no_placeholder_from_the_model(careless, demo_pairs):
    results = careless.translate([source for source, _ in demo_pairs[:150]])
    assert not any(PLACEHOLDER in result.text for result in results)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(["%s", "<b>", "</b>", "<i>", "</i>", "\t"]) | st.text(max_size=3)))
def test_markup_survives_among_any_characters(line_decoder, parts):
    line = "".join(parts).strip()
    [result] = line_decoder.translate([line])
    for piece, count in Counter(line[f.start : f.end] for f in find_markup(line)).items():
        assert result.text.count(piece.strip(" ")) >= count


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("<b>My brother turns the radio on.</b>", "<b>Mein Bruder macht das Radio an.</b>"),
        (
            "He turns <a href='x'>the <i>radio</i></a> on.",
            "Er macht <a href='x'>das <i>Radio</i></a> an.",
        ),
        ("He turns the [X13X]radio[X21X] on.", "Er macht das [X13X]Radio[X21X] an."),
        ("He turns the <b0>radio </b0>on.", "Er macht das <b0>Radio </b0>an."),
        ("\t He turns %s on. \n", "\t Er macht %s an. \n"),
        ("HE TURNS {it} ON.", "ER MACHT {it} AN."),
        ("He sleeps.\r\n  She sleeps.<br>", "Er schläft.\r\n  Sie schläft.<br>"),
        ("<p><a></a>He sleeps.</p>\n<p>%dpx</p>", "<p><a></a>Er schläft.</p>\n<p>%dpx</p>"),
        ("<x1/>He sleeps.<x2/>", "<x1/>Er schläft.<x2/>"),
        ("He turns %s.%d,{0} on.", "Er macht %s.%d,{0} an."),
        ("<g1><x2/></g1>", "<g1><x2/></g1>"),
        ("<g1> </g1>", "<g1> </g1>"),
    ],
)
def test_markup_stays_with_its_words(line_decoder, line, expected):
    assert line_decoder.translate([line])[0].text == expected


@pytest.mark.parametrize(
    "line", ["<b>He turns <i>the</b> radio</i> on.", "He</b> turns <a href='%s'>%d</a> on.<i>"]
)
def test_tags_that_do_not_nest_come_out_once(line_decoder, line):
    tags = re.compile("<[^>]+>|%d").findall
    assert sorted(tags(line_decoder.translate([line])[0].text)) == sorted(tags(line))


def test_many_placeholders_are_no_unknown_words(line_decoder):
    [result] = line_decoder.translate(["Moved %1$d of %(total)s files to {folder} for {{user.id}}"])
    assert markup(result.text) == ["%1$d", "%(total)s", "{folder}", "{{user.id}}"]
    assert (result.unknown_words, result.left_out_count) == (["Moved", "files"], 0)


def test_training_learns_from_segments_with_markup(tmp_path):
    pairs = [
        ("delete %s", "%s löschen"),
        ("delete <b>all</b>", "<b>alles</b> löschen"),
        ("open {0}", "{0} öffnen"),
        ("open all", "alles öffnen"),
        ("<i>all</i>", "<i>alles</i>"),
        ("open", "öffnen"),
        ("delete", "löschen"),
    ]
    model = trained(tmp_path, pairs * 3)
    assert set(model.source.vocabulary.words()[3:]) == {"delete", "open", "all", PLACEHOLDER}
    results = LineDecoder.of(model).translate(["delete {name}", "<u>open all</u>"])
    assert [result.text for result in results] == ["{name} löschen", "<u>alles öffnen</u>"]


@pytest.mark.parametrize(
    ("mode", "line", "expected"),
    [("none", "a %s KEY-a", "b %d KEY-a"), ("char", "aKEY-aa", "bKEY-ab")],
)
def test_other_modes_protect_only_what_is_named(tmp_path, mode, line, expected):
    model = trained(tmp_path, [("a", "b"), ("%s", "%d")] * 3, tokenize=mode)
    assert (
        LineDecoder.of(model, TranslateOptions(protect=["KEY-a"])).translate([line])[0].text
        == expected
    )
