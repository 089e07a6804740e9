import chiasm
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import ParallelText, Places
from chiasm.training.sentence_pairs import sentence_pairs


def split(*units):
    places = Places(["memory"] * len(units), list(range(len(units))))
    text = ParallelText("memory", [s for s, _ in units], [[t] for _, t in units], places)
    found = sentence_pairs(text, TrainOptions())
    return list(zip(found.sources, found.targets, strict=True))


def test_a_unit_of_over_100_words_is_learned_from(write, tmp_path, demo_pairs, caplog):
    source, target = (" ".join(side) for side in zip(*demo_pairs[:40], strict=True))
    assert len(source.split()) > 100
    memory = write("memory.tsv", f"source\ttarget\n{source}\t{target}\n")
    chiasm.train(memory, tmp_path / "model", tune=False)
    assert "more than 100 words" not in caplog.text
    assert split((source, target)) == demo_pairs[:40]
    translator = chiasm.Translator(tmp_path / "model")
    assert translator.translate(demo_pairs[7][0]).text == demo_pairs[7][1]


def test_merged_sentences_stay_together_and_other_units_stay_as_they_are():
    merged = "Open port 80. Close port 443.", "Ouvrez le port 80 et fermez le port 443."
    last = "Then restart Apache 2.", "Puis relancez Apache 2."
    unit = f"{merged[0]} {last[0]}", f"{merged[1]} {last[1]}"
    assert split(("Yes", "Oui"), unit, merged) == [("Yes", "Oui"), merged, last, merged]


def test_no_sentence_of_a_unit_is_lost(demo_pairs):
    source = " ".join(source for source, _ in demo_pairs[:30])
    target = " ".join(target for _, target in demo_pairs[:10] + demo_pairs[18:30])
    sources, targets = zip(*split((source, target)), strict=True)
    assert len(sources) > 1
    assert (" ".join(sources), " ".join(targets)) == (source, target)
