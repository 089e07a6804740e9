"""`train --set`: every setting has its effect, and a mistaken one is refused."""

import runpy
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import chiasm
from chiasm.grammar.build import iter_rules
from chiasm.model.folder import open_model
from chiasm.model.parts.source_context import SOURCE_CONTEXT
from chiasm.model.settings import read_settings
from chiasm.search.beam import UNLIMITED, Beam
from chiasm.text.corpus import FIRST_WORD

FORMATS = Path(__file__).parents[1] / "model" / "formats"
SWAPPED = [("a b", "B A"), ("a", "A"), ("b", "B"), ("c b", "B C"), ("c", "C")] * 2


@pytest.fixture(scope="module")
def pairs(demo_pairs):
    long = tuple(" ".join(pair[side][:-1] for pair in demo_pairs[:3]) for side in (0, 1))
    return [*demo_pairs[:80], long]


@pytest.fixture(scope="module")
def trained(pairs, tmp_path_factory):
    """Trains on a few pairs with these settings, and checks that the model translates."""
    folder = tmp_path_factory.mktemp("settings") / "model"

    def train(data=pairs, system="hiero", preset="best", tokenize="auto", **settings):
        how = {"system": system, "preset": preset, "tokenize": tokenize, "settings": settings}
        translator = chiasm.train(data, folder, tune=False, threads=1, **how)
        model = open_model(folder)
        assert translator.translate(data[0][0]).text
        assert {name: getattr(model.settings, name) for name in settings} == settings
        return model, translator

    return train


def rules_of(model):
    return list(iter_rules(model.components.grammars[0].table))


def gaps(rule):
    return sum(symbol < 0 for symbol in rule.source)


def longest(rules, side):
    return max(len(getattr(rule, side)) for rule in rules)


def by_name(model):
    return {lm.name: lm for lm in model.components.language_models}


def orders(model):
    return {name: lm.automaton.entries[-1]["length"] for name, lm in by_name(model).items()}


@pytest.mark.parametrize(
    ("words", "symbols", "targets", "gap_count"), [(1, 2, 2, 1), (16, 7, 14, 2)]
)
def test_lengths_of_rules(trained, words, symbols, targets, gap_count):
    model, _ = trained(
        max_initial_words=max(words, 14),
        max_phrase_words=words,
        max_source_symbols=symbols,
        max_target_symbols=targets,
        max_gaps=gap_count,
    )
    rules = rules_of(model)
    assert min(words, 13) <= longest((r for r in rules if not gaps(r)), "source") <= words
    assert longest(filter(gaps, rules), "source") == symbols
    assert longest(rules, "target") == targets
    assert max(map(gaps, rules)) == gap_count


def test_the_phrase_pairs_that_rules_are_cut_from(trained):
    assert longest(rules_of(trained(max_initial_words=2)[0]), "source") == 2
    for settings in ({"max_gaps": 0}, {"min_gap_words": 40}, {"min_support_one_gap": 1000}):
        assert 1 not in map(gaps, rules_of(trained(**settings)[0]))

    def has_loose_edge(rule):
        places = {i for i, _ in rule.links}
        return not gaps(rule) and not {0, len(rule.source) - 1} <= places

    for edges in (0, 40):
        model, _ = trained(max_unaligned_edges=edges, symmetrize="intersect")
        assert any(map(has_loose_edge, rules_of(model))) == bool(edges)


def test_long_phrases_are_extracted_and_used(trained, pairs):
    settings = {"max_phrase_words": 40, "max_target_symbols": None}
    model, _ = trained(system="phrase", **settings)
    assert longest(rules_of(model), "source") > 12
    assert model.components.max_span == 40


def test_rule_features_and_counts(trained):
    groups = "lexical_weights", "count_features", "gap_features", "unaligned_features"
    off = dict.fromkeys([*groups, "fractional_counts", "smooth_rules"], False)
    model, _ = trained(min_support_two_gaps=1, **off)
    [grammar], rules = model.components.grammars, rules_of(model)
    assert grammar.feature_names == ("p_source_given_target", "p_target_given_source")
    assert not {"lex_source_given_target", "seen_once", "gaps"} & set(model.weights)
    assert all(rule.count == round(rule.count) for rule in rules)
    own = [rule for rule in rules if rule.source == (model.source.vocabulary.id("my"),)]
    counts = np.array([rule.count for rule in own])
    assert np.exp([rule.features[1] for rule in own]) == pytest.approx(counts / counts.sum())


