import gzip

import pytest

from chiasm.errors import ChiasmError
from chiasm.experiments.dataset import find_dataset


@pytest.fixture
def corpus(write, tmp_path):
    def make(*languages, inside=""):
        for language in languages:
            write(f"{inside}train.{language}.gz", gzip.compress(f"{language}\n".encode()))
            for part in ("dev", "test"):
                write(f"{inside}{part}.{language}", f"{inside}{language}\n")
        return tmp_path

    return make


def direction(*arguments):
    data = find_dataset(*arguments)
    return data.train.sources[0], data.train.targets[0]


def test_english_is_the_target_unless_told(corpus, write):
    folder = corpus("de", "en")
    assert direction(folder) == direction(folder, "de") == ("de", "en")
    assert direction(folder, "en") == direction(folder, None, "de") == ("en", "de")
    write("dev.en.tree", "()")
    with pytest.raises(ChiasmError, match="one file for dev and one for test"):
        find_dataset(folder)
    write("test.en.conllu", "")
    assert direction(folder) == ("en", "de")


def test_an_unclear_direction_is_refused(corpus):
    folder = corpus("de", "fr")
    for languages in ((), ("de", "de")):
        with pytest.raises(ChiasmError, match=r"de, fr.*--source-lang"):
            find_dataset(folder, *languages)
    with pytest.raises(ChiasmError, match=r"has no train\.ja"):
        find_dataset(folder, "ja")


def test_references_and_monolingual_text_are_found(corpus, write):
    write("test.ref2.en", "second\n")
    write("mono.en", "more\n")
    data = find_dataset(corpus("zh", "en"))
    assert (data.test.references, data.mono) == ([["en", "second"]], ["more"])


def test_when_the_tokenised_files_are_used(corpus):
    def chosen(*arguments, **options):
        data = find_dataset(*arguments, **options)
        return data.dev.sources[0], data.tokenize

    folder = corpus("ja", "en", inside="tok/")
    assert chosen(folder) == ("tok/ja", "none")
    corpus("ja", "en")
    assert chosen(folder) == ("ja", "auto")
    assert chosen(folder / "tok") == chosen(folder, tokenize="none") == ("tok/ja", "none")


def test_missing_files_are_named(corpus, tmp_path):
    with pytest.raises(ChiasmError, match="cannot be listed"):
        find_dataset(tmp_path / "absent")
    with pytest.raises(ChiasmError, match="no pair of training files"):
        find_dataset(tmp_path)
    (corpus("de", "en") / "test.de").unlink()
    with pytest.raises(ChiasmError, match=r"has no test\.de"):
        find_dataset(tmp_path)
