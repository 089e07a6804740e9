"""Whatever is imported must also be saved, opened and searched: kernels check no bounds."""

import math
import re

import pytest

from chiasm import ChiasmError, Translator
from chiasm.model.folder import writing
from chiasm.toolkits.importing import import_model
from reference.tiny_models import MODELS, write_model

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

FILES = [(toolkit, name) for toolkit, files in MODELS.items() for name in files]
EXTREMES = ["0", "1", "1e-30", "1e-320", "99", "40000", "1e15"]

_SCORE = re.compile(r"\d+\.\d+")


def with_extremes(text, rng):
    share = rng.random()
    return _SCORE.sub(lambda old: rng.choice(EXTREMES) if rng.random() < share else old[0], text)


@pytest.fixture
def translates(tmp_path):
    def check(model):
        folder = tmp_path / "model"
        with writing(folder, "import") as writer:
            writer.save(model)
        translator = Translator(folder)
        for line in "a de b new 's", "drop b de de a de bad 1", "":
            results = translator.nbest(line, 3)
            assert results
            for result in results:
                assert math.isfinite(result.score)
                assert all(0 <= source < len(line.split()) for source, _ in result.alignment)
            assert results[0]._repr_html_()

    return check


@pytest.mark.parametrize(("toolkit", "name"), FILES)
def test_a_toolkits_files(survives, sample, write, translates, toolkit, name):
    config = write_model(write, toolkit)

    def read(content):
        write(f"{toolkit}/{name}", content)
        return import_model(config)

    text = sample("trigrams.arpa") if name == "lm.arpa" else MODELS[toolkit][name]
    if (toolkit, name) == ("joshua", "lm.arpa"):
        write_model(write, toolkit, (config.name, "-lm_order 2", "-lm_order 6"))
    count = 100 if name == "lm.arpa" else 25  # few of its mutants are sound
    survives(text, read, translates, [str(config.parent)], count)


@pytest.mark.parametrize("toolkit", MODELS)
def test_extreme_scores_and_weights(seeds, write, translates, toolkit):
    """These are all in the range that the readers allow, though their products may not be."""
    accepted = 0
    for rng in seeds(8):
        files = MODELS[toolkit].items()
        paths = [write(name, with_extremes(text, rng)) for name, text in files]
        try:
            model = import_model(paths[0])
        except ChiasmError as error:
            assert "comes to" in str(error)
            continue
        translates(model)
        accepted += 1
    assert accepted
