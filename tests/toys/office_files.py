"""Word and PowerPoint files of any size, with bold words, a table, a picture and a note."""

import io
import zipfile

import docx
import openpyxl
import pptx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from PIL import Image
from pptx.util import Inches

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
CELLS = ["The man", "The woman", "The dog sleeps.", "The dog is big."]


def word_file(pages=1):
    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "The house is small."
    for page in range(pages):
        file.add_heading("The big dog" + f" {page}" * bool(page))
        paragraph = file.add_paragraph("My sister turns the ")
        paragraph.add_run("radio").bold = True
        paragraph.add_run(" on.")
        if not page:
            _add_footnote(file, paragraph)
        table = file.add_table(2, 2, "Table Grid")
        for index, text in enumerate(CELLS):
            table.cell(*divmod(index, 2)).text = text
        if not page:
            file.add_picture(_picture(), Inches(2))
    return _saved(file)


def _add_footnote(file, paragraph):
    raised = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'
    notes = (
        f'<w:footnotes {WORD}><w:footnote w:id="2"><w:p><w:r>{raised}<w:footnoteRef/></w:r>'
        '<w:r><w:t xml:space="preserve"> The man sees a dog.</w:t></w:r></w:p></w:footnote>'
        "</w:footnotes>"
    )
    name = PackURI("/word/footnotes.xml")
    part = Part(name, CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), file.part.package)
    file.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    paragraph._p.append(parse_xml(f'<w:r {WORD}>{raised}<w:footnoteReference w:id="2"/></w:r>'))


def slides_file(slides=1):
    file = pptx.Presentation()
    for number in range(slides):
        slide = file.slides.add_slide(file.slide_layouts[5])
        slide.shapes.title.text = "The big dog" + f" {number}" * bool(number)
        box = slide.shapes.add_textbox(Inches(1), Inches(1.5), Inches(8), Inches(1))
        box.text_frame.word_wrap = True
        for text in ("My sister turns the ", "radio", " on."):
            run = box.text_frame.paragraphs[0].add_run()
            run.text, run.font.bold = text, text == "radio" or None
        table = slide.shapes.add_table(2, 2, Inches(1), Inches(2.5), Inches(8), Inches(1)).table
        for index, text in enumerate(CELLS):
            table.cell(*divmod(index, 2)).text = text
        slide.shapes.add_picture(_picture(), Inches(1), Inches(4), Inches(2))
        slide.notes_slide.notes_text_frame.text = "The man sees a dog."
    return _saved(file)


def word_file_of(body):
    """Return a file whose body is this XML."""
    others = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    xml = f"<w:document {WORD} {others}><w:body>{body}</w:body></w:document>"
    return zipped(unzipped(_saved(docx.Document())) | {"word/document.xml": xml.encode()})


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in parts.items():
            archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _picture():
    content = io.BytesIO()
    Image.radial_gradient("L").save(content, "PNG")
    return content


def _saved(file):
    content = io.BytesIO()
    file.save(content)
    return content.getvalue()


def workbook_file(edit=None, **sheets):
    """Return a workbook with these rows, by the titles of its sheets."""
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in (sheets or {"Sheet": [CELLS]}).items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    book.save(content)
    return content.getvalue()
