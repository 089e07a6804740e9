"""The editor's routes: opening a file, changing its rows, and downloading what they show."""

import io
import json
import os
import sqlite3
from pathlib import Path

import docx
import polib
import pytest

import chiasm
from chiasm.jobs.edit.store import DATABASE

DOG, HUND, CAT = "The dog is big.", "Der Hund ist groß.", "The cat is small."


class Tab:
    """Follows a file as the page does."""

    def __init__(self, client, answer):
        self.client, self.rows = client, {}
        self.take(answer)

    @classmethod
    def opening(cls, client, name, content):
        content = content.encode() if isinstance(content, str) else content
        tab = cls(client, client.post("/page/files", params={"name": name}, content=content))
        while tab.last["due"]:
            tab.post("draft")
        return tab

    def take(self, answer):
        assert answer.status_code == 200, answer.text
        self.last = answer.json()
        self.path, self.revision = f"/page/files/{self.last['id']}", self.last["revision"]
        self.rows = ({} if self.last["is_whole"] else self.rows) | {
            row["id"]: row for row in self.last["rows"]
        }

    def send(self, action, body=None):
        return self.client.post(f"{self.path}/{action}", params={"since": self.revision}, json=body)

    def post(self, action, body=None):
        self.take(self.send(action, body))

    def change(self, place, target, **more):
        return {"id": list(self.rows)[place], "revision": self.revision, "target": target, **more}

    def column(self, name):
        return [row[name] for row in self.rows.values()]

    def download(self):
        return self.client.get(f"{self.path}/download", params={"revision": self.revision})


@pytest.fixture
def client(start, translator):
    return start(translator)


def test_a_word_file_outlives_the_server(start, folder, client):
    document, content = docx.Document(), io.BytesIO()
    document.add_paragraph(f"{DOG} {CAT}")
    document.add_paragraph("The ").add_run("dog").bold = True
    document.add_paragraph(DOG)
    document.save(content)
    tab = Tab.opening(client, "a.docx", content.getvalue())
    assert tab.column("target")[0] == HUND
    tab.post("confirm", tab.change(0, "Der Köter ist groß."))
    tab.post("edits", [tab.change(2, "<g1>Köter</g1>, der")])
    assert tab.column("state") == ["confirmed", "draft", "edited", "draft"]

    later = start(chiasm.Translator(folder))
    assert [file["name"] for file in later.get("/page/files").json()] == ["a.docx"]
    again = Tab(later, later.get(tab.path))
    assert again.rows == tab.rows
    first, second, third = docx.Document(io.BytesIO(again.download().content)).paragraphs
    assert first.text == f"Der Köter ist groß. {tab.column('target')[1]}"
    assert [(run.text, run.bold) for run in second.runs] == [("Köter", True), (", der", None)]
    assert third.text == "Der Köter ist groß."
    if os.name != "nt":  # which has no such modes
        assert (folder / DATABASE).stat().st_mode & 0o077 == 0
    later.delete(tab.path)
    assert client.get(tab.path).status_code == 404
    assert b"ter</g1>" not in (folder / DATABASE).read_bytes()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", f"# {DOG}\n\n{CAT} *{DOG}*\n"),
        ("a.json", json.dumps({"a": DOG, "b": "https://example.org"})),
        ("a.txt", "The dog\nis big.\n"),
        ("b.json", json.dumps({"a": f"{{n, select, a {{{DOG} '{{' {DOG}}} other {{select}}}}"})),
    ],
)
def test_untouched_rows_give_what_translate_gives(client, translator, write, name, content):
    source = write(name, content)
    output, format = source.with_stem("out"), "text" if name == "a.txt" else None
    translator.translate_file(source, output, format=format)
    assert Tab.opening(client, name, content).download().content == output.read_bytes()


