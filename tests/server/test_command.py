import os
import signal
import subprocess
import sys

import httpx
import pytest

from chiasm.server.listening import bind


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_serving_from_start_to_stop(folder, write):
    glossary = write("terms.tsv", "radio\tRundfunkgerät\n")
    options = ["--port", "0", "--glossary", glossary, "--protect", "sister", "--threads", "1"]
    with subprocess.Popen(
        [sys.executable, "-m", "chiasm", "serve", folder, *options],
        env=os.environ | {"CHIASM_API_KEY": "sesame"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as server:
        try:
            address = next(line for line in server.stdout if line.startswith("Listening")).split()[
                2
            ]
            query = {"langpair": "en|de", "q": "My sister turns the radio on.", "markUnknown": "no"}
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                refused = client.get("/translate", params=query)
                served = client.get("/translate", params=query | {"key": "sesame"})
                # The correction drops a tag, which draws a warning that quotes the text.
                client.headers["Authorization"] = "Bearer sesame"
                client.post("/corrections", json={"source": "A <g1>secret</g1>.", "target": "Psst"})
                page = {"q": "A <b>secret</b>.", "source": "en", "target": "de", "format": "html"}
                assert client.post("/translate", json=page).json()["translatedText"] == page["q"]
        finally:
            server.send_signal(signal.SIGINT)
        log = server.stdout.read()
    assert address.startswith("http://127.0.0.1:")
    assert refused.status_code == 401
    assert {"sister", "Rundfunkgerät"} < set(
        served.json()["responseData"]["translatedText"].split()
    )
    assert (server.returncode, log) == (0, "")


def test_a_port_in_use(cli, english_german):
    with bind("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        cli("serve", english_german, "--port", port).assert_refused(port, "in use", "--port")


def test_two_models_for_one_pair(cli, english_german, folder):
    cli("serve", english_german, folder).assert_refused(english_german, folder, "en to de")


def test_a_model_without_codes_among_others(cli, tiny_model, english_german):
    nameless = tiny_model(None, None)
    cli("serve", english_german, nameless).assert_refused(nameless, "--source-lang")


@pytest.mark.parametrize("key", ["", "two words", "clé"])
def test_a_key_that_cannot_be_sent(cli, english_german, key):
    cli("serve", english_german, "--api-key", key).assert_refused("API key")


def test_without_the_extra(cli, english_german, monkeypatch):
    monkeypatch.setitem(sys.modules, "fastapi", None)
    cli("serve", english_german).assert_refused('pip install ".[serve]"')
