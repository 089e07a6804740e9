"""Requests as careless or broken clients send them."""

import json
import socket
import time

import pytest

from chiasm.server.languages import code_distance
from chiasm.text.language_codes import parse_code

FORM = "application/x-www-form-urlencoded"


def connect(client):
    return socket.create_connection((client.base_url.host, client.base_url.port), timeout=60)


def raw_get(client, query):
    with connect(client) as connection:
        head = f"GET /translate?{query} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
        connection.sendall(head.encode())
        return json.loads(connection.makefile("rb").read().partition(b"\r\n\r\n")[2])


def post_form(client, body, media=FORM):
    return client.post("/translate", content=body, headers={"Content-Type": media})


@pytest.mark.parametrize("spelled", ["café+日本😀", "caf%C3%A9+日%E6%9C%AC😀"])
def test_utf8_need_not_be_escaped(client, spelled):
    request = {"q": "café 日本😀", "source": "en", "target": "de"}
    expected = client.post("/translate", json=request).json()
    assert "café" in expected["translatedText"].lower()
    assert post_form(client, f"q={spelled}&source=en&target=de").json() == expected
    apy = f"q={spelled}&langpair=en|de&markUnknown=no"
    assert post_form(client, apy).json()["responseData"] == expected
    assert raw_get(client, apy)["responseData"] == expected


def test_only_the_address_of_each_request_on_a_connection_is_escaped(client):
    body = "q=café&source=en&target=de".encode()
    post = f"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Type: {FORM}\r\n"
    get = "GET /translate?langpair=en|de&q=café HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    requests = [[f"{post}Content-Length: {len(body)}\r\n\r\n".encode(), body], [get[:36], get[36:]]]
    with connect(client) as connection:
        for parts in requests * 2:
            for part in parts:
                connection.sendall(part)
                time.sleep(0.05)
            reply = b""
            while not reply.endswith(b"}") and (more := connection.recv(4096)):
                reply += more
            assert "café" in reply.decode()


@pytest.mark.parametrize("spelled", [b"caf\xe9", b"caf%E9"])
def test_another_charset_must_be_declared(client, spelled):
    body = b"source=en&target=de&q=" + spelled
    for media in FORM, f"{FORM}; charset=none":
        refused = post_form(client, body, media)
        assert (refused.status_code, "UTF-8" in refused.json()["error"]) == (400, True)
    assert "café" in post_form(client, body, f"{FORM}; charset=ISO-8859-1").text


@pytest.mark.parametrize("key", ["a+b/c==", "a%41+b", "a%ff", "a&b=c"])
def test_a_key_need_not_be_escaped(start, translator, key):
    client, query = start(translator, key=key), "q=dog&markUnknown=no&langpair=en|de"
    assert raw_get(client, f"{query}&key={key}")["responseStatus"] == 200
    assert raw_get(client, f"{query}&key={key}x")["responseStatus"] == 401
    assert post_form(client, f"q=dog&source=en&target=de&api_key={key}").status_code == 200
    escaped = {"q": "dog", "langpair": "en|de", "key": key}
    assert client.get("/translate", params=escaped).status_code == 200


@pytest.mark.parametrize("page", ["<p>A &#@;</p>", "A &#@", '<img alt="A &#@;">', "A &#x@;"])
def test_a_huge_character_reference(client, page):
    request = {"q": page.replace("@", "9" * 5000), "source": "en", "target": "de"}
    reply = client.post("/translate", json=request | {"format": "html"})
    assert (reply.status_code, "character reference" in reply.json()["error"]) == (400, True)
    assert client.post("/translate", json=request).status_code == 200


@pytest.mark.parametrize(
    "sent",
    [
        b"",
        b"POST /translate HTTP/1.1\r\nHost: local",
        b"POST /translate_file HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nq=",
        b"POST /translate HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nq",
    ],
)
def test_a_stalled_request_is_closed(start, translator, sent):
    with connect(start(translator, stall_seconds=0.2)) as connection:
        connection.sendall(sent)
        assert connection.recv(1) == b""


def test_a_slow_translation_is_no_stall(start, translator, monkeypatch):
    translate = translator.translate_batch
    monkeypatch.setattr(translator, "translate_batch", lambda *a: time.sleep(2) or translate(*a))
    client = start(translator, stall_seconds=1.5)
    assert raw_get(client, "q=dog&langpair=en|de")["responseStatus"] == 200


@pytest.mark.parametrize(
    ("asked", "served", "nearest"),
    [
        ("zh_Hant", "zh-CN zh-TW", "zh-TW"),
        ("zh_Hant", "zh zh-TW", "zh-TW"),
        ("zh-Hans", "zh-TW zh-CN", "zh-CN"),
        ("zh", "zh-TW zh-CN", "zh-CN"),
        ("zh_HK", "zh-CN zh-TW", "zh-TW"),
        ("zh_TW", "zh-Hans zh-Hant", "zh-Hant"),
        ("zh-Hant-HK", "zh-TW zh-HK", "zh-HK"),
        ("sr@latin", "sr sr-Latn-RS", "sr-Latn-RS"),
        ("sr_RS", "sr-Latn sr-Cyrl", "sr-Cyrl"),
        ("pt_AO", "pt-BR pt", "pt"),
    ],
)
def test_the_script_counts_before_the_region(asked, served, nearest):
    def distance(code):
        return code_distance(parse_code(code), parse_code(asked))

    assert min(served.split(), key=distance) == nearest
