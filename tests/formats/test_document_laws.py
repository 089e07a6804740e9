"""What holds for every format of prose: a unit is written in its own place, and nowhere else."""

import re
from itertools import count
from random import Random

import pytest

from chiasm.errors import ChiasmError
from chiasm.formats.draft import Draft
from chiasm.formats.file import ReadOptions
from chiasm.formats.table import read
from toys.office_files import slides_file, unzipped, word_file, word_file_of

SRT_TIMES, VTT_TIMES = "1\n00:00:01,000 --> 00:00:02,000\n", "\n00:01.000 --> 00:02.000\n"
#: Each § becomes a word of its own. Blocks without one would be respelled if they were written.
BLOCKS = {
    "text": ["§\n===\n\n", "  - § now.\n", "§.\r\n", "\n", "A line  that\n  goes on.\n"],
    "html": [
        "<p title='§'>\n  § <img\n alt=\"§\"> now</p>",
        '<li>§ <a href=b title="§ {{ c }}">now</a>\n',
        '<p>&#65;\n  dog <img alt="§"></p>',
        "{% if a %}§{% endif %}<br title=bare>\n",
    ],
    "markdown": [
        "# §\n\n",
        '> § ![§](a "§") [now](b "§")\n\n',
        '__A__ &#100;og\n<i title="§">now</i>\n\n',
        "|§|§|\n|-|-|\n|![§](a)|1|\n\n",
        '<div>\n§\n<p title="§">§</p>\n</div>\n\n',
        "A [dog](a 'b')\n  runs.\n\n",
    ],
    "srt": [f"{SRT_TIMES}{cue}\n\n" for cue in ("§", "- §\n- <i>§</i>", "a  b\nc d e f")],
    "vtt": [f"{VTT_TIMES}{cue}\n" for cue in ("§", "<v A>§\n<v B>§", "&#97;\nb c d")],
}
HEADS = {"vtt": "WEBVTT\n", "markdown": "---\na: b\n---\n"}
WORD = re.compile(r"word\d+x")
RUN = '<w:r><w:t xml:space="preserve">§ </w:t></w:r>'
BOX = f"<w:r><w:pict><w:txbxContent><w:p>{RUN}</w:p></w:txbxContent></w:pict></w:r>"
CHOICE = "<w:r><mc:AlternateContent><mc:Choice><w:t>§</w:t></mc:Choice></mc:AlternateContent></w:r>"


def with_words(text):
    numbers = count()
    return re.sub("§", lambda _: f"word{next(numbers)}x", text)


def sources(file):
    return [unit.source for unit in file.units]


def assert_no_change_keeps_the_bytes(file):
    assert file.write({}) == file.content
    assert file.write({unit.id: Draft(unit.source) for unit in file.units}) == file.content
    assert len({unit.id for unit in file.units}) == len(file.units)


def assert_only_one_source_changes(file, unit):
    target = re.sub(r"(?<![<\w/])[^\W\d_]", "Ж", unit.source, count=1)
    expected = [target if other is unit else other.source for other in file.units]
    assert sources(file.with_targets({unit.id: target})) == expected


@pytest.mark.parametrize("name", BLOCKS)
@pytest.mark.parametrize("seed", range(8))
def test_a_unit_is_written_in_its_own_place(name, seed):
    text = with_words(HEADS.get(name, "") + "".join(Random(seed).choices(BLOCKS[name], k=8)))
    file = read(text.encode(), "a", format_name=name)
    assert_no_change_keeps_the_bytes(file)
    units = {word: unit for unit in file.units for word in WORD.findall(unit.source)}
    assert sorted(units) == sorted(WORD.findall(text))
    for word, unit in units.items():
        assert word in text.split("\n")[unit.line - 1]
        written = file.write({unit.id: unit.source.replace(word, "Wort")})
        assert written.decode() == text.replace(word, "Wort")


@pytest.mark.parametrize("seed", range(8))
def test_a_unit_of_a_word_file_is_written_in_its_own_place(seed):
    rng, pieces = Random(seed), [RUN, RUN, BOX, CHOICE, "<w:r><w:tab/></w:r>"]
    body = "".join(f"<w:p>{RUN}{''.join(rng.choices(pieces, k=3))}</w:p>" for _ in range(2))
    file = read(word_file_of(with_words(body)), "a.docx")
    assert sorted(WORD.findall(" ".join(sources(file)))) == sorted(WORD.findall(with_words(body)))
    assert_no_change_keeps_the_bytes(file)
    assert_only_one_source_changes(file, rng.choice(file.units))


def test_the_paragraph_around_a_text_box_keeps_its_bytes():
    file = read(word_file_of(with_words(f"<w:p>{RUN}{BOX}<w:proofErr/>{RUN}</w:p>")), "a.docx")
    before, after = (
        unzipped(content)["word/document.xml"].split(b"txbxContent>")
        for content in (file.content, file.write({file.units[0].id: "Wort"}))
    )
    assert before[::2] == after[::2]
    assert b"Wort" in after[1]


@pytest.mark.parametrize(("name", "build"), [("a.docx", word_file), ("a.pptx", slides_file)])
def test_repeats_are_units_of_their_own(name, build):
    file = read(build(2), name)
    repeats = [unit for unit in file.units if unit.source == "The woman"]
    assert len(repeats) == 2
    assert_only_one_source_changes(file, repeats[1])


@pytest.mark.parametrize("suffix", ["docx", "pptx", "xlsx", "srt", "md"])
def test_samples(shared_data, suffix):
    paths = sorted(shared_data.rglob(f"*.{suffix}"))
    assert paths
    for path in paths:
        file = read(path.read_bytes(), path.name)
        assert_no_change_keeps_the_bytes(file)
        for unit in Random(0).sample(file.units, min(2, len(file.units))):
            assert_only_one_source_changes(file, unit)


@pytest.mark.parametrize(
    ("name", "text", "target"),
    [
        ("text", "\na\n", "b\n\nc"),
        ("text", "\na\n", "-----"),
        ("html", "\n<b>a</b>", "b"),
        ("markdown", "\na <!-- b -->", "<x1/> c"),
        ("markdown", "\n<!-- a --> b", "c <x1/>"),
        ("markdown", "\n[1](a 'b')", "{% c %}"),
        ("srt", "0:1 --> 0:2\na <i>b</i>", "c"),
        ("vtt", "WEBVTT\n0:1 --> 0:2\na <b\n> c", "d <x1/>"),
    ],
)
def test_a_target_that_does_not_fit_is_refused_with_its_line(name, text, target):
    file = read(text.encode(), "a", format_name=name)
    [unit] = file.units
    assert not file.accepts(unit.id, target)
    with pytest.raises(ChiasmError, match=f"a, line {2 + (name == 'vtt')}: .* markup"):
        file.write({unit.id: target})


def test_a_target_cannot_stand_for_another_unit():
    file = read(b"<p>a</p><p>b</p>", "a.html")
    assert file.write({"2": "\x000\x00c"}) == b"<p>a</p><p>0c</p>"


@pytest.mark.parametrize(("name", "head"), [("text", ""), ("markdown", ""), ("vtt", "WEBVTT\n")])
@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_a_changed_file_is_utf_8(name, head, encoding):
    text = head + VTT_TIMES * bool(head) + "é"
    file = read(text.encode(encoding), "a", ReadOptions(encoding), name)
    assert_no_change_keeps_the_bytes(file)
    written = file.with_targets({"1": "狗"})
    assert (written.content, sources(written)) == (text.replace("é", "狗").encode(), ["狗"])
