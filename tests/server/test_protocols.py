"""The requests of real clients, sent to a running server."""

import http.client
import json

import pytest
from libretranslatepy import LibreTranslateAPI

import chiasm
from chiasm.api.words import pieces

ENGLISH, GERMAN = "My sister turns the radio on.", "Meine Schwester macht das Radio an."


def omegat(client, q, langpair="en|de", key="", mark="no", path="/translate"):
    """OmegaT leaves | unencoded, and spells a space as +."""
    connection = http.client.HTTPConnection(client.base_url.host, client.base_url.port)
    query = f"q={q.replace(' ', '+')}&markUnknown={mark}&langpair={langpair}&key={key}"
    connection.request("GET", f"{path}?{query}")
    reply = connection.getresponse()
    assert reply.status == 200
    body = json.loads(reply.read().decode("utf-8"))
    connection.close()
    return body


def libre(client, q, source="en", target="de", **more):
    body = {"q": q, "source": source, "target": target, "api_key": ""}
    return client.post("/translate", json=body | more)


def test_the_libretranslate_client(start, translator):
    api = LibreTranslateAPI(str(start(translator, key="sesame").base_url), "sesame")
    assert api.translate(ENGLISH, "en", "de") == api.translate(ENGLISH, "auto", "de") == GERMAN
    assert api.languages() == [
        {"code": "en", "name": "English", "targets": ["de"]},
        {"code": "de", "name": "German", "targets": []},
    ]


@pytest.mark.parametrize("path", ["/translate", "//translate"])
@pytest.mark.parametrize("langpair", ["en|de", "eng|deu", "en_US|ger", "EN|de-AT"])
def test_omegat(client, path, langpair):
    body = omegat(client, ENGLISH, langpair, path=path)
    assert (body["responseStatus"], body["responseData"]) == (200, {"translatedText": GERMAN})


def test_omegat_gets_its_tags_back(client):
    text = omegat(client, "My sister turns the <b0>radio</b0> on.<x1/>")["responseData"]
    assert "<b0>Radio</b0>" in text["translatedText"]
    assert text["translatedText"].count("<x1/>") == 1


def test_omegat_reads_errors_only_from_a_success(start, translator):
    client = start(translator, key="sesame")
    body = omegat(client, ENGLISH, "en|fr", key="sesame")
    assert body["responseStatus"] == 400
    assert "en|de" in body["responseDetails"]
    assert omegat(client, ENGLISH, key="wrong")["responseStatus"] == 401


def test_weblate_as_an_apy_client(client):
    pairs = client.get("/listPairs").json()["responseData"]
    assert pairs == [{"sourceLanguage": "en", "targetLanguage": "de"}]
    query = {"langpair": "en|de", "q": "[X0X]My sister calls [X18X].", "markUnknown": "no"}
    text = client.get("/translate", params=query).json()["responseData"]["translatedText"]
    assert (text.count("[X0X]"), text.count("[X18X]"), "Schwester" in text) == (1, 1, True)


def test_apy_errors(client):
    reply = client.get("/translate", params={"langpair": "en", "q": "a", "markUnknown": "no"})
    assert reply.status_code == reply.json()["responseStatus"] == reply.json()["code"] == 400
    assert "langpair" in reply.json()["explanation"]


def test_apy_takes_a_post_and_marks_unknown_words_by_default(client):
    form = {"langpair": "en|de", "q": "My sister calls Zork 42 %s."}
    text = client.post("/translate", data=form).json()["responseData"]["translatedText"]
    assert (text.count("*"), "*Zork" in text) == (1, True)
    assert "*" not in omegat(client, "My sister calls Zork.")["responseData"]["translatedText"]


def test_weblate_as_a_libretranslate_client(client):
    assert libre(client, [ENGLISH, "", ENGLISH]).json() == {"translatedText": [GERMAN, "", GERMAN]}
    assert libre(client, []).json() == {"translatedText": []}
    assert libre(client, ENGLISH, "en-GB").json() == {"translatedText": GERMAN}
    form = {"q": ENGLISH, "source": "en", "target": "de"}
    assert client.post("/translate", data=form).json() == {"translatedText": GERMAN}
    multipart = {name: (None, value) for name, value in form.items()}
    assert client.post("/translate", files=multipart).json() == {"translatedText": GERMAN}