@pytest.mark.parametrize("system", ["hiero", "phrase"])
def test_a_papers_preset_takes_the_parts_of_best(trained, system):
    parts = {"class_lm": True, "suffix_lm": True, "count_features": True, "fuzzy_matches": True}
    own = {"lexical_reordering": True} if system == "phrase" else {"gap_features": True}
    model, translator = trained(system=system, preset="chiang2005", **parts, **own)
    features = translator.translate("My sister sees the dog.").features
    wanted = {"class_lm", "suffix_lm", "seen_once", "match_rules"}
    wanted.add("swap_after" if system == "phrase" else "swaps_gaps")
    assert wanted <= set(features) & set(model.weights)
    assert model.weight_of_fluency == pytest.approx(0.2)
    assert min(model.weights[name] for name in by_name(model)) > 0


def test_parts_that_are_off_leave_no_weights(trained):
    model, _ = trained(system="phrase", lexical_reordering=False, suffix_lm=False)
    assert not {"swap_after", "suffix_lm"} & {*model.weights, *model.components.feature_names}


@pytest.mark.parametrize("system", ["hiero", "phrase", "joint", "ibm4"])
def test_rules_per_source(trained, system):
    def most(limit):
        rules = rules_of(trained(system=system, max_rules_per_source=limit)[0])
        return max(Counter(rule.source for rule in rules if rule.source).values())

    assert most(1) == 1 < most(None)


def test_pruning_and_packing(trained):
    whole, _ = trained(max_rules=None, pack_rules_from=None, max_ngrams=None, max_class_ngrams=None)
    assert not len(whole.components.grammars[0].table.codes)
    assert set(whole.report["pruned"]) == {"rules"}
    least, _ = trained(max_rules=1, pack_rules_from=1, max_ngrams=1, max_class_ngrams=1)
    assert len(least.components.grammars[0].table.codes)
    assert longest(rules_of(least), "source") == 1
    assert set(orders(least).values()) == {1}
    supports = ("min_support", "min_support_one_gap", "min_support_two_gaps")
    assert rules_of(trained(**dict.fromkeys(supports, 1000))[0]) == []


@pytest.mark.parametrize(("order", "classes", "letters"), [(1, 2, 1), (6, 60, 10)])
def test_language_models(trained, order, classes, letters):
    names = "lm", "class_lm", "suffix_lm"
    settings = {f"{name}_order": order for name in names}
    model, _ = trained(word_classes=classes, suffix_letters=letters, **settings)
    assert orders(model) == dict.fromkeys(names, order)
    found = {name: len(set(lm.classes.tolist())) for name, lm in by_name(model).items()}
    assert 0.9 * classes <= found["class_lm"] - FIRST_WORD <= classes
    assert (found["suffix_lm"] > 0.95 * len(model.target.vocabulary)) == (letters == 10)


def test_source_context_needs_no_class_model(trained, caplog):
    model, _ = trained(class_lm=False, source_context_from=0)
    assert "class_lm" not in model.weights
    assert "word_choice" in model.weights
    assert SOURCE_CONTEXT.of(trained(source_context=True)[0]) is None
    assert "too small for source_context" in caplog.text


def test_source_context_off(trained, demo_pairs):
    data = [(f"{s} {s}", f"{t} {t}") for s, t in demo_pairs[:950]]
    model, _ = trained(data, tokenize="none", max_initial_words=1, source_context=False)
    assert len(model.examples.source.unpacked().words) > model.settings.source_context_from
    assert SOURCE_CONTEXT.of(model) is None


