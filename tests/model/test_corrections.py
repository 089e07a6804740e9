import pytest

from chiasm.errors import ChiasmError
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
    for size in range(whole.index(b"\n") + 1, len(whole)):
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
    memory = Memory.from_arrays(Memory.from_pairs(pairs).arrays())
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
