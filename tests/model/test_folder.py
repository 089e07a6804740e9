import json
import shutil

import pytest

import chiasm


@pytest.fixture
def folder(tmp_path):
    chiasm.train([("a dog", "un chien"), ("a cat", "un chat")], tmp_path / "original")
    copy = shutil.copytree(tmp_path / "original", tmp_path / "model")
    chiasm.Translator(copy)  # a verdict on the intact files must not outlive them
    return copy


def flip_last_byte(path):
    content = path.read_bytes()
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))


@pytest.mark.parametrize(
    "damage",
    [
        flip_last_byte,
        lambda path: path.write_bytes(path.read_bytes()[:-4]),
        lambda path: path.unlink(),
    ],
)
def test_a_damaged_array_is_named(cli, folder, damage):
    largest = max(folder.glob("*.npy"), key=lambda path: path.stat().st_size)
    damage(largest)
    cli("info", folder).assert_refused(largest.name)


@pytest.mark.parametrize(
    ("change", "mention"),
    [
        ({"format_version": 99}, "Upgrade"),
        ({"grammars": [{}]}, "damaged"),
        ({"weights": {"lm": "heavy"}}, "damaged"),
    ],
)
def test_a_manifest_that_cannot_be_used_is_named(cli, folder, change, mention):
    manifest = folder / "model.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    cli("info", folder).assert_refused(mention)