@pytest.mark.parametrize(
    ("system", "limit", "least", "most"),
    [("hiero", "max_span", 1, 100), ("phrase", "distortion_limit", 0, 62)],
)
def test_reach_of_the_search(trained, system, limit, least, most):
    short = {"max_phrase_words": 1} if system == "phrase" else {}
    for value in (least, most):
        _, translator = trained(SWAPPED, system, tokenize="none", **short, **{limit: value})
        assert ("B A" in [result.text for result in translator.nbest("a b", 5)]) == (value == most)


def test_the_beam(trained):
    narrow = {"pop_limit": 1, "rule_limit": 1, "guided_search": False, "beam_threshold": 1.0}
    model, translator = trained(x_cell_size=1, s_cell_size=2, **narrow)
    assert model.beam == Beam(1, 1, 1, 2, 1.0, guided=False)
    assert len(translator.nbest("The dog sees my sister", 5)) == 1
    model, _ = trained(system="phrase", pop_limit=100_000, rule_limit=None, stack_size=7)
    assert model.beam == Beam(100_000, UNLIMITED, UNLIMITED, 7, guided=True)


@pytest.mark.parametrize(("aligner", "method"), [("ibm1", "union"), ("hmm", "intersect")])
def test_the_aligner(trained, pairs, aligner, method):
    model, _ = trained(tokenize="none", aligner=aligner, symmetrize=method)
    expected = chiasm.align(pairs, model=aligner, symmetrize=method)
    assert list(model.examples.links.unpacked()) == list(expected) != list(chiasm.align(pairs))


def test_sentence_length(trained):
    data = [*SWAPPED, ("a " * 150, "A " * 150)]
    for limit, used in ((1, 6), (149, 10), (1000, 11)):
        model, _ = trained(data, tokenize="none", max_sentence_length=limit)
        assert model.report["pairs_used"] == used
    assert trained(data, tokenize="char")[0].settings.max_sentence_length == 300


@pytest.mark.parametrize("system", ["hiero", "phrase"])
def test_unknown_words(trained, system):
    data = [("собака", "dog"), ("кошка", "cat")] * 30
    for rereads, drops, text in ((True, False, "dog юла"), (False, True, "")):
        _, translator = trained(
            data, system, "best", "none", reread_unknown=rereads, drop_foreign=drops
        )
        assert translator.translate("собаками юла").text == text


def test_faithful_rules(trained):
    data = [("take 5", "nimm 6"), ("take it", "nimm es")] * 3
    for is_on in (True, False):
        _, translator = trained(data, faithful_rules=is_on)
        assert any("6" in rule.target for rule in translator.rules("take 5")) != is_on


def test_a_tuning_method_is_used_even_for_a_memory(write, tmp_path, pairs):
    memory = write("m.tsv", "".join(f"{source}\t{target}\n" for source, target in pairs[:60]))
    for settings, method in (({}, "risk"), ({"tuning_method": "mert"}, "mert")):
        chiasm.train(memory, tmp_path / "m", dev=pairs[60:66], settings=settings, threads=1)
        assert open_model(tmp_path / "m").report["dev"]["method"] == method


def test_typed_values_read_as_pythons():
    typed = {
        "class-lm": "OFF",
        "max_rules": "1,000",
        "beam_threshold": "1e-3",
        "rule_limit": "none",
    }
    values = {"class_lm": False, "max_rules": np.int64(1000), "beam_threshold": 0.001}
    assert read_settings(typed) == read_settings(values | {"rule_limit": None})
    assert list(map(type, read_settings(values).values())) == [int, bool, float]


