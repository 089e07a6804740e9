import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import chiasm
from chiasm.formats.unit import Unit
from chiasm.model.folder import open_model, writing
from chiasm.model.parts.memory import Memory
from chiasm.text.reading import read_lines
from chiasm.training.demo_corpus import demo_files
from chiasm.translation.corrections.index import IndexedPair
from chiasm.translation.corrections.phrases import translate_span
from reference.phrase_spotting import breaches, fewest_breaches

WOMBAT = "The wombat sleeps.", "Der Plumpbeutler schläft."
OTHER = "The wombat is big."


@pytest.fixture
def folder(demo_model, tmp_path):
    return shutil.copytree(demo_model, tmp_path / "model")


def change(folder, **fields):
    with writing(folder, "change") as writer:
        writer.save(replace(open_model(folder), **fields))


def texts(results):
    return [result.text for result in results]


def test_spotting_finds_the_span_with_the_fewest_breaches():
    rng, spotted = random.Random(0), 0
    for _ in range(500):
        links = tuple({(rng.randrange(7), rng.randrange(7)) for _ in range(rng.randrange(9))})
        start, end = sorted(rng.sample(range(8), 2))
        found = translate_span(
            IndexedPair(tuple(range(10, 17)), tuple(range(20, 27)), links), start, end
        )
        fewest = fewest_breaches(links, range(start, end), 7)
        assert bool(found.target) == (2 * fewest < sum(start <= i < end for i, _ in links))
        if found.target:
            span = range(found.target[0] - 20, found.target[-1] - 19)
            assert found.breaches == breaches(links, range(start, end), span) == fewest
            spotted += 1
    assert spotted > 100


def test_a_message_that_uses_a_correction_has_a_picture(folder):
    translator = chiasm.Translator(folder)
    translator.learn(*WOMBAT)
    result = translator.translate(f"{{n, plural, one {{{OTHER}}} other {{The dog is big.}}}}")
    assert result.features["learned"] != 0
    assert "Plumpbeutler" in result._repr_html_()


@pytest.mark.parametrize("has_aligner", [True, False])
def test_a_correction_reaches_other_sentences_until_it_is_undone(folder, has_aligner):
    if not has_aligner:
        change(folder, parts={n: p for n, p in open_model(folder).parts.items() if n != "aligner"})
    translator = chiasm.Translator(folder)
    before = translator.translate(OTHER).text
    id = translator.learn(*WOMBAT)
    for reader in (translator, chiasm.Translator(folder)):
        same, other = reader.translate_batch([WOMBAT[0], OTHER])
        assert (same.text, same.origin) == (WOMBAT[1], "learned")
        assert (other.text, other.origin) == ("Der Plumpbeutler ist groß.", "decoder")
        assert other.unknown_words == []
        assert (1, 1) in other.alignment
        assert "Plumpbeutler" in other._repr_html_()
        weights = reader.weights
        assert other.score == pytest.approx(sum(weights[n] * v for n, v in other.features.items()))
    translator.undo(id)
    assert translator.translate(OTHER).text == before
    assert translator.learned() == []
    assert translator.learn(*WOMBAT) == id + 1


def test_the_latest_term_replaces_the_models_and_earlier_ones(folder):
    translator = chiasm.Translator(folder)
    for word in ("Köter", "Wauwau", "Lehrer", "Kläffer"):
        translator.learn("The dog sleeps.", f"Der {word} schläft.")
        assert translator.translate("The dog is big.").text == f"Der {word} ist groß."


def test_a_term_of_several_new_words_is_learned_whole(folder):
    translator = chiasm.Translator(folder)
    translator.learn("The solar panel is small.", "Das Solarmodul ist klein.")
    found = translator.translate("My brother buys the solar panel.")
    assert found.text == "Mein Bruder kauft das Solarmodul."


def test_other_text_is_left_alone_and_batches_do_not_matter(folder):
    translator, lines = chiasm.Translator(folder), read_lines(demo_files("test")[0])
    before = texts(translator.translate_batch(lines))
    translator.learn(*WOMBAT)
    translator.learn("The numbat sleeps.", "Der Ameisenbeutler schläft.")
    lines += [OTHER, "The numbat is big."] * 2
    together = texts(translator.translate_batch(lines, 2))
    assert together[: len(before)] == before
    assert together == texts(map(translator.translate, lines))


