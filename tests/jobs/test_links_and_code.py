"""What a document's reader depends on: links to headings, and commands."""

import re
from pathlib import Path

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[Save the file](#open-the-file)\n\n## Open the file\n", ["open-the-file"]),
        ("Open the file\n---\n\n[a]: #Open_the_file\n", ["Open_the_file"]),
        ("# Open the file\n# Open the file\n[1](#open-the-file-1)", ["open-the-file-1"]),
        ("# Open the file {#open-the-file}\n[1](#open-the-file)", []),
        ("# Open the file\n[1](https://example.org/#open-the-file)", []),
    ],
)
def test_a_linked_heading_keeps_its_id(translate, write, source, expected):
    assert translate(write("a.md", source), "b.md").status == 0
    draft = Path("b.md").read_text("utf-8")
    assert re.findall(r'<a id="([^"]*)"></a>Datei öffnen', draft) == expected
    assert re.findall(r"#[\w-]+", draft) == re.findall(r"#[\w-]+", source)


def test_a_link_from_another_file_reaches_its_heading(translate, write):
    write("en/a.md", "[Save the file](more/b.md#open-the-file)\n")
    write("en/more/b.md", "# Open the file\n\n# Close the file\n")
    assert translate("en", "de").status == 0
    expected = '# <a id="open-the-file"></a>Datei öffnen\n\n# Datei schließen\n'
    assert Path("de/more/b.md").read_text("utf-8") == expected


def test_text_in_a_code_style_stays(translate):
    document = docx.Document()
    code = document.styles.add_style("Source Code", WD_STYLE_TYPE.PARAGRAPH)
    document.styles.add_style("Wide", WD_STYLE_TYPE.PARAGRAPH).base_style = code
    document.styles.add_style("Code of Conduct", WD_STYLE_TYPE.PARAGRAPH)
    document.styles.add_style("Verbatim Char", WD_STYLE_TYPE.CHARACTER)
    for style in "Source Code", "Wide", "Code of Conduct":
        document.add_paragraph("Open the file", style)
    document.add_paragraph("Open ").add_run("the window", "Verbatim Char")
    document.save("a.docx")
    assert translate("a.docx", "b.docx").status == 0
    *whole, mixed = (paragraph.text for paragraph in docx.Document("b.docx").paragraphs)
    assert whole == ["Open the file", "Open the file", "Datei öffnen"]
    assert "the window" in mixed
    assert "Open" not in mixed