def test_weblate_can_save_its_settings_without_an_english_german_model(start, tiny_model):
    client = start(chiasm.Translator(tiny_model("de", "en")))
    assert libre(client, ["test"]).json() == {"translatedText": ["test"]}
    assert libre(client, "test").json() == {"translatedText": "test"}
    assert libre(client, [ENGLISH]).status_code == 400


def test_paragraphs_and_html(client):
    text = libre(client, f" {ENGLISH} {ENGLISH}\n\n{ENGLISH}\n").json()["translatedText"]
    assert text == f" {GERMAN} {GERMAN}\n\n{GERMAN}\n"
    page = '<p class="radio">{}</p><script>radio</script>'
    reply = libre(client, [page.format(ENGLISH)], format="html")
    assert reply.json() == {"translatedText": [page.format(GERMAN)]}


def test_an_exact_match_of_several_sentences_comes_back_whole(client):
    pair = {"source": f"{ENGLISH} We stay at home.", "target": "Radio an, wir bleiben!"}
    client.post("/corrections", json=pair)
    assert libre(client, pair["source"]).json() == {"translatedText": pair["target"]}


def test_several_models_and_regions(start, translator, tiny_model):
    regions = {
        region: chiasm.Translator(tiny_model("deu", f"en_{region}")) for region in ("us", "GB")
    }
    regions["us"].learn("Farbe", "color")
    regions["GB"].learn("Farbe", "colour")
    client = start(translator, *regions.values())
    for target, word in (("en-GB", "colour"), ("en_US", "color"), ("en", "color")):
        assert libre(client, "Farbe", "de", target).json() == {"translatedText": word}
    assert libre(client, ENGLISH).json() == {"translatedText": GERMAN}
    assert {row["code"] for row in client.get("/languages").json()} == {
        "en",
        "de",
        "en-US",
        "en-GB",
    }
    pairs = client.get("/listPairs").json()["responseData"]
    assert {"sourceLanguage": "de", "targetLanguage": "en_GB"} in pairs
    assert client.get("/corrections").status_code == 400


def test_a_lone_model_without_codes_answers_for_any_pair(start, tiny_model):
    translator = chiasm.Translator(tiny_model(None, None))
    text = libre(start(translator), GERMAN, "de", "en").json()["translatedText"]
    assert text == translator.translate(GERMAN).text


@pytest.mark.parametrize(
    ("body", "mention"),
    [
        (b"{", "JSON"),
        (b"\xff\xfe\xfd", "JSON"),
        (b"[]", "object"),
        (b'{"source": "en", "target": "de"}', "q is missing"),
        (b'{"q": [1], "source": "en", "target": "de"}', "only strings"),
        (b'{"q": "a", "source": 1, "target": "de"}', "must be a string"),
        (b'{"q": "a", "source": "en", "target": "de", "format": "pdf"}', "html"),
        (rb'{"q": "\ud800", "source": "en", "target": "de"}', "surrogate"),
        (rb'{"q": "a", "source": "\ud800", "target": "de"}', "en|de"),
    ],
)
def test_bad_requests(client, body, mention):
    reply = client.post("/translate", content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code == 400
    assert mention in reply.json()["error"]


def test_corrections_are_learned_listed_and_undone(client, folder):
    pair = {"source": ENGLISH, "target": "Meine Schwester schaltet das Radio ein."}
    made = client.post("/corrections", json=pair)
    assert made.status_code == 201
    assert libre(client, ENGLISH).json() == {"translatedText": pair["target"]}
    assert chiasm.Translator(folder).translate(ENGLISH).text == pair["target"]
    assert client.get("/corrections", params={"langpair": "en|de"}).json() == [made.json()]
    assert [client.delete(f"/corrections/{made.json()['id']}").status_code for _ in "12"] == [
        204,
        404,
    ]
    assert libre(client, ENGLISH).json() == {"translatedText": GERMAN}
    for bad in ({"source": ENGLISH}, {"source": ENGLISH, "target": " "}):
        assert client.post("/corrections", json=bad).status_code == 400


def test_health_and_the_schema(client):
    assert client.get("/health").json() == {"status": "ok", "queue": 0}
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths["/translate"]) == {"get", "post"}
    assert {"/languages", "/listPairs", "/corrections", "/health"} < set(paths)


