"""DOCX and PPTX, read back with python-docx and python-pptx."""

import io
import re
import struct
from pathlib import Path

import docx
import pptx
import pytest
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from chiasm import ChiasmError
from chiasm.formats.file import ReadOptions
from chiasm.formats.table import read
from chiasm.jobs.drafting import Threshold, usable_drafts
from toys.documents import drafting
from toys.office_files import CELLS, slides_file, unzipped, word_file, word_file_of, zipped

CLIENT_FILES = Path(__file__).parents[3] / "shared/data/client-files"
RADIO = "My sister turns the <g1>radio</g1> on."
COMPATIBILITY = "http://schemas.openxmlformats.org/markup-compatibility/2006"
BOLD = "<w:b/>"


def capitals(text):
    return re.sub(r"<[^<>]*>|(\w+)", lambda m: m[0].upper() if m[1] else m[0], text)


def outline(content):
    return read(content, "in", format_name="docx")._outline(())


def translated(content, translate=capitals, threshold=None, **options):
    """Return the translated file and each distinct source, having checked the outline."""
    file = read(content, "in", ReadOptions(**options), "docx")
    draft_all = drafting(lambda texts: map(translate, texts))
    result = file.write(usable_drafts(file, file.units, draft_all, threshold or Threshold()))
    asked = list(dict.fromkeys(unit.source for unit in file.units))
    assert outline(result) == outline(content)
    return result, asked


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{result}{end}"


def mark(edge, number=1):
    return f'<w:bookmark{edge} w:id="{number}"/>'


def paragraph(*content):
    return word_file_of(f"<w:p>{''.join(content)}</w:p>")


def first_paragraph(content):
    return docx.Document(io.BytesIO(content)).paragraphs[0]


def body(content):
    return unzipped(content)["word/document.xml"].decode()


def sketch(content):
    """Return the body's text, with the names of its codes."""
    return re.sub(r"</?w:(?:r|rPr|t|p|body|document)\b[^>]*>|w:", "", body(content))


@pytest.mark.parametrize("build", [word_file, slides_file])
def test_identity_changes_nothing(build):
    content = build()
    assert translated(content, str, target_language="de")[0] == content


def test_word_file():
    content = word_file()
    result, asked = translated(content)
    assert asked == ["The big dog", RADIO, *CELLS, "The man sees a dog.", "The house is small."]
    file = docx.Document(io.BytesIO(result))
    runs = [(run.text, run.bold) for run in file.paragraphs[1].runs]
    assert runs == [("MY SISTER TURNS THE ", None), ("RADIO", True), (" ON.", None), ("", None)]
    assert file.tables[0].cell(1, 1).text == "THE DOG IS BIG."
    before, after = unzipped(content), unzipped(result)
    assert list(before) == list(after)
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {"word/document.xml", "word/footnotes.xml", "word/header1.xml"}


def test_slides_are_read_in_the_order_shown():
    parts = unzipped(slides_file(2))
    listing = parts["ppt/presentation.xml"]
    parts["ppt/presentation.xml"] = re.sub(
        rb"(<p:sldId [^>]*>)(<p:sldId [^>]*>)", rb"\2\1", listing
    )
    result, asked = translated(zipped(parts), target_language="de")
    assert asked == ["The big dog 1", RADIO, *CELLS, "The man sees a dog.", "The big dog"]
    slide = pptx.Presentation(io.BytesIO(result)).slides[0]
    runs = slide.shapes[1].text_frame.paragraphs[0].runs
    assert [(r.text, r.font.bold) for r in runs][1:] == [("RADIO", True), (" ON.", None)]
    assert {r.font.language_id.name for r in runs} == {"GERMAN"}
    assert slide.notes_slide.notes_text_frame.text == "THE MAN SEES A DOG."


def test_a_charts_title_is_translated_and_its_data_stays():
    file, data, content = pptx.Presentation(), CategoryChartData(), io.BytesIO()
    data.categories = ["East"]
    data.add_series("Sales", [1])
    shapes = file.slides.add_slide(file.slide_layouts[6]).shapes
    chart = shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, data).chart
    chart.chart_title.text_frame.text = "Our year"
    file.save(content)
    assert translated(content.getvalue())[1] == ["Our year"]


