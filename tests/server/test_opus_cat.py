"""OPUS-CAT's protocol. The clients here send and read as its plug-ins' source does."""

import re
from collections import deque
from urllib.parse import quote, quote_plus

import pytest
import regex

import chiasm

ENGLISH, GERMAN = "My sister turns the radio on.", "Meine Schwester macht das Radio an."
PAIR = {"srcLangCode": "en", "trgLangCode": "de"}
TAG = re.compile(r"(<[^>]+>)")


def spelt(text):
    return regex.sub(r"[^\p{L}\p{N},.]", "", text)


def restored(elements, reply):
    """Place a segment's tags by the reply's links, as both plug-ins' `TagRestorer` does."""
    waiting, tags = deque(reply["SegmentedSourceSentence"]), {}
    for element in elements:
        if element.startswith("<"):
            used = len(reply["SegmentedSourceSentence"]) - len(waiting)
            place = reply["SegmentedAlignmentSourceToTarget"][str(used)][0]
            tags[place] = tags.get(place, "") + element
            continue
        rest = spelt(element)
        while waiting and rest.startswith(piece := spelt(waiting.popleft())):
            if not (rest := rest[len(piece) :]):
                break
    pieces = [*reply["SegmentedTranslation"], ""]
    return "".join(tags.get(n, "") + piece.replace("▁", " ") for n, piece in enumerate(pieces))


def as_trados(client, action, method="GET", body=None, **parameters):
    query = "".join(f"&{name}={quote(value, safe='')}" for name, value in parameters.items())
    address = f"/MtRestService/{action}?tokenCode=0{query}"
    return client.request(method, address, json=body, headers={"Content-Type": "application/json"})


def trados(client, segment):
    """Return the translation with its tags, and as it is shown when tags are not restored."""

    def marker(tag):
        kind = (
            "PLACEHOLDER" if "/>" in tag[0] else "TAGPAIREND" if "</" in tag[0] else "TAGPAIRSTART"
        )
        return f" {kind} "

    text = TAG.sub(marker, segment)
    reply = as_trados(client, "TranslateJson", input=text, **PAIR, modelTag="").json()
    assert reply["AlignmentString"] is not None
    assert reply["translation"] == reply["Translation"]
    assert all(reply["SegmentedTranslation"])
    return restored(filter(None, TAG.split(segment)), reply), reply["Translation"]


def as_memoq(client, text, source="eng", target="ger-DE"):
    query = f"input={quote_plus(text)}&srcLangCode={source}&trgLangCode={target}&modelTag=%22%22"
    return client.get(f"/MtRestService/TranslateJson?tokenCode=0&{query}")


def memoq(client, segment):
    """memoQ itself then spaces the tags as in the source, so spaces beside them are dropped."""
    reply = as_memoq(client, TAG.sub("", segment)).json()
    assert restored([], reply) == reply["translation"]
    return re.sub(r" ?(<[^>]+>) ?", r"\1", restored(TAG.split(segment), reply))


def test_trados_gets_its_tags_back(client):
    for segment, expected in {
        ENGLISH: GERMAN,
        "My <b>sister</b> turns the <i>radio</i> on.": (
            "Meine <b>Schwester</b> macht das <i>Radio</i> an."
        ),
        "<b>My <i>sister</i></b> turns the radio on.": (
            "<b>Meine <i>Schwester</i></b> macht das Radio an."
        ),
        "<b>My</b> <i>sister</i> turns the radio on.": (
            "<b>Meine</b> <i>Schwester</i> macht das Radio an."
        ),
        f"{ENGLISH}<br/>": f"{GERMAN}<br/>",
    }.items():
        assert trados(client, segment) == (expected, GERMAN)
    assert trados(client, "<br/>") == ("<br/>", "")


def test_trados_tags_may_change_places_and_a_correction_answers_at_once(client, translator):
    taught = "<x3/> <g2>mag</g2> der <g1>Wombat</g1>."
    translator.learn("The <g1>wombat</g1> <g2>likes</g2> <x3/>.", taught)
    found = trados(client, "The <b>wombat</b> <i>likes</i> <img/>.")
    assert found == ("<img/> <i>mag</i> der <b>Wombat</b>.", "mag der Wombat.")


