"""What the markers and states of XLIFF and SDLXLIFF allow."""

import re

import pytest

from chiasm.errors import ChiasmError
from chiasm.formats.table import read
from toys import documents
from toys.bilingual_files import TRADOS, learned_from, marker, trados_unit, xliff_1, xliff_2

DRAFT = ' conf="Draft" origin="mt" origin-system="Chiasm"'


def outline(text):
    return read(text.encode(), "a.xlf")._outline(())


def filled(text, translate, **options):
    return documents.filled(text, "a.xlf", translate, **options)


def targets(text, translate, **options):
    return re.findall(r"<target[^>]*>(.*?)</target>", filled(text, translate, **options), re.S)


def segments(*sources, attributes=""):
    return xliff_2("".join(f"<segment><source>{s}</source></segment>" for s in sources), attributes)


NO, YES, END = (
    '<sm id="m" translate="no"/>',
    '<sm id="m" translate="yes"/>',
    '<em startRef="m"/>',
)


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ("", ['UU<cp hex="0001"/>UU <cp hex="0000"/><cp hex="D800"/>']),
        ("", [f'UU {NO}kk <ph id="1"/> kk{END} UU']),
        ("", [f"UU {NO}kk", f"kk{END} UU"]),
        ("", [f'<pc id="1">UU {NO}kk</pc> kk{END} UU']),
        ("", ['UU <mrk id="1" translate="no">kk <mrk id="2" translate="yes">UU</mrk></mrk>']),
        ('translate="no"', ['kk <mrk id="1" translate="yes">UU <ph id="2"/></mrk> kk']),
        ('translate="no"', [f"kk {YES}UU", "UU", f"UU{END} kk"]),
    ],
)
def test_only_what_is_marked_for_it_is_translated(shout, attributes, expected):
    sources = (text.replace("UU", "uu") for text in expected)
    assert targets(segments(*sources, attributes=attributes), shout) == expected
    assert all(text.isprintable() and "kk" not in text for text in shout.asked)


def test_a_segment_wholly_inside_a_protected_span_gets_no_target(shout):
    assert targets(segments(f"a{NO}", "b", f"{END}c"), shout) == [f"A{NO}", f"{END}C"]


def test_a_protected_span_moves_as_one():
    text = segments(f"a {NO}b{END}")
    assert targets(text, lambda s: [" ".join(s[0].split()[::-1])]) == [f"{NO}b{END} a"]


FIRST, NEXT = '<ph id="1" canReorder="firstNo"/>', '<ph id="2" canReorder="no"/>'
FREE = '<ph id="3"/>'


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("<x2/>b<x1/><x3/>", f"{FIRST}b{NEXT}{FREE}"),
        ("<x3/><x2/>b<x1/>", f"{FREE}{FIRST}b{NEXT}"),
        ("<x1/><x3/>b<x2/>", f"{FIRST}{NEXT}b{FREE}"),
    ],
)
def test_a_fixed_sequence_keeps_its_order(draft, expected):
    assert targets(segments(f"{FIRST}a{NEXT}{FREE}"), lambda _: [draft]) == [expected]


def test_a_draft_that_lost_a_code_is_not_written(caplog):
    assert targets(segments(f"a{FREE}"), lambda _: ["b"]) == []
    assert "other placeholders or markup" in caplog.text


@pytest.mark.parametrize(
    ("attributes", "source", "asked"),
    [
        ("", "\n a\n   b\n", "a b"),
        ("", "打开\n 文件", "打开文件"),
        ('xml:space="preserve"', "a\n b", "a\n b"),
    ],
)
def test_a_wrapped_source_is_one_text(shout, attributes, source, asked):
    filled(segments(source, attributes=attributes), shout)
    assert [text.strip() for text in shout.asked] == [asked]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (f"{marker(1, 'x')} {marker(2)}", f"{marker(1, 'x')} {marker(2, 'B')}"),
        (marker(1, "x"), f"{marker(1, 'x')} {marker(2, 'B')}"),
        (marker(2, "x"), f"{marker(1, 'A')} {marker(2, 'x')}"),
        ("", f"{marker(1, 'A')} {marker(2, 'B')}"),
        ("x y", "x y"),
    ],
)
def test_a_half_filled_target_is_completed(shout, target, expected):
    source = f"<source>a b</source><seg-source>{marker(1, 'a')} {marker(2, 'b')}</seg-source>"
    unit = f"<trans-unit>{source}<target>{target}</target></trans-unit>"
    assert targets(xliff_1(unit), shout) == [expected]


