"""Whatever is given to a public function, it answers or raises `ChiasmError`."""

import inspect
import re
import shutil
from contextlib import suppress

import numpy as np
import pytest

import chiasm
from chiasm import ChiasmError, LanguageModel, Translator

RULES = ["[X] ||| chat ||| cat ||| p=-1"]
PAIRS = [("un chat", "a cat"), ("un chien", "a dog")]
WRONG = [None, "3", 2.5, -1, True, b"a", [None], [[3, None]], {"a": None}, {3: 3}, object()]


@pytest.fixture(scope="module")
def small_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arguments") / "model"
    chiasm.train(PAIRS, folder, preset="chiang2005", tokenize="none", tune=False)
    return folder


def public_calls(folder):
    """Return each public function, with arguments that work."""
    translator, lm, text = Translator(folder), LanguageModel(folder), folder.parent / "in.txt"
    text.write_text("un chat\n")
    other = folder.parent / "other.txt"
    other.write_text("a cat\n")
    return {
        Translator: [folder],
        Translator.from_rules: [RULES],
        translator.translate: ["un chat"],
        translator.translate_batch: [["un chat"]],
        translator.translate_file: [text, folder.parent / "out.txt"],
        translator.nbest: ["un chat", 2],
        translator.force: ["un chat", "a cat"],
        translator.forest: ["un chat"],
        translator.rules: ["chat"],
        translator.search: ["chat"],
        translator.has_match: ["un chat"],
        translator.learn: ["un chat", "one cat"],
        translator.learned: [],
        translator.undo: [translator.learn("un chien", "one dog")],
        LanguageModel: [folder],
        lm.score: ["a cat"],
        lm.word_scores: ["a cat"],
        lm.perplexity: [["a cat"]],
        chiasm.align: [PAIRS],
        chiasm.evaluate: [["a cat"], ["a cat"]],
        translator.count: [text],
        chiasm.count: [folder, text],
        chiasm.pair: [text, other, folder.parent / "pairs.tsv"],
        chiasm.export: [folder, folder.parent / "all.tmx"],
        chiasm.tune: [folder, PAIRS],
    }


def test_no_argument_causes_a_traceback(small_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # "3" may be taken for a path
    calls = public_calls(shutil.copytree(small_model, tmp_path / "model"))
    methods = {
        name
        for kind in (Translator, LanguageModel)
        for name, _ in inspect.getmembers(kind, inspect.isroutine)
        if not name.startswith("_")
    }
    assert methods <= {function.__name__ for function in calls}
    for function, arguments in calls.items():
        names = list(inspect.signature(function).parameters)
        working = dict(zip(names, arguments, strict=False))
        working |= {"format": "tmx"} if function is chiasm.export else {}
        function(**working)
        for name in names:
            for value in WRONG:
                if name == "scheduler" and isinstance(value, str):
                    continue  # it would be dialled
                with suppress(ChiasmError):
                    function(**working | {name: value})
            with pytest.raises(ChiasmError, match=f": {name} is <object"):
                function(**working | {name: object()})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.nbest("chat", "3"), "Translator.nbest: n is '3'. Give a whole number."),
        (
            lambda t: t.translate_batch(None),
            "Translator.translate_batch: lines is None. Give a list.",
        ),
        (lambda _: chiasm.align(PAIRS, seed=None), "align: seed is None. Give a whole number."),
        (lambda _: chiasm.evaluate(["a", 1], ["a", "b"]), "evaluate: hypotheses has 1 as item 2."),
        (
            lambda _: Translator("m", weights={"a": 1, "b": "2"}),
            "Translator: weights has 'b': '2'. Give a number.",
        ),
        (lambda t: t.nbest("chat", True), "Translator.nbest: n is True. Give a whole number."),
        (lambda _: Translator(3), "Translator: folder is 3. Give a string or a path."),
        (
            lambda _: chiasm.tune("m", PAIRS, method="best"),
            "tune: method is 'best'. Give 'mert' or 'mira'.",
        ),
    ],
)
def test_the_message_names_the_argument_and_what_it_takes(call, message):
    with pytest.raises(ChiasmError) as refusal:
        call(Translator.from_rules(RULES))
    assert str(refusal.value).startswith(message)


def test_numpy_values_and_generators_are_accepted():
    translator = Translator.from_rules(np.array(RULES), weights={"p": np.float32(2)})
    assert translator.nbest(np.str_("chat"), np.int64(2))[0].score == -2
    results = translator.translate_batch((line for line in ["chat"]), np.int8(1))
    assert chiasm.evaluate(map(str, results), iter(["cat"])).chrf == 100


def test_any_collection_is_a_list_and_a_flag_may_be_a_number(small_model):
    references = [np.array(["a cat", "one cat"]), ("a dog",)]
    assert chiasm.evaluate({0: "a cat", 1: "a dog"}.values(), references).chrf == 100
    for flag in (1, np.bool_(True)):
        for protect in ("chat", ("chat",), {re.compile("chat")}):
            translator = Translator(small_model, keep_unknown=flag, protect=protect)
            assert translator.translate("un chat").text == "a chat"
