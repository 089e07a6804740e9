"""The checks that need a model's word links. The memories are model-written."""

import json
import math
from dataclasses import replace
from itertools import permutations, product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import chiasm
from chiasm.checks.comparison import Word, _weakest_run
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.table import faults_in, faults_of
from chiasm.formats.unit import Unit
from chiasm.model.folder import open_model
from chiasm.translation.comparing.comparer import LinkComparer

OURS = {"omission", "addition", "unrelated", "usual-term", "shifted"}
VERBS = [
    ("Open", "Ouvrir", "打开"),
    ("Delete", "Supprimer", "删除"),
    ("Print", "Imprimer", "打印"),
    ("Hide", "Masquer", "隐藏"),
    ("Save", "Enregistrer", "保存"),
    ("Send", "Envoyer", "发送"),
]
NOUNS = [
    ("file", "fichier", "文件"),
    ("layer", "calque", "图层"),
    ("folder", "dossier", "目录"),
    ("brush", "pinceau", "画笔"),
    ("drawing", "dessin", "图片"),
    ("sheet", "tableau", "表格"),
    ("frame", "cadre", "边框"),
    ("path", "chemin", "路径"),
]
LONG = "Open the file and the layer, hide the folder and the brush, print the sheet and the frame"
OPEN = "Ouvrir le fichier et le calque"
WHOLE = f"{OPEN}, masquer le dossier et le pinceau, imprimer le tableau et le cadre"


def train(folder, shape, column, **options):
    rows = [(verb, *nouns) for verb, nouns in product(VERBS, permutations(NOUNS, 2))][::2]
    rows += [(verb, noun) for verb, noun in product(VERBS, NOUNS)]
    paths = folder / "source.txt", folder / "target.txt"
    for path, (head, joint), n in zip(
        paths, [("{} the ", " and the "), shape], (0, column), strict=True
    ):
        lines = (head.format(v[n]) + joint.join(noun[n] for noun in nouns) for v, *nouns in rows)
        path.write_text("\n".join(lines) + "\n", "utf-8")
    chiasm.train(paths, folder / "model", tune=False, **options)
    return folder / "model"


def french(folder, **options):
    return train(folder, ("{} le ", " et le "), 1, **options)


def knowledge_of(model):
    return Knowledge(comparer=LinkComparer.of(model))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return french(tmp_path_factory.mktemp("french"))


@pytest.fixture(scope="module")
def known(model):
    return knowledge_of(open_model(model))


def found(known, source, target):
    return [fault for fault in faults_of(Unit(source, target), known) if fault.check in OURS]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (LONG, WHOLE),
        ("Open the files and the layers", "Ouvrir les fichiers et les calques"),
        ("Open the brush", "Ouvrir le superpinceau"),
        ("Wolves howl loudly near my quiet village", "Des loups hurlent fort près de mon hameau"),
        ("Open the layer", "Open the layer"),
        ("Open the layer", "Ouvrir le layer"),
        ("…", "%s"),
    ],
)
def test_a_sound_translation_passes_even_if_its_words_are_new(known, source, target):
    assert found(known, source, target) == []


def test_an_omission_names_what_is_left_out(known):
    (fault,) = found(known, LONG, OPEN)
    assert (fault.check, fault.severity) == ("omission", "warning")
    assert LONG[slice(*fault.source_span)] == LONG[LONG.index("hide") :]


def test_one_word_left_out_is_named_with_its_translation(known):
    (fault,) = found(known, "Open the file and the layer", "Ouvrir le fichier et le")
    assert fault.check == "omission"
    assert "“layer”" in fault.message and "“calque”" in fault.message


def test_an_addition_names_what_is_added(known):
    (fault,) = found(known, "Open the file and the layer", WHOLE)
    assert fault.check == "addition"
    assert WHOLE[slice(*fault.target_span)] == WHOLE[WHOLE.index("masquer") :]


