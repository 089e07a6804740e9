import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from chiasm.errors import ChiasmError
from chiasm.formats.qt.parsing import qt_messages
from chiasm.formats.table import read
from chiasm.formats.unit import State
from toys.documents import filled

SAMPLE = (Path(__file__).parents[1] / "mutation" / "samples" / "strings.ts").read_text("utf-8")
LCONVERT = shutil.which("lconvert", path="/usr/lib/qt5/bin:/usr/lib/qt6/bin")


def pets(texts):
    return [text.replace("dog", "Hund") for text in texts]


@pytest.mark.parametrize(("language", "count"), [("pl", 3), ("fr", 2), ("tr", 1), (None, 1)])
def test_empty_unfinished_messages_are_filled(language, count):
    result = filled(SAMPLE, "a.ts", pets, target_language=language)
    root = etree.fromstring(result.encode())
    assert root.get("language") == language
    first, plural, *_ = qt_messages(root)
    assert (first.targets, first.state) == (["The Hund sees %1."], "unfinished")
    assert plural.targets == ["%n Hunds"] * count
    note = "chiasm: confidence 0.50, from the decoder"
    assert [e.text for e in root.iter("translatorcomment")] == [note, f"Ask Kim\n{note}"]
    assert result.endswith(SAMPLE.partition("<source>Cat")[2])
    assert filled(result, "a.ts", pets, target_language=language, redraft=True) == result


@pytest.mark.skipif(not LCONVERT, reason="needs Qt's lconvert")
def test_qt_reads_the_drafts_and_notes(tmp_path):
    (tmp_path / "a.ts").write_text(filled(SAMPLE, "a.ts", pets, target_language="pl"), "utf-8")
    command = [LCONVERT, "-i", tmp_path / "a.ts", "-of", "po"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert 'msgstr[2] "%n Hunds"' in done.stdout
    assert "# chiasm: confidence 0.50" in done.stdout


def test_a_finished_file_comes_back_byte_for_byte():
    text = "\ufeff" + SAMPLE.replace(' type="unfinished"', "").replace("\n", "\r\n")
    assert filled(text, "a.ts", pets, target_language="de") == text


def test_drafts_under_the_threshold_are_not_used():
    assert filled(SAMPLE, "a.ts", pets, target_language="pl", minimum=0.9) == SAMPLE


def test_the_outline_notices_a_changed_source():
    sound, damaged = (read(t.encode(), "a.ts") for t in (SAMPLE, SAMPLE.replace("Cat", "Rat")))
    assert sound._outline(()) != damaged._outline(())


@given(
    st.text("aü😀 \n\t\r\b\x7f\x85\u2028'\"\\:=#&<>]],-?@!|*", min_size=1)
    .map(str.strip)
    .filter(bool)
)
def test_special_characters_stay_text(text):
    content = filled(b"<TS><message><source>dog</source></message></TS>", "a.ts", lambda _: [text])
    assert next(qt_messages(etree.fromstring(content))).targets == [text]


def test_only_the_form_for_one_number_may_leave_its_count_out():
    file = read(SAMPLE.replace("<TS ", '<TS language="pl" ').encode(), "a.ts")
    forms = [unit.id for unit in file.units if unit.group]
    assert [file.accepts(id, "pies") for id in forms] == [True, False, False]


def test_other_variants_in_length_stay():
    text = (
        '<TS><message><source>dog</source><translation variants="yes"><lengthvariant>%s'
        "</lengthvariant><lengthvariant>H.</lengthvariant></translation></message></TS>"
    )
    assert read((text % "Hund").encode(), "a.ts").write({"|dog": "Tier"}).decode() == text % "Tier"


def test_a_vanished_message_that_returns_keeps_its_translation():
    old = SAMPLE.replace('"vanished">', '"vanished">Alt')
    source = read(SAMPLE.replace("vanished", "unfinished").encode(), "a.ts")
    updated = read(old.encode(), "a.ts").updated_from(source)
    assert updated.content.decode() == old.replace("vanished", "unfinished")
    assert (updated.units[-1].target, updated.units[-1].state) == ("Alt", State.UNREVIEWED)


def test_typescript_is_refused():
    with pytest.raises(ChiasmError, match=r"a\.ts, line 1: .*TypeScript"):
        read(b"export const a = 1;", "a.ts")
