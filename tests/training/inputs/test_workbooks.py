import zipfile

import pytest
from openpyxl import Workbook

from chiasm import ChiasmError
from chiasm.formats.glossaries import read_glossary
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.tables import workbooks
from chiasm.text.glossary import Term
from chiasm.training.inputs.paths import read_inputs


@pytest.fixture
def book(tmp_path):
    def save(**sheets):
        workbook = Workbook()
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            sheet.sheet_state = "hidden" if name == "hidden" else "visible"
            for row in rows:
                sheet.append(row)
        workbook.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return save


def read(path):
    return read_inputs([path], "utf-8", LanguagePair())


def test_each_visible_sheet_with_a_header_is_a_table(book, caplog):
    path = book(
        first=[["Title"], [], ["ID", "en", "de"], [1, "a_x000D_\nb", "c"], [2, "red", "#N/A"]],
        second=[["German", "English"], ["zwei", 2]],
        notes=[["Client", "Acme"]],
        hidden=[["en", "de"], ["old", "alt"]],
    )
    found = read(path)
    assert [(p.source, p.target, p.line) for p in found.pairs] == [
        ("a\nb", "c", 4),
        ("2", "zwei", 2),
    ]
    assert "(sheet notes) is not read" in caplog.text
    assert f"no translation: line 5 of {path} (sheet first)" in caplog.text


@pytest.mark.parametrize(
    "rows",
    [
        [["dog", "Hund", "a comment"], ["cat"]],
        [[], [None, "dog", "Hund"]],
        [["Nr", "Begriff", "Übersetzung"], [1, "dog", "Hund"]],
    ],
)
def test_a_workbook_is_a_glossary(book, rows):
    assert read_glossary(book(terms=rows), "en", "de") == [Term("dog", "Hund")]


def test_a_damaged_workbook_is_refused(book, write):
    path = book(terms=[["dog", "Hund"]])
    with zipfile.ZipFile(path) as whole, zipfile.ZipFile(path.with_stem("b"), "w") as broken:
        for name in whole.namelist():
            broken.writestr(name, whole.read(name)[: -20 if "sheet2" in name else None])
    for damaged in (
        path.with_stem("b"),
        write("c.xlsx", path.read_bytes()[:-50]),
        write("d.xlsx", ""),
    ):
        with pytest.raises(ChiasmError, match="damaged, encrypted, or not an Excel workbook"):
            read(damaged)


def test_a_strict_workbook_is_refused_by_name(shared_data):
    with pytest.raises(ChiasmError, match="Strict Open XML"):
        read(shared_data / "client-files" / "859.xlsx")


def test_the_unpacked_size_is_limited(book, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_MEGABYTES", 1)
    path = book(terms=[[f"{n} " + "a" * 30_000, "b"] for n in range(40)])
    with pytest.raises(ChiasmError, match="more than the limit of 1 MB"):
        read(path)
