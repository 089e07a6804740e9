import gzip
from math import log

import pytest

from chiasm import Translator
from chiasm.model.folder import open_model
from chiasm.search.beam import UNLIMITED
from chiasm.toolkits.importing import import_model
from chiasm.translation.decoding.line_decoder import LineDecoder
from reference.peer_files import log10_probability, read_backoff_model
from reference.tiny_models import ARPA, MODELS, write_model

INI, CDEC, CONFIG = "moses.ini", "cdec.ini", "joshua.config"


def best(config, line):
    result = LineDecoder.of(import_model(config)).translate([line])[0]
    return result.text, result.score


def near(score):
    return pytest.approx(score, abs=1e-4)


def lm(text, arpa=ARPA):
    return log10_probability(read_backoff_model(arpa.splitlines()), text.split())


def moses_total(text, table, rules, blocks, copied=0):
    return (
        table
        + 0.5 * log(10) * lm(text)
        + 0.3 * (len(text.split()) + 2)
        + 0.2 * (rules + blocks + 2)
        - 0.9 * log(2.718) * blocks
        - 100 * copied
    )


MOSES_A, MOSES_B = 0.7 * log(0.5) + 0.01 * log(0.25), 0.7 * log(0.4) + 0.01 * -100


@pytest.mark.parametrize(
    ("line", "text", "table", "counts"),
    [
        ("a", "A", MOSES_A, (1, 1)),
        ("b a", "B A", MOSES_A + MOSES_B, (2, 2)),
        ("a de b", "B of A", MOSES_A + MOSES_B + 0.7 * log(0.8), (3, 1)),
        ("a new", "A new", MOSES_A, (2, 2, 1)),
        ("B", "B", 0, (1, 1, 1)),
        ("drop a", "A", MOSES_A + 0.7 * log(0.1), (2, 2)),
    ],
)
def test_scores_are_moses_totals(write, line, text, table, counts):
    config = write_model(write, "moses")
    assert best(config, line) == (text, near(moses_total(text, table, *counts)))


def phrase_total(text, table, phrases, jumped):
    language_model = 0.5 * log(10) * lm(text)
    return table + language_model + 0.3 * len(text.split()) + 0.2 * phrases - 0.05 * jumped


def test_scores_are_phrase_based_moses_totals(write):
    config = write_model(write, "phrases")
    swapped = 0.13 * log(0.6) + 0.15 * log(0.85) + 0.12 * log(0.7)
    table = MOSES_A + 0.7 * log(0.8) + swapped
    assert best(config, "a de b") == ("B of A", near(phrase_total("B of A", table, 2, 4)))
    table = MOSES_A + MOSES_B + 0.11 * log(0.2)  # the reordering table lacks `b`
    assert best(config, "b a") == ("B A", near(phrase_total("B A", table, 2, 0)))
    assert best(config, "new") == ("new", near(phrase_total("new", -100, 1, 0)))


@pytest.mark.parametrize(
    ("section", "limit", "noticed"),
    [
        ("[distortion-limit]\n0\n", 0, False),
        ("[distortion-limit]\n62\n", 62, False),
        ("[distortion-limit]\n63\n", 62, True),
        ("[distortion-limit]\n-1\n", 62, True),
        ("", 62, True),
    ],
)
def test_the_distortion_limit_carries_over(write, cli, tmp_path, section, limit, noticed):
    config = write_model(write, "phrases", (INI, "[distortion-limit]\n3\n", section))
    assert ("limit is now 62" in cli("import", config, "-o", tmp_path / "model").err) == noticed
    model = open_model(tmp_path / "model")
    assert (model.system, model.components.distortion_limit) == ("phrase", limit)


def test_phrases_beyond_the_maximum_length_are_not_used(write):
    config = write_model(write, "phrases", (INI, "", "[max-phrase-length]\n1\n"))
    assert "de" in best(config, "de b")[0].split()


