"""A served folder that is retrained, overwritten or deleted. The server is a process of its own."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import ExitStack

import httpx
import pytest

import chiasm

DOG, HUND, KOETER = "The dog sleeps.", "Der Hund schläft.", "Der Köter pennt."
PAIR = {"source": "Good night.", "target": "Gute Nacht."}


def train(folder, target="de"):
    pairs = [(DOG, KOETER), ("The cat eats.", "Die Mieze frisst.")]
    chiasm.train(pairs, folder, source_lang="en", target_lang=target, tune=False)
    return folder


def draft(client, target="de"):
    reply = client.post("/translate", json={"q": DOG, "source": "en", "target": target})
    return reply.json().get("translatedText")


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(*folders):
            command = [sys.executable, "-m", "chiasm", "serve", *folders, "--port", "0"]
            environment = {k: v for k, v in os.environ.items() if k != "CHIASM_API_KEY"}
            server = stack.enter_context(
                subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment)
            )
            stack.callback(server.terminate)
            address = next(line for line in server.stderr if line.startswith("Listen")).split()[2]
            # A pipe of Windows fills up after a few warnings, and the server would wait.
            threading.Thread(target=server.stderr.buffer.read, daemon=True).start()
            return stack.enter_context(httpx.Client(base_url=address, trust_env=False, timeout=120))

        yield start


def test_a_retrained_model_answers_the_next_request(serve, folder):
    client = serve(folder)
    assert draft(client) == HUND
    client.post("/corrections", json=PAIR)
    train(folder)
    assert draft(client) == KOETER
    assert [row["target"] for row in client.get("/corrections").json()] == [PAIR["target"]]
    train(folder, "nl")
    assert [row["code"] for row in client.get("/languages").json()] == ["en", "nl"]
    assert (draft(client), draft(client, "nl")) == (None, KOETER)


def test_each_step_of_a_copy_over_the_folder(serve, folder, english_german, tmp_path):
    client = serve(folder)
    for path in folder.glob("*.npy"):
        path.write_bytes(b"")  # as cp does first
    assert draft(client) == HUND
    shutil.copytree(english_german, folder, dirs_exist_ok=True)
    assert draft(client) == HUND
    other = train(tmp_path / "other")
    for path in [other / "model.json", *other.glob("*.npy")]:
        (folder / path.name).write_bytes(path.read_bytes()[:20])
        assert draft(client) == HUND
        shutil.copyfile(path, folder / path.name)
    assert draft(client) == KOETER
    assert client.post("/corrections", json=PAIR).status_code == 201


def test_a_deleted_folder_is_not_taught_and_not_made_again(serve, folder):
    client = serve(folder)
    client.post("/corrections", json=PAIR)
    shutil.rmtree(folder)
    suggestion = {"q": DOG, "s": KOETER, "source": "en", "target": "de"}
    for reply in client.post("/corrections", json=PAIR), client.post("/suggest", json=suggestion):
        assert (reply.status_code, "deleted or moved" in reply.json()["error"]) == (400, True)
    assert client.delete("/corrections/1").is_client_error
    assert draft(client) == HUND
    assert not folder.exists()
    train(folder)
    assert draft(client) == KOETER
    assert client.post("/corrections", json=PAIR).status_code == 201


def test_a_new_model_whose_languages_clash_is_not_served(serve, folder, tmp_path):
    client = serve(folder, train(tmp_path / "en-nl", "nl"))
    train(folder, "nl")
    assert draft(client) == HUND
    refused = client.post("/corrections?langpair=en|de", json=PAIR)
    assert "both translate en to nl" in refused.json()["error"]
    assert chiasm.Translator(folder).learned() == []