@pytest.mark.parametrize(
    ("options", "mentions"),
    [
        ("--set lm_ordr=3", ["Did you mean lm_order"]),
        ("--set distortion=3", ["Did you mean distortion_limit"]),
        ("--set colour=3", ["no setting 'colour'", "--settings"]),
        ("--set lm_order", ["lm_order=3"]),
        ("--set lm_order=7", ["'7'", "1 to 6"]),
        ("--set lm_order=", ["1 to 6"]),
        ("--set class_lm=maybe", ["on or off"]),
        ("--set aligner=giza", ["ibm4"]),
        ("--set guided_search=off --set beam_threshold=nan", ["0.0 to 1.0"]),
        ("--set distortion_limit=3", ["--system phrase"]),
        ("--set max_gaps=1 --system phrase", ["--system hiero"]),
        ("--set pop_limit=9 --system ibm4", ["--system hiero or phrase"]),
        ("--set fuzzy_matches=off --tokenize none", ["--tokenize auto"]),
        ("--set aligner=hmm --alignment links", ["without --alignment"]),
        ("--set suffix_lm=off --set suffix_letters=3", ["suffix_lm to be on"]),
        ("--set max_gaps=0 --set min_gap_words=3", ["max_gaps to be above 0"]),
        ("--set beam_threshold=0.5", ["guided_search to be off"]),
    ],
)
def test_a_mistake_is_refused_before_any_file_is_read(cli, tmp_path, options, mentions):
    cli("train", "a", "b", "-o", tmp_path / "m", *options.split()).assert_refused(*mentions)


@pytest.mark.parametrize(
    "settings",
    [{"lm_order": True}, {"lm_order": 2.5}, {"lm_order": None}, {"class_lm": []}, {3: 3}, ["a=1"]],
)
def test_a_value_of_the_wrong_type_is_refused(tmp_path, settings):
    with pytest.raises(chiasm.ChiasmError, match="setting"):
        chiasm.train(SWAPPED, tmp_path / "m", settings=settings)


def listed(cli, folder):
    rows = (line.split()[0] for line in cli("info", folder, "--settings").out.splitlines())
    return dict(row.split("=") for row in rows if "=" in row)


def test_adding_keeps_the_settings_that_still_apply(cli, tmp_path):
    folder = tmp_path / "m"
    chiasm.train(SWAPPED, folder, settings={"lm_order": 2, "max_gaps": 1, "rule_limit": 5})
    assert cli("train", "--add", "-o", folder, "--set", "rule_limit=7").status == 0
    assert "Settings        max_gaps=1 lm_order=2 rule_limit=7" in cli("info", folder).out
    chiasm.train([], folder, add=True, system="phrase")
    assert open_model(folder).options["settings"] == {"lm_order": 2, "rule_limit": 7}
    assert orders(open_model(folder))["lm"] == 2
    chiasm.train(SWAPPED, folder)
    assert listed(cli, folder)["lm_order"] == "5"


def test_what_is_listed_can_be_set(cli, tmp_path):
    chiasm.train(SWAPPED, tmp_path / "a")
    settings = listed(cli, tmp_path / "a")
    assert (settings["max_target_symbols"], settings.pop("beam_threshold")) == ("12", "0.0")
    assert "distortion_limit" not in settings
    chiasm.train(SWAPPED, tmp_path / "b", preset="chiang2005", settings=settings)
    one, other = (open_model(tmp_path / name).settings for name in "ab")
    assert one == replace(other, beam_threshold=0.0)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("1-hiero", {"pop_limit": "150", "max_rules": "large", "fuzzy_matches": "off"}),
        ("1-ibm4", {"lm_order": "3", "max_rules_per_source": "15", "tuning_method": "mert"}),
        ("2-phrase", {"distortion_limit": "6", "lexical_reordering": "on", "suffix_lm": "off"}),
        ("3-packed", {"max_target_symbols": "12", "source_context": "on", "word_guesses": "on"}),
    ],
)
def test_an_older_model_lists_its_values(cli, name, values):
    assert values.items() <= listed(cli, FORMATS / name).items()


def test_an_imported_model_lists_those_of_its_search(cli, tmp_path):
    chiasm.train(SWAPPED, tmp_path / "m", tokenize="none", settings={"lm_order": 2, "max_span": 9})
    assert cli("export", tmp_path / "m", tmp_path / "moses", "--format", "moses").status == 0
    assert cli("import", tmp_path / "moses" / "moses.ini", "-o", tmp_path / "i").status == 0
    found = listed(cli, tmp_path / "i")
    assert (found["lm_order"], found["max_span"], "max_gaps" in found) == ("2", "9", False)


def test_the_manual_has_todays_tables():
    tables = runpy.run_path(str(Path(__file__).with_name("settings_tables.py")))
    assert tables["PAGE"].read_text("utf-8") == tables["page"](), "run settings_tables.py"