def test_scores_are_cdec_totals(write):
    def total(text, rules):
        return text, near(rules + 0.5 * lm(text) + 0.3 * len(text.split()) / log(10))

    config, a, b = write_model(write, "cdec"), -0.7 * 0.5 - 0.1 * 0.25, 0.25 * 2 - 0.1 * 3
    assert best(config, "b a") == total("B A", a + b - 0.9)
    assert best(config, "a de b") == total("B of A", a + b - 0.7 * 0.125)
    assert best(config, "bad") == total("bad", -4 - 1.5)


def test_scores_are_joshua_totals(write):
    def total(text, rules):
        return text, near(rules + 0.5 * lm(text) + 0.3 * (len(text.split()) + 2) / log(10))

    config, a, b = write_model(write, "joshua"), -0.7 * 0.5 - 0.1 * 0.25, 0.25 * 2 - 0.7 * 3
    assert best(config, "b a") == total("B A", a + b - 2 * 0.9)
    assert best(config, "a de b") == total("B of A", a + b - 0.7 * 0.125 - 0.9)
    assert best(config, "bad") == total("bad", -4 - 0.9)
    assert best(config, "#") == total("A", -0.7 - 0.9)


def test_cdec_without_pass_through_copies_only_as_a_last_resort(write, cli, tmp_path):
    config = write_model(write, "cdec", (CDEC, "add_pass_through_rules=true\n", ""))
    assert "add_pass_through_rules" in cli("import", config, "-o", tmp_path / "model").err
    assert best(config, "bad new")[0] == "B new"


def test_input_for_a_moses_model_may_be_escaped_or_not(write, cli, tmp_path):
    assert cli("import", write_model(write, "moses"), "-o", tmp_path / "model").status == 0
    for line in ("'s", "&apos;s"):
        result = Translator(tmp_path / "model").translate(line)
        assert (result.text, result.score) == ("'s", near(moses_total("&apos;s", 0, 1, 1)))


def test_input_for_a_joshua_model_may_be_escaped_or_not(write):
    config = write_model(write, "joshua", ("rules", "", "[X] ||| -lsb- ||| A -rsb- ||| -9\n"))
    assert [best(config, line)[0] for line in ("[", "-lsb-")] == ["A ]", "A ]"]


def test_a_word_stays_apart_from_its_escape(write):
    config = write_model(write, "moses", ("rules", "", "'s [X] ||| A [X] ||| 1 1\n"))
    assert [best(config, line)[0] for line in ("'s", "&apos;s")] == ["A", "'s"]


def test_several_tables_and_language_models(write):
    other = ARPA.replace("of", "new").replace("-1.1\tA\t-0.3\n-1.2\tB", "-0.7\tB\t-0.3\n-2\tA")
    added = "KENLM path=other\nPhraseDictionaryMemory num-features=1 path=more\n"
    config = write_model(
        write,
        "moses",
        (INI, "[weight]\n", f"{added}[weight]\nKENLM0= 0.1\nPhraseDictionaryMemory0= 2\n"),
        (INI, "1 T 1\n", "1 T 1\n2 T 2\n"),
        ("other", "", other),
        ("more", "", "c [X] ||| B [X] ||| 0.5\n"),
    )
    table = MOSES_A + 2 * log(0.5) + 0.1 * log(10) * lm("B new A", other)
    assert best(config, "c new a") == ("B new A", near(moses_total("B new A", table, 3, 3, 1)))


def test_limits_carry_over(write):
    def limits(toolkit, *changes):
        model = import_model(write_model(write, toolkit, *changes))
        return model.beam.pop_limit, model.beam.rule_limit, model.components.max_span

    assert limits("moses") == (1000, 20, 10)
    assert limits("moses", (INI, "limit=20", "limit=0"), (INI, "10\n", "7\n"))[1:] == (UNLIMITED, 7)
    assert limits("cdec") == (200, UNLIMITED, 10)
    assert limits("joshua", (CONFIG, "", "pop-limit = 170\n")) == (170, 20, 12)
    assert limits("joshua", (CONFIG, "", "pop-limit = 7\n")) == (100, 20, 12)


def test_what_is_not_carried_over_is_named(write, cli, tmp_path):
    changes = (INI, "", "[threads]\n4\n[n-best-list]\nout\n10\n"), (INI, "LM0= ", "Old= 1\nLM0= ")
    config = write_model(write, "moses", *changes, (INI, "path=rules", "path=/old/home/rules"))
    notices = cli("import", config, "-o", tmp_path / "model").err
    assert all(text in notices for text in ("[threads], [n-best-list]", "Old", "/old/home/rules"))


