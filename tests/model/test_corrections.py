import re

import pytest

from chiasm.errors import ChiasmError
from chiasm.formats.unit import Unit
from chiasm.model.corrections import (
    LOG,
    Correction,
    CorrectionLog,
    LinkedCorrection,
    LinkedPair,
    Undo,
)
from chiasm.model.parts.memory import Memory


def lesson(id, source="a b"):
    return LinkedCorrection(Correction(id, source, "x"), LinkedPair(("a", "b"), ("x",), ((1, 0),)))


def append(folder, *entries):
    log = CorrectionLog(folder)
    for entry in entries:
        with log.locked():
            log.catch_up()
            log.append(entry)


def test_a_reader_is_told_of_each_change_once(tmp_path):
    reader = CorrectionLog(tmp_path)
    assert reader.catch_up() == ([], [])
    append(tmp_path, lesson(1, "line\nbreaks\u2028 and ü"), lesson(2), Undo(2))
    assert reader.catch_up() == ([], [lesson(1, "line\nbreaks\u2028 and ü")])
    assert reader.catch_up() == ([], [])
    append(tmp_path, Undo(1), lesson(3))
    assert reader.catch_up() == ([lesson(1, "line\nbreaks\u2028 and ü")], [lesson(3)])


def test_a_line_torn_at_any_byte_is_ignored_and_mended(tmp_path):
    append(tmp_path, lesson(1), lesson(2, "üü"))
    whole = (tmp_path / LOG).read_bytes()
    for size in range(whole.index(b"\n") + 1, len(whole) - 1):
        (tmp_path / LOG).write_bytes(whole[:size])
        reader = CorrectionLog(tmp_path)
        assert reader.catch_up() == ([], [lesson(1)])
        append(tmp_path, lesson(2))
        assert reader.catch_up() == ([], [lesson(2)])


def test_a_log_that_is_replaced_or_deleted_is_read_afresh(tmp_path):
    append(tmp_path, lesson(1))
    reader = CorrectionLog(tmp_path)
    reader.catch_up()
    (tmp_path / LOG).unlink()
    append(tmp_path, lesson(1, "another"), lesson(2))
    assert reader.catch_up() == ([lesson(1)], [lesson(1, "another"), lesson(2)])
    (tmp_path / LOG).unlink()
    assert reader.catch_up() == ([lesson(1, "another"), lesson(2)], [])


@pytest.mark.parametrize(
    "line",
    [
        b"words",
        b"3",
        b"\xff",
        b'{"id": 2}',
        b'{"id": 2, "source": "a", "target": "x", "tokens": [["a"], ["x"]], "links": [[0, 1]]}',
    ],
)
def test_a_damaged_line_is_named(tmp_path, line):
    append(tmp_path, lesson(1))
    with (tmp_path / LOG).open("ab") as file:
        file.write(line + b"\n")
    with pytest.raises(ChiasmError, match=f"{LOG}, line 2"):
        CorrectionLog(tmp_path).catch_up()


def test_a_memory_matches_whole_segments_in_any_normal_form():
    pairs = [("café", "old"), (" cafe\u0301\n", " new "), ("<unk>", "new"), ("blank", " ")]
    memory = Memory.from_arrays(Memory.from_units(Unit(*pair) for pair in pairs).arrays())
    found = [memory.get(text) for text in ("café ", "<unk>", "Café", "blank", "")]
    assert found == ["new", "new", None, None, None]


def test_a_lesson_that_is_repeated_at_once_is_kept_once(tmp_path):
    log, pair = CorrectionLog(tmp_path), lesson(1).pair
    for source in ("a b", "a b", "another", "a b"):
        with log.locked():
            log.catch_up()
            log.append(log.entry_for(source, "x", pair))
    assert CorrectionLog(tmp_path).catch_up() == ([], [lesson(1), lesson(2, "another"), lesson(3)])
    assert (tmp_path / LOG).read_bytes().count(b"\n") == 3


def sources(folder):
    return {e.correction.id: e.correction.source for e in CorrectionLog(folder).catch_up()[1]}


@pytest.mark.parametrize("ending", [b"", b"\r", b" "])
def test_a_last_line_without_its_newline_counts(tmp_path, ending):
    append(tmp_path, lesson(1), lesson(2, "c"))
    (tmp_path / LOG).write_bytes(b"\xef\xbb\xbf" + (tmp_path / LOG).read_bytes()[:-1] + ending)
    reader = CorrectionLog(tmp_path)
    assert reader.catch_up() == ([], [lesson(1), lesson(2, "c")])
    append(tmp_path, lesson(3, "d"))
    assert reader.catch_up() == ([], [lesson(3, "d")])
    assert sources(tmp_path) == {1: "a b", 2: "c", 3: "d"}


def test_a_last_line_that_an_editor_damaged_is_named(tmp_path):
    append(tmp_path, lesson(1, "c"))
    (tmp_path / LOG).write_bytes((tmp_path / LOG).read_bytes()[:-1].replace(b'"c"', b'"c""'))
    with pytest.raises(ChiasmError, match="line 1"):
        sources(tmp_path)


@pytest.mark.parametrize("has_keys", [True, False])
@pytest.mark.parametrize("joint", [b"\n", b""])
def test_joined_logs_keep_the_corrections_of_both(tmp_path, joint, has_keys):
    shared, logs = [lesson(1, "shared"), lesson(2, "undone")], []
    for own in (
        [Undo(2), lesson(3, "ours"), lesson(4, "ours too")],
        [lesson(3, "slip"), Undo(3), lesson(4, "theirs")],
    ):
        append(tmp_path, *shared, *own)
        logs.append((tmp_path / LOG).read_bytes().rstrip())
        (tmp_path / LOG).unlink()
    joined = joint.join(logs)
    (tmp_path / LOG).write_bytes(joined if has_keys else re.sub(rb', "key": "\w+"', b"", joined))
    assert sources(tmp_path) == {1: "shared", 3: "ours", 4: "ours too", 6: "theirs"}
    append(tmp_path, Undo(4))
    assert sources(tmp_path) == {1: "shared", 3: "ours", 6: "theirs"}
