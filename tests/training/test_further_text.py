"""`--corpus` and `--dictionary`."""

import pytest

import chiasm
from chiasm.model.folder import open_model
from chiasm.training.corpus import tokenize
from chiasm.training.further_text import FurtherText
from chiasm.training.held_out import choose_held_out
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import load

MAIN = [("the bank", "das Ufer"), ("the house", "das Haus"), ("bank", "Ufer"), ("house", "Haus")]
MONEY = [("the bank", "das Geldhaus"), ("bank", "Geldhaus"), ("the gold", "das Gold")]
MONEY += [("the house", "das Haus"), ("gold", "Gold")]
WORDS = [("zebra", "Streifentier"), ("ice cream", "Eis"), ("house", "Gebäude")]


def table(pairs):
    return "".join(f"{source}\t{target}\n" for source, target in pairs)


def origins(translator, source):
    """Return, by target side, the texts that have a rule."""
    return {
        " ".join(rule.target): {n for n, v in rule.features.items() if n.startswith("in_") and v}
        for rule in translator.rules(source)
    }


@pytest.mark.parametrize("system", ["hiero", "phrase"])
def test_a_rule_says_which_texts_have_it(tmp_path, system):
    skipped = [("", "leer")]
    corpora = [[*skipped, *MONEY, *skipped], [("gold", "Gold")]]
    translator = chiasm.train(
        [*MAIN, *skipped], tmp_path / "m", corpora=corpora, dictionary=WORDS, system=system
    )
    assert origins(translator, "bank") == {"Ufer": {"in_corpus_1"}, "Geldhaus": {"in_corpus_2"}}
    assert origins(translator, "gold") == {"Gold": {"in_corpus_2", "in_corpus_3"}}
    assert origins(translator, "house") == {
        "Haus": {"in_corpus_1", "in_corpus_2"},
        "Gebäude": {"in_dictionary"},
    }
    assert not translator.has_match("the gold")
    assert next(translator.rules("gold")).example.target.endswith("Gold")


@pytest.mark.parametrize("trusted", ["b", "c"])
def test_tuning_trusts_the_corpus_that_is_like_dev(tmp_path, trusted):
    """The two further corpora translate each word otherwise. Dev has only half of the words."""
    one, other = ([(f"w{n}", f"{style}{n}") for n in range(40)] * 3 for style in "bc")
    runs = [range(first, first + 4) for first in range(17)]
    dev = [tuple(" ".join(f"{own}{n}" for n in run) for own in ("w", trusted)) for run in runs]
    how = {"corpora": [one, other], "dev": dev * 5, "tokenize": "none"}
    translator = chiasm.train(MAIN, tmp_path / "m", **how)
    assert translator.translate("w30 w35").text == f"{trusted}30 {trusted}35"


def test_only_the_main_text_is_held_out(demo_pairs):
    main, other = load(demo_pairs[:900], "utf-8"), load(demo_pairs[700:], "utf-8")
    corpus = tokenize(main, [], TrainOptions(tokenize="none"), further=FurtherText((other,)))
    held = choose_held_out(main, corpus, 0).dev
    assert set(held.sources) <= set(main.sources) - set(other.sources)


def test_a_dictionary_offers_words_and_forces_none(tmp_path):
    translator = chiasm.train(MAIN * 3, tmp_path / "m", dictionary=WORDS)
    texts = ["the zebra", "the ice cream", "the house"]
    found = [result.text for result in translator.translate_batch(texts)]
    assert found == ["das Streifentier", "das Eis", "das Haus"]


def test_a_dictionary_informs_the_links(tmp_path):
    def links(**options):
        chiasm.train([("red wine", "vino tinto")], tmp_path / "m", tokenize="none", **options)
        return open_model(tmp_path / "m").examples.links[0]

    assert links(dictionary=[("red", "tinto"), ("wine", "vino")]) == [(0, 1), (1, 0)] != links()


def test_the_command_takes_files_and_adding_keeps_them(cli, write, tmp_path):
    folder, memory = tmp_path / "m", write("main.tsv", table(MAIN))
    sides = [write(f"a,b.{c}", "\n".join(p[n] for p in MONEY)) for n, c in enumerate(("en", "de"))]
    further = ["--corpus", ",".join(map(str, sides)), "--dictionary", write("w.tsv", table(WORDS))]
    assert cli("train", memory, "-o", folder, *further).status == 0
    more = ["--corpus", write("c.tsv", "gold\tGold\n"), "--dictionary", write("v.csv", "cat,Kater")]
    for path, line in zip(sides, ("silver", "Silber"), strict=True):
        path.write_text(f"{path.read_text('utf-8')}\n{line}")
    assert cli("train", "--add", "-o", folder, *further[:2], *more).status == 0
    translator = chiasm.Translator(folder)
    assert origins(translator, "gold") == {"Gold": {"in_corpus_2", "in_corpus_3"}}
    assert translator.translate("the zebra").text == "das Streifentier"
    assert origins(translator, "silver") == {"Silber": {"in_corpus_2"}}
    assert translator.translate("the cat").text == "das Kater"
    assert [translator.has_match(text) for text in ("bank", "gold", "cat")] == [True, False, False]
    assert f"in_corpus_3: {more[1]}, 1 pair\n" in cli("info", folder).out


def test_a_changed_corpus_is_not_taken_for_the_finished_one(tmp_path):
    chiasm.train(MAIN, tmp_path / "m", corpora=[MONEY])
    translator = chiasm.train([*MAIN, *MONEY[:2]], tmp_path / "m", corpora=[MONEY[2:]])
    assert origins(translator, "bank")["Geldhaus"] == {"in_corpus_1"}


@pytest.mark.parametrize(
    ("options", "mention"),
    [
        ("--corpus b.en b.de", "--corpus b.en,b.de"),
        ("--corpus b.de,b.en", "do not run from en to de"),
        ("--corpus b.en,c.de", "c.de"),
        ("--corpus b.en,empty.de", "no sentence pairs to learn from in b.en and empty.de"),
        ("--corpus b.en,b.de --system ibm4", "--system hiero or phrase"),
        ("--corpus b.en,b.de --alignment links", "--alignment"),
        ("--dictionary b.en", ".tsv"),
    ],
)
def test_mistakes(cli, write, tmp_path, monkeypatch, options, mention):
    monkeypatch.chdir(tmp_path)
    for name, text in {"a.en": "a", "a.de": "x", "b.en": "b", "b.de": "y", "links": "0-0"}.items():
        write(name, text)
    write("empty.de", "\n")
    cli("train", "a.en", "a.de", "-o", "m", *options.split()).assert_refused(mention)
