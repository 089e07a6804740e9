"""`--base URL` through the commands: where text goes, and what a server that is down does."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import chiasm
from chiasm.api.held_translator import HeldTranslator
from chiasm.server.access import Access
from chiasm.server.app import create_app
from chiasm.server.catalog import Catalog
from chiasm.server.listening import warm_up_all
from chiasm.server.request_queue import RequestLimits
from chiasm.translation.options import TranslateOptions

KEY = "sk-very-secret"
#: Model-written.
MEMORY = "The red house.\tLa maison rouge.\nA blue car.\tUne voiture bleue.\n"
NEW = "The blue house."

pytestmark = pytest.mark.usefixtures("limit")


@pytest.fixture
def train(cli, write, tmp_path):
    def run(*options):
        languages = "--source-lang", "en", "--target-lang", "fr"
        memory = write("memory.tsv", MEMORY)
        return cli("train", memory, "-o", tmp_path / "model", "--no-tune", *languages, *options)

    return run


@pytest.fixture
def model(server, train, tmp_path, monkeypatch):
    monkeypatch.setenv("CHIASM_BASE_KEY", KEY)
    assert train("--base", server.url).status == 0
    server.seen.clear()
    return tmp_path / "model"


def manifest(model):
    return json.loads((model / "model.json").read_bytes())


def test_a_model_keeps_the_server_and_nothing_keeps_the_key(server, model, cli, tmp_path):
    chiasm.Translator(model).translate(NEW)
    assert server.bodies[-1]["messages"][-1]["content"] == NEW
    assert manifest(model)["parts"]["base"] == {"url": server.url, "model": "tiny"}
    assert f"tiny at {server.url}" in cli("info", model).out
    assert not [p for p in tmp_path.rglob("*") if p.is_file() and KEY.encode() in p.read_bytes()]


def test_only_a_model_with_a_server_is_closed_to_earlier_releases(model, demo_model):
    assert [manifest(own)["format_version"] for own in (model, demo_model)] == [4, 3]


@pytest.mark.parametrize("form", ["http://me:{key}@{rest}", "http://{rest}?key={key}"])
def test_a_url_with_a_secret_is_refused_and_not_shown(server, train, tmp_path, form):
    outcome = train("--base", form.format(key=KEY, rest=server.url.removeprefix("http://")))
    outcome.assert_refused("CHIASM_BASE_KEY")
    assert KEY not in outcome.err
    assert not server.seen
    assert not (tmp_path / "model").exists()


def test_training_stops_at_once_without_a_server(server, train, tmp_path):
    train("--base-model", "tiny").assert_refused("--base URL")
    server.stop()
    train("--base", server.url, "--base-model", "tiny").assert_refused(server.url, "not answer")
    assert not (tmp_path / "model").exists()


def test_someone_elses_model_sends_nothing(server, model, become, cli, write):
    become("stranger")
    text = write("new.txt", NEW)
    for command in (
        ["translate", model, text],
        ["explain", model, NEW],
        ["tune", model, text, write("new.fr", "La maison bleue.")],
        ["train", "--add", "-o", model],
        ["train", "--add", "-o", model, "--base-model", "large"],
    ):
        cli(*command).assert_refused(server.url, "--base URL", "CHIASM_BASE_URL")
    assert not server.seen


def test_serving_someone_elses_model_warns_at_the_start(server, model, become, caplog):
    become("stranger")
    HeldTranslator(model, TranslateOptions(base=server.url))
    assert not caplog.text
    HeldTranslator(model, TranslateOptions())
    assert "only from its memory" in caplog.text


def test_naming_one_model_of_a_server_allows_no_other(server, model, become, tmp_path, train):
    theirs = shutil.copytree(model, tmp_path / "theirs")
    become("stranger")
    assert train("--base", server.url, "--base-model", "large").status == 0
    with pytest.raises(chiasm.ChiasmError, match="have not named"):
        chiasm.Translator(theirs).translate(NEW)


def test_a_pickle_of_a_translator_carries_no_consent_but_a_named_url(server, model, become):
    plain, named = (pickle.dumps(chiasm.Translator(model, base=url)) for url in (None, server.url))
    become("stranger")
    with pytest.raises(chiasm.ChiasmError, match="have not named"):
        pickle.loads(plain).translate(NEW)
    pickle.loads(named).translate(NEW)
    assert server.bodies
    assert KEY.encode() not in plain + named


@pytest.mark.parametrize("by_option", [True, False])
def test_a_named_url_is_used(server, other, model, become, cli, write, monkeypatch, by_option):
    become("stranger")
    monkeypatch.setenv("CHIASM_BASE_URL", server.url if by_option else other.url)
    options = ["--base", other.url] * by_option
    assert cli("translate", model, write("new.txt", NEW), *options).status == 0
    assert other.bodies
    assert not server.seen


def test_adding_keeps_the_server_and_its_model_until_another_is_named(server, other, model, cli):
    server.models = 200, {"data": [{"id": "tiny"}, {"id": "large"}]}
    other.models = 200, {"data": [{"id": "other"}]}
    for options, url, name in (
        ([], server.url, "tiny"),
        (["--base", f"{server.url}/"], server.url, "tiny"),
        (["--base", other.url], other.url, "other"),
    ):
        assert cli("train", "--add", "--no-tune", "-o", model, *options).status == 0
        assert manifest(model)["parts"]["base"] == {"url": url, "model": name}


def test_a_server_that_is_down_gives_one_message_and_no_file(server, model, cli, write, tmp_path):
    server.stop()
    for name in ("a", "b"):
        source = write(f"docs/{name}.md", NEW)
    for paths in ((source, tmp_path / "fr.md"), (source.parent, tmp_path / "fr")):
        outcome = cli("translate", model, paths[0], "-o", paths[1])
        outcome.assert_refused("does not answer")
        assert outcome.err.count(server.url) == 1
    assert not list(tmp_path.glob("*fr.md*")) + list(tmp_path.glob("fr/*"))
    assert cli("translate", model, write("old.txt", "A blue car.")).out == "Une voiture bleue.\n"
    assert cli("info", model).status == 0


def test_serving_goes_on_from_the_memory_while_the_server_is_down(server, model):
    server.stop()
    catalog = Catalog([("model", HeldTranslator(model, TranslateOptions()))])
    warm_up_all(catalog)
    app = create_app(catalog, Access(True, None), 1, RequestLimits())
    client = TestClient(app, base_url="http://127.0.0.1")
    known, new = (
        client.post("/translate", json={"q": text, "source": "en", "target": "fr"})
        for text in ("A blue car.", NEW)
    )
    assert known.json()["translatedText"] == "Une voiture bleue."
    assert new.status_code == 502
    assert "does not answer" in new.json()["error"]


def test_update_asks_the_named_model_and_stops_once_if_it_is_down(
    server, cli, write, tmp_path, monkeypatch
):
    monkeypatch.setattr("chiasm.jobs.update.models.cache_folder", lambda: tmp_path / "cache")
    project = write("app/en.json", json.dumps({"a": "A blue car.", "b": NEW})).parent
    write("app/fr.json", json.dumps({"a": "Une voiture bleue."}))
    options = "--base", server.url, "--base-model", "large"
    assert cli("update", project, *options).status == 0
    assert {body["model"] for body in server.bodies} == {"large"}
    server.stop()
    outcome = cli("update", project, *options, "--target-lang", "de", "--target-lang", "it")
    outcome.assert_refused("does not answer")
    assert outcome.err.count(server.url) == 1


def test_a_released_model_with_a_server_opens_and_asks_where_it_is_told(server, cli):
    folder = Path(__file__).parents[1] / "model" / "formats" / "4-server"
    assert cli("info", folder, "--verify").status == 0
    chiasm.Translator(folder, base=server.url).translate(NEW)
    assert server.bodies[-1]["model"] == "tiny"