@pytest.mark.parametrize("toolkit", MODELS)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", " \t\n\n").encode(),
        lambda text: text.rstrip().encode(),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_files_as_users_save_them(write, toolkit, save):
    config = write_model(write, toolkit)
    expected = best(config, "a de b a")
    for name, text in MODELS[toolkit].items():
        write(f"{toolkit}/{name}", save(text))
    assert best(config, "a de b a") == expected


def rule(toolkit, text, mention):
    return toolkit, ("rules", "", f"{text}\n"), ["rules, line 1", mention]


def feature(text, mention):
    return "moses", (INI, "[feature]\n", f"[feature]\n{text}\n"), ["line 12", mention]


REFUSALS = [
    feature("Distortion", "Distortion"),
    feature("LexicalReordering path=x", "phrase-based"),
    feature("PhraseDictionaryCompact path=x", "PhraseDictionaryMemory"),
    feature("SRILM path=x", "KENLM"),
    feature("OpSequenceModel path=x", "OpSequenceModel"),
    feature("KENLM factor=1 path=x", "Factored"),
    feature("KENLM path=lm.arpa", "needs 1 weight"),
    feature("WordPenalty name=W odd=1", "odd"),
    ("moses", (INI, "", "[drop-unknown]\n1\n"), ["[drop-unknown]"]),
    ("moses", (INI, "", "[ttable-file]\n"), ["Moses 1.0"]),
    ("moses", (INI, "[search-algorithm]\n3\n", ""), ["phrase-based"]),
    ("moses", (INI, "1 T 1", "0 G 0"), ["line 5", "generation"]),
    ("moses", (INI, "1 T 1\n", ""), ["Glue", "[mapping]"]),
    ("moses", (INI, "0.7 0.01", "0.7 nan"), ["nan"]),
    ("moses", (INI, "path=rules", "path=gone"), ["line 15", "gone"]),
    ("moses", ("lm.arpa", "", "mmap lm http://kheafield.com/code\0"), ["binary", "ARPA"]),
    ("moses", ("glue", "<s> [X] ||| <s> [S] ||| 1 ||| 0-0 ||| 0 ||| |||", ""), ["<s> [S]"]),
    rule("moses", "[X][X] [X] ||| [X][X] [S] ||| 1 1 ||| 0-0", "non-standard glue"),
    rule("moses", "[X][X] [X] ||| [X][X] A [X] ||| 1 1 ||| 0-0", "unary"),
    rule("moses", "a [X][NP] [X] ||| [X][NP] [X] ||| 1 1 ||| 1-0", "[X][NP]"),
    rule("moses", "a [X][X] [X] ||| [X][X] [X] ||| 1 1", "each gap"),
    rule("moses", "a [X] ||| A|NN [X] ||| 1 1", "factors"),
    rule("moses", "a ||| A ||| 1 1", "phrase-based"),
    rule("moses", "a [X] ||| A [X] ||| 1", "num-features"),
    rule("moses", "a [X] ||| A [X] ||| 1 -2", "negative"),
    rule("moses", "a [X] ||| A [X] ||| 1 nan", "not a number"),
    rule("moses", "a [X] ||| A [X] ||| 1 1 ||| 0-1", "past the end"),
    rule("moses", "a [X] ||| A [X] ||| 1 1 ||| ||| ||| f 1", "sparse"),
    ("phrases", (INI, "wbe-msd", "hier-mslr"), ["line 11", "hier-mslr", "msd-bidirectional-fe"]),
    (
        "phrases",
        (INI, "[weight]", "LexicalReordering type=msd-bidirectional-fe\n[weight]"),
        ["one"],
    ),
    ("phrases", (INI, "\n3\n", "\nfar\n"), ["line 4", "far"]),
    ("phrases", ("reordering", " 0.5 0.3 0.2", ""), ["reordering, line 1", "3 scores"]),
    ("phrases", ("phrases", "b |||", "b|NN |||"), ["phrases, line 1", "factors"]),
    rule("cdec", "[NP] ||| a ||| A ||| 1", "[NP]"),
    rule("cdec", "[X] ||| [X] a [X] [X] ||| [1] [2] [3] ||| 1", "more than 2 gaps"),
    rule("cdec", "[X] ||| a [X,1] ||| [X,2] ||| 1", "pair up"),
    rule("cdec", "[X] ||| ||| A ||| 1", "empty"),
    rule("cdec", "[X] ||| <s> a ||| A ||| 1", "<s>"),
    rule("cdec", " [X] ||| a ||| A ||| 1", "coarse-to-fine"),
    rule("cdec", "[X] ||| a ||| A ||| " + " ".join(f"f{i}=1" for i in range(300)), "sparse"),
    ("cdec", (CDEC, "scfg", "pb"), ["formalism = pb"]),
    ("cdec", (CDEC, "", "scfg_extra_glue_grammar=x\n"), ["scfg_extra_glue_grammar"]),
    ("cdec", (CDEC, "", "feature_function=RuleShape\n"), ["RuleShape"]),
    ("cdec", (CDEC, "Model lm", "Model -x lm"), ["-x"]),
    ("cdec", (CDEC, "weights=weights\n", ""), ["weights=FILE"]),
    ("joshua", (CONFIG, "= false", "= true"), ["mark_oovs"]),
    ("joshua", ("glue", "[X,2] ||| -1", "[X,2] ||| 1e17"), ["weight of glue comes to"]),
    ("joshua", (CONFIG, "thrax", "phrase"), ["phrase"]),
    ("joshua", (CONFIG, "-maxspan 12", "-maxspan -1"), ["only for glue"]),
    ("joshua", (CONFIG, "glue -1", "glue 9"), ["glue with a span limit"]),
    ("joshua", (CONFIG, "-lm_order 2", "-lm_order 1"), ["-lm_order"]),
    ("joshua", (CONFIG, "-path rules", "-path ."), ["packed"]),
    ("joshua", (CONFIG, "= OOVPenalty", "= PhrasePenalty"), ["PhrasePenalty"]),
]


