import pytest

import chiasm
from chiasm.training.demo_corpus import demo_files


@pytest.fixture(scope="session")
def phrase_model(tmp_path_factory):
    """The folder of a phrase-based model of the demo corpus."""
    folder = tmp_path_factory.mktemp("models") / "phrase"
    chiasm.train(demo_files("train"), folder, system="phrase", tune=False)
    return folder