def test_only_drafts_of_a_catalogue_are_fuzzy(client):
    entries = [(DOG, ""), (CAT, ""), ("Yes", "Ja")]
    tab = Tab.opening(client, "a.po", "".join(f'msgid "{s}"\nmsgstr "{t}"\n\n' for s, t in entries))
    tab.post("confirm", tab.change(1, "Die Mieze ist klein."))
    found = [(entry.msgstr, entry.fuzzy) for entry in polib.pofile(tab.download().text)]
    assert found == [(HUND, True), ("Die Mieze ist klein.", False), ("Ja", False)]


def test_confirming_drafts_later_rows_again(client):
    tab = Tab.opening(client, "", "The zork is big. The zork is small.")
    tab.post("confirm", tab.change(0, "Der Blorp ist groß."))
    assert tab.last["taught"]["id"]
    tab.post("draft")
    assert "Blorp" in tab.column("target")[1]


def test_two_tabs_do_not_overwrite_each_other(client):
    one = Tab.opening(client, "", f"{DOG} {CAT}")
    other = Tab(client, client.get(one.path))
    one.post("edits", [one.change(0, "Eins.")])
    assert other.send("edits", [other.change(1, "A."), other.change(0, "B.")]).status_code == 409
    assert other.download().status_code == 409
    other.post("edits", [other.change(1, "Zwei.")])
    assert other.download().text == "Eins. Zwei."


def test_a_broken_tag_is_kept_but_not_delivered(client):
    tab = Tab.opening(client, "a.md", "The *dog* is big.")
    tab.post("confirm", tab.change(0, "Der <g1>Hund ist groß."))
    assert (tab.column("state"), tab.last["taught"]) == (["edited"], None)
    assert "row 1" in tab.download().json()["error"]


def test_work_on_pasted_text_follows_its_sentence(client):
    tab = Tab.opening(client, "", f"{DOG} {CAT} {DOG}")
    tab.post("edits", [tab.change(0, "Eins."), tab.change(2, "Drei.")])
    tab.post("text", {"text": f"{CAT} {DOG}"})
    assert list(zip(tab.column("target"), map(bool, tab.column("unit")), strict=True))[1:] == [
        ("Drei.", True),
        ("Eins.", False),
    ]
    tab.post("text", {"text": f"{DOG} {CAT} {DOG}"})
    assert tab.column("target")[::2] == ["Eins.", "Drei."]


@pytest.mark.parametrize(
    ("name", "content", "status", "mention"),
    [
        ("a.po", b'msgid ""\nmsgstr "Language: fr\\n"\n', 400, "into fr"),
        ("a.txt", "Tür".encode("cp1252"), 415, "not utf-8"),
        ("a.pdf", b"%PDF", 400, "a.pdf"),
    ],
)
def test_refusals_name_no_option(client, name, content, status, mention):
    answer = client.post("/page/files", params={"name": name}, content=content)
    assert answer.status_code == status
    assert mention in answer.json()["error"]
    assert "--" not in answer.json()["error"]
    assert client.get("/page/files").json() == []


def test_an_open_server_keeps_nothing_and_a_key_guards_all(start, translator, folder):
    before, public = set(folder.iterdir()), start(translator, loopback=False)
    tab = Tab.opening(public, "", DOG)
    tab.post("confirm", tab.change(0, "Eins."))
    assert (tab.download().text, public.get("/page/files").json()) == ("Eins.", [])
    assert (set(folder.iterdir()), translator.learned()) == (before, [])
    guarded = start(translator, key="secret")
    assert {guarded.get(path).status_code for path in ("/page/files", tab.path)} == {401}


def test_work_stored_in_version_1_opens(client, folder):
    with sqlite3.connect(folder / DATABASE) as db:
        db.executescript(Path(__file__).with_name("open-files-1.sql").read_text("utf-8"))
    [file] = client.get("/page/files").json()
    tab = Tab(client, client.get(f"/page/files/{file['id']}"))
    assert tab.download().text == "Eins. Zwei."