def test_an_unrelated_target_is_one_fault(known):
    (fault,) = found(known, "Delete the brush and the sheet", OPEN)
    assert fault.check == "unrelated"
    assert "“brush”" in fault.message


def test_a_term_is_placed_among_tags_and_accelerators(known):
    source, target = 'Open the <a id="layer">la_yer</a>', 'Ouvrir le <a id="niveau">niveau</a>'
    (fault,) = found(known, source, target)
    assert fault.check == "usual-term"
    assert (source[slice(*fault.source_span)], target[slice(*fault.target_span)]) == (
        "la_yer",
        "niveau",
    )
    assert "“calque”" in fault.message


def test_a_shifted_target_is_traced_to_its_source(known):
    sources = ["Open the file", "Hide the brush", "Print the sheet"]
    targets = ["Ouvrir le fichier", "Imprimer le tableau", "Masquer le pinceau"]
    units = [Unit(*pair, line=n) for n, pair in enumerate(zip(sources, targets, strict=True), 1)]
    faults = [[f.message for f in own if f.check == "shifted"] for own in faults_in(units, known)]
    assert faults[0] == []
    assert "“Print the sheet” in line 3" in faults[1][0]
    assert "“Hide the brush” in line 2" in faults[2][0]


def test_a_language_without_spaces(tmp_path):
    known = knowledge_of(open_model(train(tmp_path, ("{}", "和"), 2, target_lang="zh")))
    assert found(known, LONG, "打开文件和图层，隐藏目录和画笔，打印表格和边框") == []
    assert [f.check for f in found(known, LONG, "打开文件和图层")] == ["omission"]
    (fault,) = found(known, "Open the file and the folder", "打开文件和仓库")
    assert (fault.check, fault.target_span) == ("usual-term", (5, 7))


def test_a_model_needs_no_part_beside_its_links(model):
    known = knowledge_of(replace(open_model(model), parts={}))
    assert [fault.check for fault in found(known, LONG, OPEN)] == ["omission"]
    assert LinkComparer.of(replace(open_model(model), examples=None)) is None


@pytest.mark.parametrize(
    "name", ["1-hiero", "1-ibm4", "1-joint", "1-memory", "1-phrase", "2-packed", "3-phrase"]
)
def test_an_older_model_checks_or_says_that_it_cannot(cli, write, name):
    folder = Path(__file__).parents[1] / "model" / "formats" / name
    files = write("a.txt", LONG + "\n"), write("b.txt", "Nein\n")
    outcome = cli("check", *files, "--format", "lines", "--model", folder)
    assert outcome.status == 0
    assert ("has no word links" in outcome.err) != ("[omission]" in outcome.out)


def test_the_command_warns_only_with_a_model(cli, write, model):
    files = write("a.txt", LONG + "\n"), write("b.txt", OPEN + "\n")
    outcome = cli("check", *files, "--format", "lines", "--model", model, "--json")
    assert outcome.status == 0
    assert "omission" in [json.loads(line)["check"] for line in outcome.out.splitlines()]
    assert "omission" not in cli("check", *files, "--format", "lines", "--json").out


def test_a_model_without_word_links_says_so_once(cli, write, tmp_path):
    files = write("a.txt", "Open\nHide\n"), write("b.txt", "Ouvrir\nMasquer\n")
    chiasm.train(files, tmp_path / "model", tune=False, tokenize="char")
    outcome = cli("check", *files, "--format", "lines", "--model", tmp_path / "model")
    assert outcome.status == 0
    assert outcome.err.count("has no word links") == 1


@given(st.lists(st.integers(-4, 4), max_size=12))
def test_the_weakest_run_is_the_weakest_of_all(values):
    words = [Word((n, n + 1), value, True, False) for n, value in enumerate(values)]
    ends = range(len(values) + 1)
    least = min(sum(values[start:end]) for start, end in product(ends, ends))
    assert math.isclose(sum(word.evidence for word in _weakest_run(words)), least)