def test_glossary_then_correction_then_memory_then_decoder(folder, write):
    source = "The dog sleeps."
    assert chiasm.Translator(folder).translate(source).origin == "decoder"
    change(folder, parts={"memory": Memory.from_units([Unit(source, "Es schläft der Hund.")])})
    translator = chiasm.Translator(folder)
    match = translator.translate(f" {source}\n")
    assert (match.text, match.origin) == (" Es schläft der Hund.\n", "memory")
    assert (match.source_words.index("dog"), match.target_words.index("Hund")) in match.alignment
    assert "schläft" in match._repr_html_()
    translator.learn(source, "Der Köter pennt.")
    origins = [result.origin for result in translator.nbest(source, 3)]
    assert origins == ["learned", "memory", "decoder"]
    for term, origin in (("Köter", "learned"), ("Hund", "memory"), ("Wauwau", "decoder")):
        glossary = write("terms.tsv", f"dog\t{term}\n")
        found = chiasm.Translator(folder, glossary=glossary).translate(source)
        assert (term in found.text, found.origin) == (True, origin)


def test_placeholders_and_tags_are_not_learned_as_words(folder):
    translator = chiasm.Translator(folder)
    translator.learn("The <b>wombat</b> sees {name}.", "Der <b>Plumpbeutler</b> sieht {name}.")
    found = translator.translate("The <i>wombat</i> sees %s.").text
    assert "<i>Plumpbeutler</i>" in found
    assert (found.count("%s"), found.count("name"), found.count("<b>")) == (1, 0, 0)
    with pytest.raises(chiasm.ChiasmError, match="%s 2 times"):
        translator.learn("The dog sees %s.", "Der Hund %s sieht %s.")


@pytest.mark.parametrize(
    "pair", [(" ", "a"), ("a", ""), (None, "a"), ("\ud800", "a"), ("a " * 5001, "a")]
)
def test_a_bad_pair_is_refused(folder, pair):
    translator = chiasm.Translator(folder)
    with pytest.raises(chiasm.ChiasmError):
        translator.learn(*pair)
    assert translator.learned() == []


@pytest.mark.parametrize("system", ["phrase", "ibm4", "joint"])
def test_corrections_outlive_retraining_as_any_system(folder, demo_pairs, system, caplog):
    chiasm.Translator(folder).learn(*WOMBAT)
    translator = chiasm.train(demo_pairs[:300], folder, system=system, tune=False)
    assert translator.translate(WOMBAT[0]).text == WOMBAT[1]
    assert ("Plumpbeutler" in translator.translate(OTHER).text) == (system == "phrase")
    translator.learn("The numbat sleeps.", "Der Ameisenbeutler schläft.")
    assert ("very same sentence" in caplog.text) == (system != "phrase")


def test_no_correction_is_lost_between_threads_and_processes(folder):
    translator = chiasm.Translator(folder)
    translator.translate(OTHER)
    command = [sys.executable, "-m", "chiasm", "learn", folder, *WOMBAT]

    def teach(n):
        translator.learn(f"The dog{n} sleeps.", f"Der Hund{n} schläft.")
        return translator.translate(f"The dog{n} is big.").text

    with subprocess.Popen(command) as process, ThreadPoolExecutor(4) as pool:
        assert all(f"Hund{n}" in text for n, text in enumerate(pool.map(teach, range(20))))
    assert process.returncode == 0
    assert [correction.id for correction in translator.learned()] == list(range(1, 22))
    assert "Plumpbeutler" in translator.translate(OTHER).text


def test_the_command_learns_lists_and_undoes(cli, folder):
    assert cli("learn", folder, *WOMBAT).status == 0
    cli("learn", folder, "a\tb", "c\nd")
    assert cli("learn", folder, "--list").out == "1\t{}\t{}\n2\ta\\tb\tc\\nd\n".format(*WOMBAT)
    assert "Plumpbeutler" in cli("explain", folder, OTHER).out
    assert "correction" in cli("explain", folder, WOMBAT[0]).err
    assert cli("learn", folder, "--undo", 1).status == 0
    assert "1 in corrections.jsonl" in cli("info", folder).out
    cli("learn", folder, "--undo", 1).assert_refused("no correction 1")
    cli("learn", folder).assert_refused("--list")
    cli("learn", folder, "a").assert_refused("TARGET")
    cli("learn", folder, "a", "b", "--list").assert_refused("one of these")