def test_words_are_not_found_inside_tags():
    found = list(pieces('<a href="an">An</a> Bord.', ["an", "Bord", "."]))
    assert found == [('<a href="an">', None), ("An", 0), ("</a> ", None), ("Bord", 1), (".", 2)]


def test_an_icu_message_keeps_its_syntax(client):
    source = "{n, select, a {The dog sleeps. '{' The dog sleeps.} other {select}}"
    reply = client.post("/translate", data={"q": source, "source": "en", "target": "de"})
    text = reply.json()["translatedText"]
    assert text.startswith("{n, select, a {Der Hund schläft.")
    assert text.endswith("} other {select}}")
    assert text.count("'{'") == 1
    marked = client.get("/translate", params={"q": source, "langpair": "en|de"})
    assert marked.json()["responseData"]["translatedText"] == text


def test_traditional_and_simplified_chinese(start, tiny_model):
    models = {code: chiasm.Translator(tiny_model("de", code)) for code in ("zh-CN", "zh-TW")}
    models["zh-CN"].learn("Tür", "门")
    models["zh-TW"].learn("Tür", "門")
    client = start(*models.values())
    for target, word in ("zh_Hant", "門"), ("zh-Hans", "门"), ("zh", "门"):
        assert libre(client, "Tür", "de", target).json() == {"translatedText": word}
    assert {"zh-Hans", "zh-Hant"} < {row["code"] for row in client.get("/languages").json()}


def test_alternatives(client, translator):
    best, *others = map(str, translator.nbest(ENGLISH, 3))
    assert len(others) == 2
    reply = libre(client, ENGLISH, alternatives=2).json()
    assert reply == {"translatedText": best, "alternatives": others}
    form = {"q": ENGLISH, "source": "en", "target": "de", "alternatives": "2"}
    assert client.post("/translate", data=form).json() == reply
    batch = libre(client, [f"{ENGLISH}\n{ENGLISH}", ""], alternatives=1).json()
    assert batch["alternatives"] == [[f"{others[0]}\n{others[0]}"], []]
    assert libre(client, ENGLISH, alternatives=2, format="html").json()["alternatives"] == []
    for none in (0, -1, None):
        assert libre(client, ENGLISH, alternatives=none).json() == {"translatedText": best}
    for bad in ("two", [1], 11):
        assert "alternatives" in libre(client, ENGLISH, alternatives=bad).json()["error"]


def test_the_source_language_is_detected(start, translator, tiny_model):
    client = start(translator, chiasm.Translator(tiny_model("nl", "de")))  # it knows German words
    english = {"confidence": 100, "language": "en"}
    reply = libre(client, ENGLISH, "auto").json()
    assert reply == {"translatedText": GERMAN, "detectedLanguage": english}
    assert libre(client, [ENGLISH, ""], "auto").json()["detectedLanguage"] == [english] * 2
    assert libre(client, GERMAN, "auto").json()["detectedLanguage"]["language"] == "nl"
    assert libre(client, "Zork", "auto").json()["detectedLanguage"]["confidence"] == 0


def test_a_suggestion_is_a_correction(start, translator):
    form = {"q": ENGLISH, "s": "Schwesterherz hört Radio.", "source": "en", "target": "de"}
    assert start(translator, loopback=False).post("/suggest", data=form).status_code == 403
    client = start(translator, key="sesame")
    assert client.post("/suggest", data=form).status_code == 401
    form["api_key"] = "sesame"
    foreign = {"Origin": "https://other.example"}
    assert client.post("/suggest", data=form, headers=foreign).status_code == 403
    assert client.post("/suggest", json=form | {"s": None}).status_code == 400
    assert translator.learned() == []
    assert client.post("/suggest", data=form).json() == {"success": True}
    assert libre(client, ENGLISH, api_key="sesame").json() == {"translatedText": form["s"]}
