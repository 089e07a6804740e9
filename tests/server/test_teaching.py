"""Undoing, listing and searching corrections, and the cause of each rule."""

import typing

import pytest

import chiasm
from chiasm.model.rules import RuleOrigin
from chiasm.server.page_drafts import _CAUSES

NIGHT, DAY = ("Good night, wombat.", "Gute Nacht, Wombat."), ("Good day.", "Guten Tag.")
UNITS = [
    ("Open %d files", "%d Dateien öffnen"),
    ("Open %s files", "%s Dateien öffnen"),
    ("%s has %d files", "%s hat %d Dateien"),
    ("Close {name}", "{name} schließen"),
    ("Close the files", "Die Dateien schließen"),
]


def memory(path, pairs):
    path.write_text("".join(f"{source}\t{target}\n" for source, target in pairs), "utf-8")
    return path


@pytest.fixture
def small(tmp_path):
    units = memory(tmp_path / "a.tsv", UNITS)
    chiasm.train(units, tmp_path / "m", source_lang="en", target_lang="de", tune=False)
    return tmp_path / "m"


def listed(client):
    return [(own["id"], own["in_force"]) for own in client.get("/corrections").json()]


@pytest.mark.parametrize("id", [1, 3])
def test_a_pair_that_was_taught_twice_is_undone_whole(cli, folder, translator, id):
    assert [translator.learn(*pair) for pair in (NIGHT, DAY, NIGHT)] == [1, 2, 3]
    cli("learn", folder, "--undo", str(id))
    assert translator.learned() == chiasm.Translator(folder).learned() == [(2, *DAY)]
    assert translator.translate(NIGHT[0]).origin == "decoder"


def test_undoing_brings_back_the_other_wording(client, translator):
    for pair in (NIGHT, (NIGHT[0], "Schlaf gut."), NIGHT):
        translator.learn(*pair)
    assert listed(client) == [(1, False), (2, False), (3, True)]
    assert client.delete("/corrections/3").status_code == 204
    assert listed(client) == [(2, True)]
    assert translator.translate(NIGHT[0]).text == "Schlaf gut."


def test_after_adding_corrections_count_once_and_the_overruled_are_listed(cli, start, small):
    translator = chiasm.Translator(small)
    for pair in (NIGHT, DAY, NIGHT):
        translator.learn(*pair)
    assert translator.search("wombat").count == 1
    newer = memory(small.with_name("b.tsv"), [(DAY[0], "Hallo.")])
    chiasm.train(newer, small, add=True, tune=False)
    assert "is in 1 unit." in cli("search", small, "wombat").out
    client = start(chiasm.Translator(small))
    assert client.post("/page/concordance", json={"text": "wombat"}).json()["count"] == 1
    assert listed(client) == [(1, False), (2, False), (3, True)]
    assert [client.delete("/corrections/2").status_code for _ in "12"] == [204, 404]
    assert listed(client) == [(1, False), (3, True)]


def test_a_placeholder_finds_only_itself(cli, small):
    translator = chiasm.Translator(small)
    translator.learn("%s lost %d files", "%s verlor %d Dateien")
    counts = {"%d": 3, "%s": 3, "%s files": 1, "%D": 0, "{NAME}": 1, "%s has %s": 0, "files": 5}
    assert {phrase: translator.search(phrase).count for phrase in counts} == counts
    assert {hit.source[slice(*hit.source_span)] for hit in translator.search("%d").hits} == {"%d"}
    assert "is in 3 units." in cli("search", small, "%d").out


@pytest.mark.parametrize("loopback", [True, False])
def test_every_rule_says_where_it_is_from(start, translator, loopback):
    translator.learn(*NIGHT)
    client = start(translator, loopback=loopback)
    texts = "My sister turns the old radio on.", "Zork sees %s and 12 dogs.", "The wombat sleeps."
    for text in texts:
        draft = client.post("/page/alternatives", json={"text": text}).json()[0]
        assert "final mark" in draft["rules"][draft["pieces"][-1]["word"]["rule"]]["cause"]
        for rule in draft["rules"]:
            assert rule["cause"] or rule["example"] or rule["is_learned"]
    assert set(typing.get_args(RuleOrigin)) == {*_CAUSES, "model", "engine"}