@pytest.mark.parametrize(
    ("state", "target", "plain", "again"),
    [
        ('state="new"', "a", "A", "A"),
        ('state="needs-translation"', " a", "A", "A"),
        ('state="new"', "x", "x", "A"),
        ('state="needs-review-translation"', "a", "a", "A"),
        ('state-qualifier="mt-suggestion"', "x", "x", "A"),
        ('state="translated"', "a", "a", "a"),
        ('state="final"', "a", "a", "a"),
        ("", "a", "a", "a"),
    ],
)
def test_which_targets_are_replaced(shout, state, target, plain, again):
    text = xliff_1(f"<trans-unit><source>a</source><target {state}>{target}</target></trans-unit>")
    assert targets(text, shout) == [plain]
    assert targets(text, shout, redraft=True) == [again]


@pytest.mark.parametrize(
    ("state", "target", "is_filled", "is_redrafted"),
    [
        ("", "", True, True),
        ("", "a", True, True),
        (' locked="true"', "", False, False),
        (' conf="Draft" locked="true"', "x", False, False),
        (' conf="Draft" origin="tm" percent="80"', "x", False, True),
        (' conf="Draft"', "", False, True),
        (' conf="Translated"', "x", False, False),
        (' conf="ApprovedSignOff"', "", False, False),
        (' conf="Draft"', '<mrk mtype="x-sdl-comment">x</mrk>', False, False),
    ],
)
def test_trados_states(shout, state, target, is_filled, is_redrafted):
    before = xliff_1(trados_unit("a", target, state), TRADOS)
    after = xliff_1(trados_unit("a", "A", DRAFT), TRADOS)
    assert filled(before, shout) == (after if is_filled else before)
    assert filled(before, shout, redraft=True) == (after if is_redrafted else before)


@pytest.mark.parametrize("missing", ["<sdl:seg [^>]*>", "<target>.*</sdl:seg-defs>"])
def test_what_a_trados_unit_lacks_is_added(shout, missing):
    before = re.sub(missing, "", xliff_1(trados_unit("a"), TRADOS))
    assert filled(before, shout) == xliff_1(trados_unit("a", "A", DRAFT), TRADOS)


@pytest.mark.parametrize(
    ("unit", "cause"),
    [
        ("<trans-unit><source>a</source></trans-unit>", "not divided"),
        (trados_unit('a <x id="locked1" xid="lockTU_1"/>'), "locked content"),
    ],
)
def test_what_only_trados_can_fill_is_named(shout, unit, cause):
    assert filled(xliff_1(unit, TRADOS), shout) == xliff_1(unit, TRADOS)
    assert cause in read(xliff_1(unit, TRADOS).encode(), "a.xlf").doubts()[0]


def test_only_confirmed_unlocked_segments_are_learned(write):
    changed = '<mrk mtype="x-sdl-deleted">x</mrk><mrk mtype="x-sdl-added">A</mrk>'
    units = [
        trados_unit("a", changed, ' conf="Translated"'),
        trados_unit("b", "B", ' conf="Translated" locked="true"'),
        trados_unit("c", "C", DRAFT),
        trados_unit("d", "D", ' conf="RejectedTranslation"'),
        trados_unit("e", "e"),
    ]
    path = write("a.sdlxliff", xliff_1("".join(units), TRADOS))
    memories = learned_from(path)
    assert [(pair.source, pair.target) for pair in memories.pairs] == [("a", "A")]
    assert memories.skipped == {"a lock": 1, "a fuzzy or unreviewed translation": 3}


@pytest.mark.parametrize(("old", "new"), [(">a<", ">b<"), (">x<", ">y<"), ('id="u"', 'id="v"')])
def test_the_outline_shows_damage(old, new):
    text = xliff_1(trados_unit("a", "x", ' locked="true"'), TRADOS)
    assert outline(text.replace(old, new)) != outline(text)


def test_a_protected_stretch_is_a_tag_in_its_unit_and_text_in_a_memory():
    kept = '<mrk id="1" translate="no">b</mrk>'
    text = xliff_2(f"<segment><source>a {kept}</source><target>{kept} A</target></segment>")
    file = read(text.encode(), "a.xlf")
    assert [(unit.source, unit.target) for unit in file.units] == [("a <x2/>", "<x2/> A")]
    assert [unit.target for unit in file.to_learn(file.units)] == ["<g1>b</g1> A"]


def test_a_new_unit_brings_its_namespace():
    source = xliff_1(
        '<trans-unit id="1" m:a="b"><source>a</source></trans-unit>', 'xmlns:m="urn:m"'
    )
    updated = read(xliff_1("").encode(), "b.xlf").updated_from(read(source.encode(), "a.xlf"))
    assert b'<trans-unit id="1" m:a="b" xmlns:m="urn:m">' in updated.content


def test_units_are_not_copied_from_another_version():
    target, source = (read(text.encode(), "a.xlf") for text in (xliff_1(""), segments("a")))
    with pytest.raises(ChiasmError, match="different versions"):
        target.updated_from(source)