LINK = f'<w:hyperlink w:anchor="a">{run("dog", "<w:u/>")}</w:hyperlink>'
DELETED = '<w:del w:id="1"><w:r><w:delText>cat</w:delText></w:r></w:del>'
CONTROL = f"<w:sdt><w:sdtPr/><w:sdtContent>{run('dog')}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ([run("A d"), "<w:proofErr/>", run("og", '<w:lang w:val="fr"/><w:noProof/>')], ["A dog"]),
        ([run("A d"), "<w:r><w:lastRenderedPageBreak/><w:t>og</w:t></w:r>"], ["A dog"]),
        ([run("A d"), mark("Start"), mark("End"), run("og")], ["A dog"]),
        ([run("A d"), mark("Start"), run("og"), mark("End")], ["A <g1>dog</g1>"]),
        ([run("A "), run("d", BOLD), run("og")], ["A dog"]),
        ([run("H"), run("2", '<w:vertAlign w:val="subscript"/>'), run("O")], ["H<g1>2</g1>O"]),
        ([run("大"), run("狗狗", BOLD)], ["大<g1>狗狗</g1>"]),
        ([run("A "), run("big", BOLD), run(" "), run("dog", BOLD)], ["A <g1>big dog</g1>"]),
        ([run("A "), LINK], ["A <g1>dog</g1>"]),
        ([run("A "), CONTROL], ["A <g1>dog</g1>"]),
        ([LINK], ["dog"]),
        ([run("Page "), field("PAGE", run("iv"))], ["Page <x1/>"]),
        ([run("A "), field('HYPERLINK "a b"', run("dog"))], ["A <g1>dog</g1>"]),
        ([field("TOC", run("One") + "</w:p><w:p>" + run("Two"))], ["One", "Two"]),
        ([field("ADDIN", run("One") + "</w:p><w:p>" + run("Two")), run("Dog")], ["Dog"]),
        ([run("A"), "<w:r><w:tab/><w:t>B</w:t><w:br/></w:r>", run("C    D")], [*"ABCD"]),
        ([run("A "), DELETED, f"<w:ins>{run('dog')}</w:ins>"], ["A <g1>dog</g1>"]),
        ([run("A ", '<w:rPrChange w:id="1"/>'), run("dog", '<w:rPrChange w:id="2"/>')], ["A dog"]),
        ([run("Secret", "<w:vanish/>"), run("A dog")], ["A dog"]),
        ([run("Type &lt;g1&gt;")], ["Type <x1/>"]),
    ],
)
def test_what_is_asked(content, expected):
    before = paragraph(*content)
    result, asked = translated(before)
    assert asked == expected
    text = [re.sub("<[^>]*>", "", body(file)).upper() for file in (before, result)]
    assert text[0] == text[1]


def test_codes_follow_their_words():
    content = paragraph(run("big", BOLD), run(" "), LINK, run(" on "), field("PAGE", run("4")))
    result, asked = translated(content, lambda _: "<x3/>: <g2>chien</g2> <g1>grand</g1>")
    assert asked == ["<g1>big</g1> <g2>dog</g2> on <x3/>"]
    first = first_paragraph(result)
    assert first.text == "4: chien grand"
    assert [link.text for link in first.hyperlinks] == ["chien"]
    assert [run.text for run in first.runs if run.bold] == ["grand"]


def test_bookmarks_that_end_together_keep_their_words():
    ranges = [mark("Start"), mark("Start", 2), run("Table"), mark("End"), mark("End", 2)]
    result, _ = translated(paragraph(*ranges, run(" one")), lambda _: "un <g1>tableau</g1>")
    assert sketch(result) == (
        'un <bookmarkStart id="1"/><bookmarkStart id="2"/>tableau'
        '<bookmarkEnd id="2"/><bookmarkEnd id="1"/>'
    )


def test_a_link_that_gets_no_words_keeps_its_own():
    result, _ = translated(paragraph(run("A "), LINK), lambda _: "Ein <g1></g1>")
    assert first_paragraph(result).hyperlinks[0].text == "dog"


@pytest.mark.parametrize("host", ["", run("Beside")])
def test_both_branches_of_a_text_box(host):
    box = f"<w:txbxContent><w:p>{run('Inside')}</w:p></w:txbxContent>"
    branches = f'<mc:Choice Requires="w">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    content = paragraph(f"<w:r><mc:AlternateContent>{branches}</mc:AlternateContent></w:r>", host)
    assert body(translated(content)[0]).count("INSIDE") == 2


def alternatives(choice, fallback):
    return (
        f'<mc:AlternateContent xmlns:mc="{COMPATIBILITY}"><mc:Choice Requires="w">{choice}'
        f"</mc:Choice><mc:Fallback>{fallback}</mc:Fallback></mc:AlternateContent>"
    )


IN_A_RUN = alternatives("<w:t>new</w:t><w:tab/><w:t>er</w:t>", "<w:t>old</w:t>")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ([f"<w:r>{IN_A_RUN}</w:r>"], ["new", "er", "old"]),
        ([f"<w:r><w:t>a </w:t>{IN_A_RUN}<w:t> b</w:t></w:r>"], ["new", "er", "old", "a <x1/> b"]),
        ([f"<w:r>{alternatives(IN_A_RUN, '')}</w:r>"], ["new", "er", "old"]),
        ([alternatives(run("a ") + LINK, run("b"))], ["a <g1>dog</g1>", "b"]),
        ([f"<w:hyperlink>{alternatives(run('a'), run('b'))}</w:hyperlink>"], ["a", "b"]),
        ([f"</w:p>{alternatives(*(f'<w:p>{run(t)}</w:p>' for t in 'ab'))}<w:p>"], ["a", "b"]),
        ([f"<w:r><w:rPr><w:vanish/></w:rPr>{IN_A_RUN}</w:r>"], []),
        ([field("PAGE", f"<w:r>{IN_A_RUN}</w:r>")], []),
    ],
)
def test_each_alternative_is_translated(content, expected):
    before = paragraph(*content)
    result, asked = translated(before, target_language="de")
    assert asked == expected
    text = [re.sub("<[^>]*>", "", body(file)) for file in (before, result)]
    assert text[1] == (text[0].upper() if expected else text[0])
    assert not etree.fromstring(body(result).encode()).findall(".//{*}r//{*}r")


