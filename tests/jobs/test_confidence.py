import polib
import pytest
from lxml import etree

import chiasm
from chiasm.formats.draft import Draft
from chiasm.formats.unit import Unit
from chiasm.jobs.drafting import SentenceDrafter
from chiasm.translation.paragraphs import ParagraphSplitter

KNOWN, TAUGHT, UNKNOWN = "Save it.", "Good night.", "Zork blorp."
PO = "".join(
    f'# mine\n#: a.c:{n}\nmsgid "{text}"\nmsgstr ""\n\n'
    for n, text in enumerate([KNOWN, TAUGHT, UNKNOWN, f"{KNOWN} {UNKNOWN}"])
)
XLIFF_1 = f"""<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">
<file original="a" datatype="plaintext" source-language="en" target-language="de"><body>
  <trans-unit id="1">
    <source>{KNOWN}</source>
    <note>mine</note>
  </trans-unit>
  <trans-unit id="2">
    <source>{UNKNOWN}</source>
  </trans-unit>
</body></file></xliff>"""
XLIFF_2 = f"""<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"
trgLang="de"><file id="f">
  <unit id="1">
    <notes><note>mine</note></notes>
    <segment><source>{KNOWN}</source></segment>
  </unit>
  <unit id="2">
    <originalData><data id="d">x</data></originalData>
    <segment><source>{UNKNOWN}</source></segment>
    <segment><source>{TAUGHT}</source></segment>
  </unit>
</file></xliff>"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory, demo_pairs):
    memory = tmp_path_factory.mktemp("confidence") / "a.tsv"
    rows = [*demo_pairs[:200], (KNOWN, "Sichern.")]
    memory.write_text("".join(f"{s}\t{t}\n" for s, t in rows), "utf-8")
    chiasm.train(memory, memory.with_name("m"), tune=False).learn(TAUGHT, "Gute Nacht.")
    return memory.with_name("m")


def note(folder, source, origin):
    confidence = chiasm.Translator(folder).translate(source).confidence
    return f"confidence {confidence:.2f}, from {origin}"


def test_a_unit_has_the_mean_of_its_sentences_by_length():
    known = {
        "One.": Draft("Eins.", 1, {"memory"}),
        "Two.": Draft("Zweiundzwanzig.", 0.2, {"decoder"}),
    }
    drafter = SentenceDrafter(lambda asked: [known[q.source] for q in asked], ParagraphSplitter())
    [draft] = drafter([Unit("One. Two.")])
    assert draft.text == "Eins. Zweiundzwanzig."
    assert draft.note == "confidence 0.40, from the memory and the decoder"


def test_po_comments_do_not_pile_up(cli, write, folder, msgfmt):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    file = write("a.po", header + PO)
    cli("translate", folder, file, "-o", file)
    first = file.read_text("utf-8")
    msgfmt(file.read_bytes())
    comments = [entry.tcomment for entry in polib.pofile(file)]
    origins = {KNOWN: "the memory", TAUGHT: "a correction", UNKNOWN: "the decoder"}
    assert comments[:3] == [f"mine\nchiasm: {note(folder, *row)}" for row in origins.items()]
    assert comments[3].endswith("from the memory and the decoder")
    write("a.po", first.replace('"Sichern."', '""').replace("from the memory\n", "from afar\n"))
    cli("translate", folder, file, "-o", file)
    assert file.read_text("utf-8") == first


@pytest.mark.parametrize("content", [XLIFF_1, XLIFF_2], ids=["1.2", "2"])
def test_xliff_notes_do_not_pile_up(cli, write, folder, content):
    file = write("a.xlf", content)
    cli("translate", folder, file, "-o", file)
    first, root = file.read_text("utf-8"), etree.parse(file)
    notes = [note(folder, KNOWN, "the memory"), note(folder, UNKNOWN, "the decoder")]
    order = [["source", "target", "note", "note"], ["source", "target", "note"]]
    if content is XLIFF_2:
        notes[1:] = f"segment 1, {notes[1]}", f"segment 2, {note(folder, TAUGHT, 'a correction')}"
        order = [["notes", "segment"], ["notes", "originalData", "segment", "segment"]]
    assert [n.text for n in root.iter("{*}note")] == ["mine", *(f"chiasm: {n}" for n in notes)]
    units = root.iter("{*}unit", "{*}trans-unit")
    assert [[etree.QName(child).localname for child in unit] for unit in units] == order
    write("a.xlf", first.replace("Sichern.", "").replace("from the memory", "from afar"))
    cli("translate", folder, file, "-o", file)
    assert file.read_text("utf-8") == first


@pytest.mark.parametrize(
    ("name", "content", "kept"),
    [
        ("a.po", PO, f'\n\n# mine\n#: a.c:2\nmsgid "{UNKNOWN}"\nmsgstr ""\n'),
        ("a.xlf", XLIFF_1, f"<source>{UNKNOWN}</source>\n  </trans-unit>"),
        ("a.xlf", XLIFF_2, f"<segment><source>{UNKNOWN}</source></segment>"),
        ("a.txt", f"{KNOWN}\n\n{UNKNOWN}\n{KNOWN}\n", "Sichern.\n\n\nSichern.\n"),
        ("a.md", f"{KNOWN}\n\nThe dog zorks *blorp*.\n", "\nThe dog zorks *blorp*.\n"),
        ("a.html", f"<p>{KNOWN}<p>The dog zorks blorp.", "<p>The dog zorks blorp."),
    ],
)
def test_worse_units_are_left(cli, write, folder, tmp_path, name, content, kept):
    file = write(name, content)
    outcome = cli("translate", folder, file, "--min-confidence", 0.9)
    assert "Sichern." in outcome.out
    assert kept in outcome.out
    assert f"with a confidence under 0.9: {2 if content is PO else 1}." in outcome.err
    chiasm.Translator(folder).translate_file(file, tmp_path / "out", min_confidence=0.9)
    assert (tmp_path / "out").read_text("utf-8") == outcome.out


@pytest.mark.parametrize("minimum", [-0.1, 60, float("nan"), "0.5", None, True])
def test_the_minimum_is_checked(write, folder, minimum):
    file = write("a.po", PO)
    with pytest.raises(chiasm.ChiasmError, match="from 0 to 1"):
        chiasm.Translator(folder).translate_file(file, file, min_confidence=minimum)


def test_the_command_refuses_mistakes(cli, write, folder):
    command = "translate", folder, write("a.txt", KNOWN), "--min-confidence"
    cli(*command, 60).assert_refused("from 0 to 1")
    cli(*command, 0.5, "--nbest", 2).assert_refused("--nbest")
