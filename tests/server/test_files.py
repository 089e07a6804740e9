"""`/translate_file`, and its downloads."""

import gzip
from pathlib import Path

import pytest

import chiasm
from chiasm.formats.table import FORMATS
from toys.office_files import slides_file, unzipped, word_file, workbook_file

DOG, HUND = "The dog sleeps.", "Der Hund schläft."
TEXTS = {
    "lines": "@\n",
    "text": "@\n\n@\n",
    "markdown": "# @\n",
    "html": "<p>@</p>",
    "po": 'msgid "@"\nmsgstr ""\n',
    "json": '{"a": "@"}',
    "yaml": "a: @\n",
    "properties": "a=@\n",
    "android": '<resources><string name="a">@</string></resources>',
    "resx": '<root><data name="a"><value>@</value></data></root>',
    "strings": '"a" = "@";\n',
    "xcstrings": '{"sourceLanguage": "en", "strings": {"@": {}}}',
    "qt": "<TS><context><name>A</name><message><source>@</source>"
    '<translation type="unfinished"/></message></context></TS>',
    "xliff": '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
    '<file source-language="en"><body><trans-unit id="1"><source>@</source></trans-unit>'
    "</body></file></xliff>",
    "csv": "en,de\n@,\n",
    "tsv": "en\tde\n@\t\n",
    "srt": "1\n00:00:01,000 --> 00:00:02,000\n@\n",
    "vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n@\n",
}
OFFICE = {"docx": word_file, "pptx": slides_file, "xlsx": workbook_file}


def upload(client, name="a.txt", content=DOG, **more):
    form = {"source": "en", "target": "de"} | more
    return client.post("/translate_file", data=form, files={"file": (name, content)})


def download(client, reply):
    assert reply.status_code == 200, reply.text
    return client.get(reply.json()["translatedFileUrl"])


def sample(name):
    return OFFICE[name]() if name in OFFICE else TEXTS[name].replace("@", DOG).encode()


def test_every_format_comes_back_as_from_the_library(client, translator, tmp_path):
    for format in (format for format in FORMATS if format.is_translated):
        for suffix in format.suffixes or [".txt"]:
            path, output = tmp_path / f"in{suffix}", tmp_path / f"{format.name}{suffix}"
            path.write_bytes(sample(format.name))
            translator.translate_file(path, output, format=format.name)
            named = {"format": "text"} if format.name == "text" else {}
            got = download(client, upload(client, path.name, path.read_bytes(), **named)).content
            assert got == output.read_bytes(), suffix
            assert b"Hund" in (b"".join(unzipped(got).values()) if format.name in OFFICE else got)


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("Tür 1.HTML", "T%C3%BCr%201.de.HTML"),
        ("../b/a.txt", "a.de.txt"),
        ("a" * 300 + ".md", ".md"),
    ],
)
def test_a_download_is_an_attachment_named_after_the_file(client, name, saved):
    reply = download(client, upload(client, name))
    assert reply.text.strip() == HUND
    assert reply.headers["Content-Type"] == "application/octet-stream"
    assert reply.headers["Content-Disposition"].startswith("attachment; filename*=UTF-8''")
    assert reply.headers["Content-Disposition"].endswith(saved)


def test_the_key_guards_uploads_and_downloads(start, translator):
    client = start(translator, key="se+same")
    assert upload(client).status_code == upload(client, api_key="no").status_code == 401
    url = upload(client, api_key="se+same").json()["translatedFileUrl"]
    assert client.get(url).status_code == client.get(f"{url}?api_key=no").status_code == 401
    assert client.get(f"{url}?api_key=se+same").text.strip() == HUND
    client.headers["Authorization"] = "Bearer se+same"
    assert client.get(url).text == download(client, upload(client)).text
    assert client.get("/download_file/0.txt").status_code == 404


@pytest.mark.parametrize(
    ("name", "content", "more", "mention"),
    [
        ("a.pdf", "%PDF", {}, "a.pdf is a PDF"),
        ("a.exe", "MZ", {}, ".docx"),
        ("mine.json", "{", {}, "mine.json"),
        ("mine.docx", "PK", {}, "mine.docx"),
        ("a.txt", gzip.compress(b"a", mtime=0), {}, "compressed"),
        ("a.txt.gz", "a", {}, "compressed"),
        ("a.txt", b"caf\xe9", {}, "a.txt, line 1"),
        ("a.txt", DOG, {"encoding": "none"}, "none"),
        ("a.txt", DOG, {"format": "pdf"}, "no format"),
        ("a.txt", DOG, {"target": "fr"}, "en|de"),
        ("a.html", f"<p>A &#{'1' * 5000};</p>", {}, "digits"),
        ("a.vtt", TEXTS["vtt"].replace("@", f"A &#{'1' * 5000};"), {}, "digits"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_files(client, name, content, more, mention):
    reply = upload(client, name, content, **more)
    assert reply.status_code == 400
    assert mention in reply.json()["error"]
    assert "chiasm-" not in reply.json()["error"]


def test_a_request_without_a_file(client):
    form = {"source": "en", "target": "de", "file": "a.txt"}
    for reply in (
        client.post("/translate_file", data=form),
        client.post("/translate_file", json=form),
    ):
        assert (reply.status_code, "file is missing" in reply.json()["error"]) == (400, True)


def test_a_named_encoding(client):
    reply = upload(client, content="The café".encode("cp1252"), encoding="cp1252")
    assert "café" in download(client, reply).text


def test_a_file_has_its_own_size_limit_and_leaves_nothing(start, translator, tmp_path, monkeypatch):
    (scratch := Path(tmp_path, "scratch")).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    client = start(translator, upload_bytes=2_000_000)
    page = f"<!--{'a' * 1_500_000}--><p>{DOG}</p>"
    assert download(client, upload(client, "a.html", page)).text == page.replace(DOG, HUND)
    refused = upload(client, "a.html", page * 2)
    assert (refused.status_code, "2,000,000" in refused.json()["error"]) == (413, True)
    assert list(scratch.iterdir()) == []


def test_downloads_make_room_and_expire(start, translator):
    client = start(translator, download_bytes=50)
    replies = [upload(client) for _ in range(3)]
    assert [download(client, reply).status_code for reply in replies] == [404, 200, 200]
    client = start(translator, download_seconds=0)
    assert download(client, upload(client)).status_code == 404


def test_a_files_language_is_detected(start, translator, tiny_model):
    client = start(chiasm.Translator(tiny_model("nl", "de")), translator)
    for name, format in ("a.txt", "lines"), ("a.json", "json"), ("a.docx", "docx"):
        detected, named = (upload(client, name, sample(format), source=s) for s in ("auto", "en"))
        got, expected = (download(client, reply).content for reply in (detected, named))
        assert unzipped(got) == unzipped(expected) if format == "docx" else got == expected
