"""A writer is stopped at each of its file operations in turn, by a kill, Ctrl-C or a full disk."""

import builtins
import errno
import io
import os
import shutil
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from chiasm.errors import ChiasmError
from chiasm.storage import array_files, checksums, staging
from chiasm.storage import reader as store
from chiasm.storage.manifest import FolderFormat
from chiasm.storage.reader import open_folder
from chiasm.storage.writer import writing_folder

KIND = FolderFormat(
    "a pair",
    "pair.json",
    "pair",
    2,
    lambda arrays: {"format_version": 2, "arrays": arrays},
    lambda tree: tree["arrays"],
    lambda tree: None,
)
OLD, NEW = [[1, 2], [3], [4]], [[1, 2], [5], [6, 7]]
ON_PATHS = ["mkdir", "rmdir", "unlink", "rename", "replace", "open"]
OPERATIONS = [*((os, name) for name in ON_PATHS), (os, "fsync"), (io, "open"), (builtins, "open")]
if hasattr(Path, "_accessor"):  # in Python 3.10, pathlib keeps its own references to them
    OPERATIONS += [(Path._accessor, name) for name in ON_PATHS]


@pytest.fixture(autouse=True)
def _quick_and_apart(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(checksums, "cache_folder", lambda: tmp_path / "cache")


def save(folder, lists, task="train"):
    with writing_folder(KIND, folder, task) as writer:
        for name in ("first", "second"):
            (writer.work / name).write_text("finished")
        writer.save([np.array(values) for values in lists])


def load(folder):
    return [array.tolist() for array in open_folder(KIND, folder)]


def listing(root):
    return sorted(path.relative_to(root).as_posix() for path in root.rglob("*"))


def prepare(root, start):
    root.mkdir()
    if start == "empty":
        (root / "m").mkdir()
    elif start == "old":
        save(root / "m", OLD)
    return root / "m"


@contextmanager
def before_each_operation(act):
    """`act` is not told of its own operations."""
    acting = []

    def wrapped(operation):
        def call(*arguments, **options):
            if not acting:
                acting.append(True)
                try:
                    act()
                finally:
                    acting.clear()
            return operation(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for module, name in OPERATIONS:
            patch.setattr(module, name, wrapped(getattr(module, name)))
        yield


def assert_old_or_new(folder, start):
    if start == "old" or (folder / KIND.manifest).exists():
        assert load(folder) in (OLD, NEW)


@pytest.mark.skipif(os.name == "nt", reason="a file that is locked cannot be copied")
@pytest.mark.parametrize("start", ["absent", "empty", "old"])
def test_a_kill_at_any_moment_is_harmless(tmp_path, start):
    folder, moments = prepare(tmp_path / "run", start), []

    def copy_as_a_kill_would_leave_it():
        moments.append(shutil.copytree(folder.parent, tmp_path / str(len(moments))))

    with before_each_operation(copy_as_a_kill_would_leave_it):
        save(folder, NEW)
    unbroken = listing(folder.parent)
    assert len(unbroken) == 2 + len(NEW)
    assert len(moments) > 15
    for root in moments:
        assert_old_or_new(root / "m", start)
        steps = listing(root / "m.work" / "train")
        assert steps != ["second"]
        if (root / "m" / KIND.manifest).exists() and load(root / "m") == NEW:
            assert steps in ([], ["first", "second"])
        save(root / "m", NEW)
        assert (load(root / "m"), listing(root)) == (NEW, unbroken)


@pytest.mark.parametrize("start", ["absent", "empty", "old"])
@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_an_error_at_any_operation_of_saving_leaves_nothing_staged(tmp_path, start, fault):
    for moment in count():
        folder, clock = prepare(tmp_path / str(moment), start), count()
        before = listing(folder)

        def stop(moment=moment, clock=clock):
            if next(clock) == moment:
                raise fault

        try:
            with writing_folder(KIND, folder, "train") as writer:
                (writer.work / "step").write_text("finished")
                with before_each_operation(stop):
                    writer.save([np.array(values) for values in NEW])
        except (ChiasmError, KeyboardInterrupt):
            assert (writer.work / "step").read_text("utf-8") == "finished"
            assert_old_or_new(folder, start)
            if not (folder / KIND.manifest).exists() or load(folder) == OLD:
                assert listing(folder) == before
                assert not list(folder.parent.rglob("*staged"))
        if next(clock) <= moment:
            break
        save(folder, NEW)
        assert len(listing(folder.parent)) == 2 + len(NEW)
    assert moment > 8


def test_a_full_disk_is_explained(tmp_path, monkeypatch):
    def fsync(descriptor):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(ChiasmError, match=r"\.npy: .*No space left.*go on where it stopped"):
        save(tmp_path / "m", NEW)


def test_each_task_keeps_its_own_unfinished_work(tmp_path):
    folder, work = tmp_path / "m", tmp_path / "m.work"
    with pytest.raises(KeyboardInterrupt), writing_folder(KIND, folder, "import"):
        raise KeyboardInterrupt
    assert not work.exists()
    with pytest.raises(ValueError, match="inhomogeneous"):
        save(folder, [[1, [2]]], "train")
    (work / "chiasm.lock").unlink(missing_ok=True)  # as on Windows
    save(folder, OLD, "tune")
    assert listing(work / "train") == ["first", "second"]
    assert not (work / "tune").exists()
    save(folder, NEW, "train")
    assert not work.exists()


def test_a_second_run_is_kept_out_under_any_spelling(tmp_path, monkeypatch):
    save(tmp_path / "m", OLD)
    spellings = [Path(), Path("../m"), tmp_path / "m"]
    if os.name != "nt":
        spellings.append(tmp_path / "link")
        spellings[-1].symlink_to("m")
    monkeypatch.chdir(tmp_path / "m")
    with writing_folder(KIND, tmp_path / "m", "train"):
        for spelling in spellings:
            with pytest.raises(ChiasmError, match="Another run"):
                save(spelling, NEW, "tune")
    assert load(tmp_path / "m") == OLD


def test_a_run_that_starts_at_any_moment_of_another_is_alone_or_refused(tmp_path):
    outcomes = set()
    for moment in count():
        folder, clock = prepare(tmp_path / str(moment), "absent"), count()

        def start_another(moment=moment, clock=clock, folder=folder):
            if next(clock) == moment:
                try:
                    save(folder, OLD, "tune")
                    outcomes.add("done")
                except ChiasmError as refusal:
                    outcomes.add(str(refusal)[:11])

        with before_each_operation(start_another):
            save(folder, NEW)
        assert load(folder) in (OLD, NEW)
        assert len(listing(folder.parent)) == 2 + len(NEW)
        if next(clock) <= moment:
            break
    assert outcomes == {"done", "Another run"}


@pytest.mark.parametrize("step", ["verify", "map_array"])
def test_a_reader_that_is_overtaken_gets_the_new_contents(tmp_path, monkeypatch, step):
    save(tmp_path / "m", OLD)
    original = getattr(store, step)

    def overtaken(*arguments):
        monkeypatch.setattr(store, step, original)
        save(tmp_path / "m", NEW)
        return original(*arguments)

    monkeypatch.setattr(store, step, overtaken)
    assert load(tmp_path / "m") == NEW


def test_what_was_just_saved_is_not_hashed_to_be_opened_or_saved_again(tmp_path, monkeypatch):
    monkeypatch.setattr("chiasm.storage.reader._LEAST_MAPPED_BYTES", 0)  # as if they were large
    save(tmp_path / "m", OLD)
    hashed, name_of = [], staging.name_of
    for module in (checksums, staging):
        monkeypatch.setattr(module, "is_intact", hashed.append)
    monkeypatch.setattr(
        staging, "name_of", lambda array: hashed.append(array.tolist()) or name_of(array)
    )
    with writing_folder(KIND, tmp_path / "m", "tune") as writer:
        first, second, _ = open_folder(KIND, tmp_path / "m")
        writer.save([first, first[:1], first[1:], second.view(np.uint8)[:1], second])
    assert load(tmp_path / "m") == [[1, 2], [1], [2], [3], [3]]
    assert hashed == [[1], [2], [3]]


@pytest.mark.parametrize("mode", ["r", "c"])
def test_a_mapped_array_of_many_blocks_is_saved_whole(tmp_path, monkeypatch, mode):
    monkeypatch.setattr(array_files, "_BLOCK", 5000)
    np.save(tmp_path / "step.npy", np.arange(4000))
    array = np.load(tmp_path / "step.npy", mmap_mode=mode)
    if mode == "c":
        array[-1] = 7
    expected = array.tolist()
    with writing_folder(KIND, tmp_path / "m", "train") as writer:
        writer.save([np.asarray(array)])
    assert open_folder(KIND, tmp_path / "m", verify_afresh=True)[0].tolist() == expected


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"{")])
@pytest.mark.parametrize("pattern", ["*.json", "*.npy"])
def test_saving_again_mends_a_damaged_folder(tmp_path, pattern, damage):
    save(tmp_path / "m", OLD)
    for path in list((tmp_path / "m").glob(pattern)):
        damage(path)
    save(tmp_path / "m", NEW)
    assert [a.tolist() for a in open_folder(KIND, tmp_path / "m", verify_afresh=True)] == NEW


def test_a_newer_format_is_not_replaced(tmp_path):
    save(tmp_path / "m", OLD)
    (tmp_path / "m" / KIND.manifest).write_text('{"format_version": 3}')
    with pytest.raises(ChiasmError, match="left as it is"):
        save(tmp_path / "m", NEW)
