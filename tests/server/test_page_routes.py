"""What the page asks of the server."""

PAIR = {"source": "My sister turns the old radio on today.", "target": "Heute macht sie es an."}


def test_the_memory_is_private(start, translator):
    def match(client):
        text = PAIR["source"].replace("sister", "brother")
        return client.post("/page/alternatives", json={"text": text}).json()[0]["match"]

    local, public = start(translator), start(translator, loopback=False)
    locked = start(translator, key="sesame")
    for path, body in (("/corrections", PAIR), ("/page/concordance", {"text": "dog"})):
        statuses = [client.post(path, json=body).status_code for client in (local, public, locked)]
        assert statuses in ([200, 403, 401], [201, 403, 401])
    assert match(local)["target"] == PAIR["target"]
    assert match(public) is None


def test_a_completion_opens_with_the_prefix_and_needs_the_key(start, translator):
    body = {"text": "My sister turns the radio on.", "prefix": "meine  Schw"}
    reply = start(translator).post("/page/completion", json=body)
    assert reply.json() == {"text": "meine  Schwester macht das Radio an."}
    assert start(translator, key="sesame").post("/page/completion", json=body).status_code == 401