def test_trados_keeps_half_a_pair_and_text_that_looks_like_a_tag(client):
    assert sorted(TAG.findall(trados(client, "My sister</b> turns the <i>radio on.")[0])) == [
        "</b>",
        "<i>",
    ]
    text = "The  TAGPAIRSTART dog TAGPAIREND  sees <x1/>."
    reply = as_trados(client, "TranslateJson", input=text, **PAIR, modelTag="").json()
    assert TAG.findall(reply["Translation"]) == ["<x1/>"]


def test_trados_connects_and_pre_orders(start, translator, tiny_model):
    other = chiasm.Translator(tiny_model("de-AT", "en-GB"))
    client = start(translator, other, request_bytes=2000)
    assert as_trados(client, "ListSupportedLanguagePairs").json() == ["en-de", "de-en"]
    assert as_trados(client, "GetLanguagePairModelTags", **PAIR).json() == []
    assert "will be used" in as_trados(client, "CheckModelStatus", **PAIR, modelTag="x").json()
    missing = as_trados(client, "CheckModelStatus", srcLangCode="en", trgLangCode="fi", modelTag="")
    assert missing.is_success
    assert "No model translates en to fi" in missing.json()
    ordered = as_trados(client, "PreOrderBatch", "POST", [ENGLISH] * 2000, **PAIR, modelTag="")
    assert ordered.status_code == 200
    assert as_trados(client, "Customize", "POST", {}, **PAIR).status_code == 501


def test_memoq_gets_its_tags_back(client):
    for segment, expected in {
        "My <a/>sister<b/> turns the radio on.": "Meine<a/>Schwester<b/>macht das Radio an.",
        "<a/>My<b/> <c/><d/>sister turns the radio on.<e/>": (
            "<a/>Meine<b/><c/><d/>Schwester macht das Radio an.<e/>"
        ),
        f"{ENGLISH} My <a/>sister turns the radio on.": (
            f"{GERMAN} Meine<a/>Schwester macht das Radio an."
        ),
        "<a/>": "<a/>",
    }.items():
        assert memoq(client, segment) == expected
    moved = memoq(client, "My sister has <a/>seen <b/>the radio.")
    assert moved == "Meine Schwester hat<b/>das Radio<a/>gesehen."


def test_memoqs_text_is_only_text(client):
    assert client.get("/MtRestService/ListSupportedLanguagePairs?tokenCode=0").json() == ["en-de"]
    found = as_memoq(client, "The PLACEHOLDER sees {0} + Zoë & %s.").json()["translation"]
    assert all(word in found for word in ("PLACEHOLDER", "{0}", "+", "Zoë", "&", "%s"))
    refused = as_memoq(client, ENGLISH, target="fre")
    assert (refused.status_code, refused.json()[:8]) == (400, "No model")


@pytest.mark.parametrize("path", ["/MTRestService/TranslatePost", "/mtrestservice/translatepost"])
def test_wordfast_posts_a_query_in_any_case(client, path):
    query = f"tokenCode=0&input={quote(ENGLISH)}&srclangcode=EN-US&TrgLangCode=DE-DE&modelTag="
    assert client.post(f"{path}?{query}").json()["translation"] == GERMAN


def test_keys_hosts_and_limits_hold(start, translator):
    locked, path = start(translator, key="sesame"), "/MtRestService/TranslateJson"
    assert as_memoq(locked, ENGLISH).status_code == 401
    assert as_trados(locked, "PreOrderBatch", "POST", [ENGLISH], **PAIR).status_code == 401
    assert "key" in as_trados(locked, "CheckModelStatus", **PAIR).json()
    query = PAIR | {"input": ENGLISH, "tokenCode": "sesame"}
    assert locked.get(path, params=query).json()["translation"] == GERMAN
    client = start(translator, request_characters=len(ENGLISH))
    assert as_memoq(client, ENGLISH * 2).status_code == 413
    assert client.get(path, params=query, headers={"Host": "rebound.example"}).status_code == 403
    foreign = client.get(path, params=query, headers={"Origin": "https://other.example"})
    assert "access-control-allow-origin" not in foreign.headers
