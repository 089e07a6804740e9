"""What differs on Windows and macOS. `.ci/windows` runs these on Windows' Python."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement

import chiasm
from chiasm.api import demo
from chiasm.cli.wildcards import expand_wildcards
from chiasm.jobs.update import models
from chiasm.model.folder import MANIFEST
from chiasm.storage.manifest import array_names
from chiasm.storage.output import text_output
from chiasm.text.display import quoted
from toys.office_files import word_file

on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows does this")
ROOT = Path(__file__).parent.parent
CHIASM = [sys.executable, "-m", "chiasm"]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def all_mapped(monkeypatch):
    """A tiny model's arrays are treated as a large one's."""
    monkeypatch.setattr("chiasm.storage.reader._LEAST_MAPPED_BYTES", 64)
    monkeypatch.setattr("chiasm.storage.results._LARGE_BYTES", 64)


@pytest.fixture
def memories(write, demo_pairs):
    for name, pairs in ("a.tsv", demo_pairs[:30]), ("b.tsv", demo_pairs[30:60]):
        write(name, "en\tde\n" + "".join(f"{s}\t{t}\n" for s, t in pairs))


def assert_nothing_is_left_over(folder):
    named = array_names(json.loads((folder / MANIFEST).read_bytes()))
    assert {path.name for path in folder.glob("*.npy")} == named
    assert not list(folder.parent.glob("*.work"))


def test_training_leaves_no_work_and_no_old_arrays(cli, memories, all_mapped):
    for arguments in ["a.tsv"], ["a.tsv"], ["b.tsv"], ["a.tsv", "--add"]:
        assert cli("train", *arguments, "-o", "m", "--no-tune").status == 0
        assert_nothing_is_left_over(Path("m"))
    assert cli("tune", "m", "b.tsv").status == 0
    assert_nothing_is_left_over(Path("m"))


def test_tuned_training_leaves_no_work(demo_model):
    assert_nothing_is_left_over(demo_model)


def test_the_demo_leaves_nothing(cli, demo_model, tmp_path, monkeypatch):
    def copy_of_the_model(files, folder, **options):
        return chiasm.Translator(shutil.copytree(demo_model, folder))

    monkeypatch.setattr(demo, "train", copy_of_the_model)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert "turns X1 on" in cli("demo").out
    assert not list(tmp_path.iterdir())


def test_update_replaces_its_cached_model(cli, write, tmp_path, monkeypatch, all_mapped):
    monkeypatch.setattr(models, "cache_folder", lambda: tmp_path / "cache")
    for key, german in ("b", "Der Hund"), ("c", "Der Köter"):
        write("p/en.json", json.dumps({"a": "The dog", key: "The dog"}))
        target = write("p/de.json", json.dumps({"a": german}))
        assert cli("update", "p").status == 0
        assert json.loads(target.read_bytes())[key] == german
        assert_nothing_is_left_over(models.ProjectModels(Path("p")).folder_of("de"))


def test_a_model_grows_beside_its_running_server(cli, memories, demo_pairs):
    source, target = demo_pairs[45]
    assert cli("train", "a.tsv", "-o", "m", "--no-tune").status == 0
    command = [*CHIASM, "serve", "m", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            line = next(line for line in server.stderr if line.startswith("Listening"))
            with httpx.Client(base_url=line.split()[2], trust_env=False, timeout=60) as client:

                def served():
                    query = {"q": source, "source": "en", "target": "de"}
                    return client.post("/translate", json=query).json()["translatedText"]

                assert served() != target
                assert cli("train", "b.tsv", "--add", "-o", "m", "--no-tune").status == 0
                assert any(served() == target for _ in range(1000))
        finally:
            server.terminate()
    assert_nothing_is_left_over(Path("m"))


@pytest.mark.parametrize(
    ("typed", "expanded"),
    [
        ("train *.tsv --add -o m", "train a.tsv b.tsv --add -o m"),
        ("train --add ?.tsv --dev [v2]/*", "train --add a.tsv b.tsv --dev [v2]/x.docx"),
        ("train *.tmx -o *", None),
        ("translate m %PATH% --protect *", None),
        ("learn m * ?.tsv", None),
    ],
)
def test_wildcards_stand_for_files_only(write, typed, expanded):
    for name in "b.tsv", "a.tsv", ".c.tsv", "[v2]/x.docx", "[v2]/~$x.docx":
        write(name, "")
    found = expand_wildcards(typed.split())
    assert [word.replace("\\", "/") for word in found] == (expanded or typed).split()


@on_windows
def test_the_command_expands_wildcards(cli, memories, demo_pairs):
    assert cli("train", "*.tsv", "-o", "m", "--no-tune").status == 0
    for source, _ in demo_pairs[0], demo_pairs[59]:
        assert chiasm.Translator("m").translate(source).origin == "memory"
    cli("train", "*.tmx", "-o", "m").assert_refused("*.tmx", "no such file")


@on_windows
@pytest.mark.parametrize(
    "command",
    [
        "translate MODEL en.docx --overwrite -o de.docx",
        "translate MODEL en.txt -o de.txt",
        "pair en.txt en.docx --overwrite -o pairs.tsv",
        "export MODEL --format tmx --overwrite memory.tmx",
        "lm en.txt -o en.arpa",
    ],
)
def test_an_output_that_is_open_is_refused_before_any_work(cli, demo_model, write, command):
    """The inputs are damaged, so any work would have ended in another error."""
    write("en.docx", word_file()[:-50]), write("en.txt", b"\xff\0")
    words = [demo_model if word == "MODEL" else word for word in command.split()]
    with write(words[-1], "precious").open("rb") as held:
        outcome = cli(*words)
        assert held.read() == b"precious"
    outcome.assert_refused(words[-1], "open in another program", "Close it")


def test_an_output_that_is_open_for_a_moment_is_replaced(write):
    path = write("de.txt", "old")
    with text_output(path) as out:
        out.write("new")
        threading.Timer(0.05, path.open("rb").close).start()
    assert path.read_bytes() == b"new"


@on_windows
def test_a_name_in_another_case_is_the_same_file(cli, demo_model, write):
    path = write("a.md", "The dog sleeps.")
    assert cli("translate", demo_model, "a.md", "-o", "A.MD").status == 0
    assert path.read_text("utf-8") == "Der Hund schläft."


def test_the_null_device_takes_an_output(cli, demo_model, write, tmp_path):
    path = write("a.txt", "The dog sleeps.")
    assert cli("translate", demo_model, path, "-o", os.devnull).status == 0
    assert list(tmp_path.iterdir()) == [path]


def test_pipes_carry_utf8_whatever_the_code_page(demo_model):
    done = subprocess.run(
        [*CHIASM, "translate", demo_model],
        input="The dog sleeps.\r\n日本\r\n".encode(),
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert done.stdout == "Der Hund schläft.\n日本\n".encode()


def test_a_reader_that_has_gone_is_no_error():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*CHIASM, "--help"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert not done.stderr


def test_advice_is_quoted_for_this_systems_shell():
    words = ["my model", "R&D", "a\\b.tsv", "it's", "a,b"]
    script = "import sys; print(sys.argv[1:])"
    done = subprocess.run(
        quoted(sys.executable, "-c", script, *words), shell=True, capture_output=True, text=True
    )
    assert done.stdout.strip() == str(words)


@pytest.mark.parametrize(
    ("system", "machine", "python", "unwheeled"),
    [
        ("darwin", "x86_64", "3.13", {"numba"}),
        ("darwin", "arm64", "3.10", {"sentencex"}),
        ("darwin", "arm64", "3.13", set()),
        ("win32", "AMD64", "3.10", set()),
    ],
)
def test_releases_without_a_wheel_are_ruled_out(system, machine, python, unwheeled):
    tomllib = pytest.importorskip("tomllib")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    platform = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    releases = {"numba": "0.63.0", "sentencex": "1.0.32"}
    assert unwheeled == {
        own.name
        for own in map(Requirement, project["dependencies"])
        if own.name in releases and releases[own.name] not in own.specifier
        if own.marker is None or own.marker.evaluate(platform)
    }
