"""What the page asks of the server."""

import pytest

PAIR = {"source": "My sister turns the old radio on today.", "target": "Heute macht sie es an."}


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("", 0),
        (" \n", 0),
        ("The dog sleeps.  The dog sleeps.\r\n\r\n\tThe dog sleeps. ", 3),
        ('<p title="Der Hund schläft.">The dog sleeps. The cat eats.</p>', 2),
    ],
)
def test_gaps_and_drafts_make_up_the_translation(client, text, count):
    reply = client.post("/page/drafts", json={"text": text}).json()
    texts = [draft["text"] for draft in reply["drafts"]]
    assert len(texts) == count
    joined = "".join(gap + own for gap, own in zip(reply["gaps"], [*texts, ""], strict=True))
    assert joined == reply["text"]
    assert all(gap.count("<") == gap.count(">") for gap in reply["gaps"])


def test_the_memory_is_private(start, translator):
    def match(client):
        text = PAIR["source"].replace("sister", "brother")
        return client.post("/page/drafts", json={"text": text}).json()["drafts"][0]["match"]

    local, public = start(translator), start(translator, loopback=False)
    locked = start(translator, key="sesame")
    for path, body in (("/page/teach", PAIR), ("/page/concordance", {"text": "dog"})):
        statuses = [client.post(path, json=body).status_code for client in (local, public, locked)]
        assert statuses == [200, 403, 401]
    assert match(local)["target"] == PAIR["target"]
    assert match(public) is None


def test_a_completion_opens_with_the_prefix_and_needs_the_key(start, translator):
    body = {"text": "My sister turns the radio on.", "prefix": "meine  Schw"}
    reply = start(translator).post("/page/completion", json=body)
    assert reply.json() == {"text": "meine  Schwester macht das Radio an."}
    assert start(translator, key="sesame").post("/page/completion", json=body).status_code == 401