@pytest.mark.parametrize(("toolkit", "change", "mentions"), REFUSALS)
def test_refusals_name_the_cause(write, cli, tmp_path, toolkit, change, mentions):
    config = write_model(write, toolkit, change)
    cli("import", config, "-o", tmp_path / "model").assert_refused(*mentions)
    assert not (tmp_path / "model").exists()


def test_other_files_are_no_configuration(write, cli, tmp_path):
    for path in (write("notes.txt", "hello\n"), write("empty", ""), tmp_path):
        cli("import", path, "-o", tmp_path / "model").assert_refused("moses.ini")


@pytest.mark.parametrize("form", ["kenlm 2 false false 100", "berkeleylm 5 true false 100"])
def test_the_language_model_of_joshua_5_is_imported(write, cli, tmp_path, form):
    expected = best(write_model(write, "joshua"), "a de b")
    function = "feature-function = LanguageModel -lm_type kenlm -lm_order 2 -lm_file"
    assert (
        best(write_model(write, "joshua", (CONFIG, function, f"lm = {form}")), "a de b") == expected
    )
    short = write_model(write, "joshua", (CONFIG, function, "lm = kenlm"))
    cli("import", short, "-o", tmp_path / "model").assert_refused("line 3", "six values")


@pytest.mark.parametrize(
    ("toolkit", "file", "option"),
    [
        ("moses", INI, "[report-all-factors]\n"),
        ("moses", INI, "[output-search-graph]\ngraph.txt\n"),
        ("cdec", CDEC, "show_features=true\n"),
        ("joshua", CONFIG, "use-tree-nbest = false\n"),
    ],
)
def test_options_that_only_shape_output_are_passed_over(write, caplog, toolkit, file, option):
    expected = best(write_model(write, toolkit), "a de b")
    with caplog.at_level("INFO", "chiasm"):
        assert best(write_model(write, toolkit, (file, "", option)), "a de b") == expected
    assert option.split()[0].split("=")[0] in caplog.text
