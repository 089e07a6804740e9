"""Seeded damage to a folder gives a clear error, or changes nothing that a kernel trusts."""

import json
import random
import shutil
from pathlib import Path

import pytest

import chiasm
from chiasm.errors import ChiasmError
from chiasm.model.corrections import LOG
from chiasm.model.folder import MANIFEST, open_model, writing

FORMATS = Path(__file__).parent / "formats"
VERSION_1 = ["1-hiero", "1-phrase", "1-ibm4", "1-joint", "1-memory"]
ODD_VALUES = [None, True, -1, 0, 1, 0.5, 2**31, 10**40, float("nan"), "", "x", [], [0], {}]


@pytest.fixture
def folder(tmp_path):
    """In the present format, with a verdict on its intact files, which must not outlive them."""
    with writing(tmp_path / "model", "train") as writer:
        writer.save(open_model(FORMATS / "1-memory"))
    return tmp_path / "model"


def with_a_changed_byte(content, rng):
    changed = bytearray(content)
    changed[rng.randrange(len(changed))] ^= 1 << rng.randrange(8)
    return bytes(changed)


def cut_short(content, rng):
    return content[: rng.randrange(len(content))]


def lengthened(content, rng):
    return content + rng.randbytes(4)


def places(value):
    """Each container with each of its keys. An array's name counts as one value."""
    if isinstance(value, list | dict) and "$array" not in value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def with_a_changed_value(content, rng):
    tree = json.loads(content)
    container, key = rng.choice(list(places(tree)))
    if rng.random() < 0.2:
        del container[key]
    else:
        container[key] = rng.choice(ODD_VALUES)
    return json.dumps(tree).encode()


def with_a_changed_number(content, rng):
    tree = json.loads(content)
    container, key = rng.choice([(c, k) for c, k in places(tree) if type(c[k]) in (int, float)])
    old = container[key]
    container[key] = rng.choice([old + 1, old - 1, -old, old * 10, old * 10**9, 0])
    return json.dumps(tree).encode()


@pytest.mark.parametrize("damage", [with_a_changed_byte, cut_short, lengthened])
def test_any_damaged_array_is_named(folder, damage):
    rng = random.Random(0)
    for path in rng.sample(sorted(folder.glob("*.npy")), 20):
        content = path.read_bytes()
        path.unlink()
        path.write_bytes(damage(content, rng))
        with pytest.raises(ChiasmError, match=f"{path.name}: the file is damaged"):
            open_model(folder)
        path.write_bytes(content)


@pytest.mark.parametrize("damage", [with_a_changed_byte, cut_short, with_a_changed_number])
def test_any_change_to_the_values_of_a_manifest_is_refused(folder, damage):
    rng, content = random.Random(0), (folder / MANIFEST).read_bytes()
    for _ in range(150):
        (folder / MANIFEST).write_bytes(changed := damage(content, rng))
        try:
            open_model(folder)
        except ChiasmError as error:
            assert str(folder) in str(error)
        else:
            assert json.loads(changed) == json.loads(content)


@pytest.mark.parametrize("name", VERSION_1)
def test_a_changed_manifest_of_version_1_is_refused_or_works(cli, tmp_path, name, trials=8):
    folder = shutil.copytree(FORMATS / name, tmp_path / name)
    rng, content, statuses = random.Random(name), (folder / MANIFEST).read_bytes(), set()
    source = tmp_path / "source.txt"
    source.write_text("The blue car, Zork.\n")
    for damage in [with_a_changed_byte, with_a_changed_value, with_a_changed_number] * trials:
        (folder / MANIFEST).write_bytes(damage(content, rng))
        described = cli("info", folder)
        statuses.add(described.status)
        if described.status:
            described.assert_refused(folder)
        else:
            assert cli("translate", folder, source).out.count("\n") == 1
    assert statuses == {0, 2}


def edit(folder, *dropped, **weights):
    tree = json.loads((folder / MANIFEST).read_bytes())
    tree["weights"] |= weights
    kept = {key: value for key, value in tree.items() if key not in dropped}
    (folder / MANIFEST).write_bytes(json.dumps(kept, indent=4).replace("\n", "\r\n").encode())


def test_weights_may_be_edited_once_their_checksum_is_deleted(cli, folder):
    edit(folder, lm=0.5)
    cli("info", folder).assert_refused("delete the line `weights_checksum`")
    edit(folder, "weights_checksum")
    assert open_model(folder).weights["lm"] == 0.5


@pytest.mark.parametrize("weight", [{"lm": "heavy"}, {"lm": float("nan")}, {"lm": 1e39}, {"ml": 1}])
def test_an_edited_weight_that_cannot_be_used_is_named(cli, folder, weight):
    edit(folder, "weights_checksum", **weight)
    cli("info", folder).assert_refused(f"weights.{next(iter(weight))}")


def test_the_checksum_of_the_rest_may_not_be_deleted(cli, folder):
    edit(folder, "checksum")
    cli("info", folder).assert_refused("does not match its checksum")


def test_verifying_names_every_fault_at_once(cli, folder):
    missing, short, *_ = sorted(folder.glob("*.npy"))
    missing.unlink()
    short.write_bytes(b"")
    (folder / LOG).write_bytes(b'{"undo": 1}\nwords\n3\n')
    cli("info", folder, "--verify").assert_refused(
        f"{missing.name}: the file is missing", short.name, "line 2", "line 3"
    )


def test_verifying_finds_what_a_failing_disk_changed_unseen(cli, folder, monkeypatch):
    monkeypatch.setattr("chiasm.storage.checksums.known_intact", lambda folder, names: True)
    largest = max(folder.glob("*.npy"), key=lambda path: path.stat().st_size)
    largest.write_bytes(with_a_changed_byte(largest.read_bytes(), random.Random(0)))
    cli("info", folder, "--verify").assert_refused(largest.name)


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / MANIFEST).write_text('{"format_version": 99}')
    with pytest.raises(ChiasmError, match=r"version 99.*Upgrade"):
        chiasm.Translator(folder)
