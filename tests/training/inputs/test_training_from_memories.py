import pytest

import chiasm
from chiasm.alignment.options import AlignOptions
from chiasm.execution.workers import Workers
from chiasm.formats.language_pair import LanguagePair
from chiasm.model.folder import open_model
from chiasm.model.parts.memory import MEMORY
from chiasm.training.corpus import link_words, tokenize, used_pairs
from chiasm.training.held_out import choose_held_out, without
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import load_with_languages


def tsv(pairs):
    return "en\tde\n" + "".join(f"{source}\t{target}\n" for source, target in pairs)


def test_two_tables_are_two_memories(cli, write, tmp_path, demo_pairs):
    pairs = list(dict(demo_pairs).items())[:300]
    first = write("a.tsv", tsv([("Save", "Sichern"), *pairs[:150], ("Quit", "")]))
    second = write("b.tsv", tsv([("word " * 101, "Wort"), *pairs[149:], ("Save", "Speichern")]))
    outcome = cli("train", first, second, "-o", tmp_path / "model")
    assert outcome.status == 0
    assert "302 used, 3 skipped (1 with no translation; 1 with a duplicate; 1 with" in outcome.err
    assert f"more than 100 words: line 2 of {second}" in outcome.err
    model = open_model(tmp_path / "model")
    assert (model.source.language.code, model.target.language.code) == ("en", "de")
    assert MEMORY.of(model).get("Save") == "Speichern"
    assert MEMORY.of(model).get("word " * 101) == "Wort"
    assert model.examples.lines[:2].tolist() == [2, 3]


def test_one_path_trains_and_its_segments_come_back_as_they_are(write, tmp_path, demo_pairs):
    odd = "The dog sleeps.", "Psst,  der HUND!"
    translator = chiasm.train(str(write("a.tsv", tsv([*demo_pairs[:300], odd]))), tmp_path / "m")
    assert translator.translate(odd[0]).text == odd[1]


def test_reported_bleu_does_not_look_in_the_memory(write, tmp_path):
    pairs = [(f"word{n} " * 101, f"Wort{n} " * 5) for n in range(2)]
    memory, dev = write("a.tsv", tsv([("a", "b"), *pairs])), write("dev.tsv", tsv(pairs))
    assert chiasm.train(memory, tmp_path / "m", dev=dev, tune=False).report["dev"]["bleu"] == 0


def test_plain_text_gives_no_memory(demo_model):
    assert MEMORY.of(open_model(demo_model)) is None


def test_no_repeat_is_held_out_even_in_another_case_or_with_tags(write, demo_pairs):
    pairs = list(dict(demo_pairs).items())
    twins = [(s.upper(), t.upper()) for s, t in pairs[:200]]
    twins += [(f"<g1>{s}</g1>", f"<g1>{t}</g1>") for s, t in pairs[200:400]]
    path = write("a.tsv", tsv([("word " * 101, "Wort"), *twins, *pairs, *pairs[400:]]))
    text, _ = load_with_languages(path, "utf-8", LanguagePair())
    corpus = tokenize(text, [], TrainOptions())
    split = choose_held_out(text, corpus, 0)
    rest = without(link_words(used_pairs(corpus), AlignOptions(), Workers()).examples, split.rows)
    held = set(split.dev.sources)
    assert len(held) >= 40
    assert held <= {source for source, _ in pairs[400:]}
    lines = path.read_text("utf-8").split("\n")
    assert held.isdisjoint(lines[line - 1].split("\t")[0] for line in rest.lines)


@pytest.mark.parametrize(
    ("arguments", "mention"),
    [
        (["a.tsv", "b.txt"], "no partner among: b.txt"),
        (["b.txt"], ".tmx"),
        (["a.tsv", "--alignment", "b.txt"], "does not apply to memories"),
        (["missing.tmx"], "no such file"),
    ],
)
def test_mistakes(cli, write, tmp_path, monkeypatch, arguments, mention):
    write("a.tsv", "red\trot\n")
    write("b.txt", "0-0\n")
    monkeypatch.chdir(tmp_path)
    cli("train", *arguments, "-o", "model").assert_refused(mention)
