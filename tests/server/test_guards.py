"""Keys, origins, limits and the log."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from chiasm.translation.decoding.source import LONGEST_SENTENCE

REQUEST = {"q": "My sister turns the radio on.", "source": "en", "target": "de"}
PAIR = {"source": "Good night.", "target": "Gute Nacht."}
TEXT = {"text": "My sister turns the old radio on."}
PRIVATE = [
    ("POST", "/corrections", PAIR),
    ("GET", "/corrections", None),
    ("DELETE", "/corrections/1", None),
]
PAGE = [("GET", "/page/files", None), ("POST", "/page/alternatives", TEXT)]


def statuses(client, routes, headers=None):
    return [
        client.request(m, path, json=body, headers=headers).status_code for m, path, body in routes
    ]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Host": "localhost.example"},
    ],
)
def test_other_origins_and_names_are_refused(client, translator, headers):
    assert set(statuses(client, PRIVATE + PAGE, headers)) == {403}
    assert translator.learned() == []


@pytest.mark.parametrize("host", ["localhost:80", "127.0.0.1", "[::1]:2737"])
def test_the_own_origin_is_served(client, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert statuses(client, PRIVATE, headers) == [201, 200, 204]


@pytest.mark.parametrize("loopback", [True, False])
def test_a_key_guards_all_text(start, translator, loopback):
    client = start(translator, key="sesame", loopback=loopback)
    routes = [
        *PRIVATE,
        *PAGE,
        ("POST", "/translate", REQUEST),
        ("GET", "/translate?langpair=en|de&q=a", None),
    ]
    for headers in ({}, {"Authorization": "Bearer sesam"}, {"Authorization": b"Bearer \xe9"}):
        assert set(statuses(client, routes, headers)) == {401}
    right = {"Authorization": "Bearer sesame", "Host": "drafts.example"}
    assert statuses(client, routes, right) == [201, 200, 204, 200, 200, 200, 200]
    assert set(statuses(client, PRIVATE, right | {"Origin": "https://other.example"})) == {403}
    for path in ("/", "/health", "/languages", "/listPairs"):
        assert client.get(path).status_code == 200


def test_a_public_server_without_a_key_only_translates(start, translator):
    def examples(client):
        drafts = client.post("/page/alternatives", json=TEXT).json()
        return [rule["example"] for draft in drafts for rule in draft["rules"]]

    public = start(translator, loopback=False)
    assert public.post("/translate", json=REQUEST).status_code == 200
    assert set(statuses(public, PRIVATE)) == {403}
    assert any(examples(start(translator)))
    assert not any(examples(public))


def test_size_limits(client):
    for q in ("a" * 50_001, ["a"] * 1001, "a" * 1_000_001):
        reply = client.post("/translate", json=REQUEST | {"q": q})
        assert reply.status_code == 413
        assert "limit" in reply.json()["error"]
    assert client.post("/translate", content=iter([b"a" * 600_000] * 2)).status_code == 413
    assert (
        client.get("/translate", params={"langpair": "en|de", "q": "a" * 50_001}).status_code == 413
    )


def test_every_route_limits_a_sentence(client):
    text = "a " * LONGEST_SENTENCE + "dog"
    for path, body in (
        ("/translate", {"q": text, "source": "en", "target": "de"}),
        ("/translate", {"q": text, "source": "en", "target": "de", "format": "html"}),
        ("/translate", {"q": text, "langpair": "en|de"}),
        ("/corrections", {"source": text, "target": "ein Hund"}),
        ("/page/alternatives", {"text": text}),
    ):
        reply = client.post(path, json=body)
        assert reply.status_code == 400
        assert "5,001 words, and the limit is 5,000" in reply.text
    assert "more than 5,000 words" in client.post("/page/files", content=text).text


@pytest.mark.parametrize(
    "limit", [{"queue_requests": 3}, {"queue_characters": 3 * len(REQUEST["q"])}]
)
def test_a_full_queue_refuses_without_waiting(start, translator, monkeypatch, limit):
    release, translate = threading.Event(), translator.translate_batch
    monkeypatch.setattr(
        translator, "translate_batch", lambda *a: release.wait(60) and translate(*a)
    )
    client = start(translator, **limit)
    with ThreadPoolExecutor(3) as pool:
        held = [pool.submit(client.post, "/translate", json=REQUEST) for _ in range(3)]
        while client.get("/health").json()["queue"] < 3 and not any(job.done() for job in held):
            time.sleep(0.01)
        refused = client.post("/translate", json=REQUEST)
        release.set()
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert [job.result().status_code for job in held] == [200] * 3
    assert client.post("/translate", json=REQUEST).status_code == 200


def test_a_failure_is_logged_without_the_text(client, translator, monkeypatch, caplog, capfd):
    monkeypatch.setattr(translator, "translate_batch", lambda lines, _: {}[lines[0]])
    assert client.post("/translate", json=REQUEST).status_code == 500
    assert "KeyError" in caplog.text
    assert "sister" not in caplog.text + "".join(capfd.readouterr())


def test_only_the_page_files_are_served(client):
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]
    assert client.get("/static/page.js").headers["Content-Type"].startswith("text/javascript")
    assert client.get("/static/app.py").status_code == 404
