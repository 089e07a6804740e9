"""XLSX as a document and as tables, read back with openpyxl."""

import io

import pytest
from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from chiasm import ChiasmError
from chiasm.formats.file import ReadOptions
from chiasm.formats.glossaries import read_glossary
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.table import read
from chiasm.formats.unit import State
from chiasm.training.inputs.paths import read_inputs
from toys.office_files import unzipped, workbook_file

DOG, HUND = "The dog is big.", "Der Hund ist groß."


def rows(content, sheet=0, **options):
    book = load_workbook(io.BytesIO(content), **options)
    return [list(row) for row in book.worksheets[sheet].values]


def sources(content):
    return [unit.source for unit in read(content, "a.xlsx").units]


def test_only_text_cells_change():
    content = workbook_file(A=[["One\n two", 3, "=B1*2"], ["me@example.org", "Last"]])
    file = read(content, "a.xlsx")
    assert sources(content) == ["One", "two", "Last"]
    assert file.write({}) == file.write({unit.id: unit.source for unit in file.units}) == content
    written = file.write({"2": "<zwei>"})
    assert rows(written) == [["One\n <zwei>", 3, "=B1*2"], ["me@example.org", "Last", None]]
    assert len(unzipped(content).items() - unzipped(written).items()) == 1


def test_formatting_follows_its_words():
    rich = CellRichText("The ", TextBlock(InlineFont(b=True), "big"), " dog")
    file = read(workbook_file(A=[[rich]]), "a.xlsx")
    assert file.units[0].source == "The <g1>big</g1> dog"
    [[cell]] = rows(file.write({"1": "Le chien <g1>grand</g1>"}), rich_text=True)
    assert (str(cell), cell[1].text, cell[1].font.b) == ("Le chien grand", "grand", True)


def test_texts_that_the_workbook_depends_on_stay():
    def edit(book):
        book["A"].add_table(Table(displayName="T", ref="A1:B2"))
        book["A"].add_data_validation(DataValidation("list", '"Open, Shut"', sqref="A3"))

    formulas = ['=COUNTIF(A:A,"<>done")', '=COUNTIF(A:A,"App*")', '=COUNTIF(A:A,"*")']
    cells = [["Name", "Price"], ["Done", "Apples"], ["Shut", "Pears"], formulas]
    file = read(workbook_file(edit, A=cells), "a.xlsx")
    assert [unit.source for unit in file.units] == ["Pears"]
    assert "Name, Price, Done" in file.doubts()[0]


@pytest.mark.parametrize("cells", [[[DOG]], [["source", "target"], [DOG]]])
@pytest.mark.parametrize("draft", ["=SUM(A1)", "=1+1", "+a", "@b"])
def test_a_draft_never_becomes_a_formula(cells, draft):
    file = read(workbook_file(A=cells), "a.xlsx")
    sheet = load_workbook(io.BytesIO(file.write({file.units[0].id: draft}))).active
    cell = sheet.cell(sheet.max_row, sheet.max_column)
    assert (cell.value, cell.data_type) == (draft, "s")


@pytest.mark.parametrize("cells", [[[DOG]], [["source", "target"], [DOG]]])
def test_escapes_come_back_and_an_overlong_text_is_refused(cells):
    file, text = read(workbook_file(A=cells), "a.xlsx"), "a _x0041_ \x01 b"
    [unit] = file.with_targets({file.units[0].id: text}).units
    assert (unit.target or unit.source) == text
    with pytest.raises(ChiasmError):
        file.write({unit.id: "a" * 40_000})


def test_figures_under_codes_are_no_table():
    content = workbook_file(A=[["Month", "IT", "HR"], ["May", 1, 2]])
    assert sources(content) == ["Month", "IT", "HR", "May"]


def test_formulas_and_merged_cells_in_the_target_column_are_locked():
    cells = [["en", "de", "note"], ["a", "=A2"], ["Heading"], ["b", None, "c"], [7]]
    content = workbook_file(lambda book: book["A"].merge_cells("A3:B3"), A=cells, B=[["en", "fr"]])
    file = read(content, "a.xlsx", ReadOptions(target_language="de"))
    assert [unit.state for unit in file.units] == [State.LOCKED, State.LOCKED, State.EMPTY]
    assert rows(file.write({"A/b": "B"}))[3] == ["b", "B", "c"]
    assert "(sheet B)" in file.doubts()[0]


def test_a_table_is_filled_and_updated_and_only_peoples_cells_are_learned(cli, demo_model, write):
    head, own = ["ID", "en", "de"], [2, "The man", "Der Herr"]
    source = write("a.xlsx", workbook_file(A=[head, [1, DOG], own], B=[head, own, [3, DOG]]))
    target = source.with_name("b.xlsx")
    cli("translate", demo_model, source, "-o", target)
    assert rows(first := target.read_bytes()) == [head, [1, DOG, HUND], own]
    cli("translate", demo_model, source, "-o", target)
    assert target.read_bytes() == first
    assert {p.target for p in read_inputs([target], "utf-8", LanguagePair()).pairs} == {"Der Herr"}
    assert len(set(read_glossary(target, "en", "de"))) == 1

    book = load_workbook(target)
    book["A"]["C2"] = "Ein großer Hund."
    book.save(target)
    source.write_bytes(workbook_file(A=[head, [4, DOG], [1, DOG], own], B=[head]))
    cli("translate", demo_model, source, "-o", target)
    expected = [head, [1, DOG, "Ein großer Hund."], own, [4, DOG, HUND]]
    assert rows(target.read_bytes()) == expected
    assert cli("check", target).status == cli("check", source, target).status == 0


def test_a_document_is_translated_checked_and_paired(cli, demo_model, write):
    source = write("a.xlsx", workbook_file(A=[[DOG, 1]]))
    target = source.with_name("b.xlsx")
    cli("translate", demo_model, source, "-o", target)
    assert rows(target.read_bytes()) == [[HUND, 1]]
    target.write_bytes(workbook_file(A=[["Der Hund ist 2 groß.", 1]]))
    cli("translate", demo_model, source, "-o", target).assert_refused("edited")
    assert "number" in cli("check", source, target).out
    cli("pair", source, target, "-o", pairs := source.with_name("pairs.tsv"))
    assert f"{DOG}\tDer Hund ist 2 groß." in pairs.read_text("utf-8")


@pytest.mark.parametrize(
    "content", [b"", b"text", workbook_file()[:-50]], ids=["empty", "text", "cut"]
)
def test_a_damaged_workbook_is_refused(content):
    with pytest.raises(ChiasmError, match=r"a\.xlsx: it is damaged"):
        read(content, "a.xlsx")