@pytest.mark.parametrize("run", ["<a:r><a:t>{}</a:t></a:r>", "<a:t>{}</a:t>"])
def test_each_alternative_of_a_slide_is_translated(run):
    parts, name = unzipped(slides_file()), "ppt/slides/slide1.xml"
    both = alternatives(run.format("new"), run.format("old"))
    parts[name] = parts[name].replace(run.format("The big dog").encode(), both.encode())
    slide = unzipped(translated(zipped(parts))[0])[name].decode()
    assert alternatives(run.format("NEW"), run.format("OLD")) in slide


def test_a_translation_stays_text():
    result, _ = translated(paragraph(run("A")), lambda _: "</w:t> &amp; ]]>\0\uffff")
    assert first_paragraph(result).text == "</w:t> &amp; ]]>"


def test_doubtful_drafts_are_left_out():
    content, threshold = paragraph(run("A dog")), Threshold(0.6)
    assert translated(content, threshold=threshold)[0] == content
    assert threshold.refused == 1


def test_tracked_changes_stay_and_are_named():
    content = paragraph(run("A "), DELETED, f"<w:ins>{run('dog')}</w:ins>")
    result, _ = translated(content)
    assert sketch(result) == 'A <del id="1"><delText>cat</delText></del><ins>DOG</ins>'
    assert "tracked changes" in read(content, "in.docx").doubts()[0]
    assert not read(word_file(), "in.docx").doubts()


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("de", '<w:lang w:val="de-DE"/>'),
        ("pt_PT", '<w:lang w:val="pt-PT"/>'),
        ("ja", '<w:lang w:val="en-GB" w:eastAsia="ja-JP"/>'),
        ("tgt", '<w:lang w:val="en-GB"/>'),
        ('"><', '<w:lang w:val="en-GB"/>'),
        (None, '<w:lang w:val="en-GB"/>'),
    ],
)
def test_proofing_language(language, expected):
    content = paragraph(run("dog", BOLD + '<w:lang w:val="en-GB"/><w:specVanish/>'))
    result, _ = translated(content, target_language=language)
    assert f"<w:rPr>{BOLD}{expected}<w:specVanish/></w:rPr>" in body(result)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("word/document.xml", b'<w:footnoteReference w:id="2"/>', b""),
        ("word/document.xml", b"<w:tbl>", b"<w:p/><w:tbl>"),
        ("word/document.xml", b"The woman", b""),
        ("word/styles.xml", b"Normal", b"Other"),
    ],
)
def test_the_outline_sees_damage(name, old, new):
    parts = unzipped(word_file())
    assert outline(zipped(parts)) != outline(zipped(parts | {name: parts[name].replace(old, new)}))


def with_first_entry(offset, value):
    """Change a field in the archive's directory."""
    content = zipped({"a": b"text"})
    start = content.index(b"PK\1\2") + offset
    return content[:start] + value + content[start + len(value) :]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "damaged"),
        (zipped({"a": b"text"})[:-9], "damaged"),
        (zipped({"a": b"text"}), "no main part"),
        (bytes.fromhex("d0cf11e0a1b11ae1"), "encrypted"),
        (with_first_entry(8, b"\1"), "encrypted"),
        (with_first_entry(24, struct.pack("<I", 2**31)), "limit of 1,024 MB"),
        (with_first_entry(24, struct.pack("<I", 1)), "damaged"),
    ],
    ids=range(7),
)
def test_refusals(content, message):
    with pytest.raises(ChiasmError, match=f"^in: .*{message}"):
        translated(content)


def test_bad_xml_and_too_much_of_it(monkeypatch):
    with pytest.raises(ChiasmError, match=r"in, word/document\.xml, line 1"):
        translated(paragraph("<w:r>"))
    monkeypatch.setattr("chiasm.formats.office.parts.MAX_TEXT_SIZE", 1000)
    with pytest.raises(ChiasmError, match="limit"):
        translated(word_file())


@pytest.mark.parametrize(("suffix", "load"), [("docx", docx.Document), ("pptx", pptx.Presentation)])
def test_real_files(suffix, load):
    for path in sorted(CLIENT_FILES.glob(f"*.{suffix}")) or pytest.skip("needs the shared data"):
        result, asked = translated(path.read_bytes(), target_language="de")
        load(io.BytesIO(result))
        assert (result != path.read_bytes()) == any(capitals(text) != text for text in asked)
