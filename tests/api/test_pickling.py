import multiprocessing
import os
import pickle
import shutil

import pytest

from chiasm import LanguageModel, Translation, Translator

LINES = ["My sister turns the radio on.", "The Zork sees <b>%s</b>.", "", "Taught."]


def letters(translation):
    return len(translation.text)


def everything(translation):
    names = [name for name in dir(translation) if not name.startswith("_")]
    return {name: getattr(translation, name) for name in names}, translation._repr_html_()


@pytest.fixture
def translator(demo_model, tmp_path, write, monkeypatch):
    shutil.copytree(demo_model, tmp_path / "model")
    write("terms.tsv", "radio\tRundfunk\n")
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        Translator("model").learn("Taught.", "Gelehrt.")
        opened = Translator(
            "model", glossary="terms.tsv", weights={"size": 0.01}, features={"size": letters}
        )
    return opened


def test_a_translation_keeps_all_it_shows_in_kilobytes(translator):
    for result in translator.translate_batch(LINES, 1):
        pickled = pickle.dumps(result)
        assert len(pickled) < 10_000
        assert everything(pickle.loads(pickled)) == everything(result)
        assert isinstance(pickle.loads(pickle.dumps(pickle.loads(pickled))), Translation)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_pool_of_processes_translates_with_the_same_options(translator):
    assert len(pickle.dumps(translator)) < 2_000
    expected = translator.translate_batch(LINES, 1)
    assert "Rundfunk" in expected[0].text
    with multiprocessing.get_context("spawn" if os.name == "nt" else "fork").Pool(2) as pool:
        found = pool.map(translator.translate, LINES)
    assert list(map(everything, found)) == list(map(everything, expected))


def test_a_language_model_is_opened_again(demo_model):
    model = LanguageModel(demo_model)
    pickled = pickle.dumps(model)
    assert len(pickled) < 1_000
    assert pickle.loads(pickled).score("Der Hund") == model.score("Der Hund")
