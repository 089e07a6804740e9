"""Glossaries: tables (TSV, CSV, and OmegaT's `.txt`), and TBX 2 and 3."""

from collections.abc import Iterator
from pathlib import Path

from chiasm.bilingual.columns import is_header, table_units
from chiasm.bilingual.language_pair import LanguagePair, choose_pair
from chiasm.bilingual.tables import Row, format_suffix, read_rows
from chiasm.bilingual.units import MemoryFile, Unit, Variant
from chiasm.errors import ChiasmError
from chiasm.text.glossary import Term
from chiasm.text.language_codes import standard_code

_TABLES = (".tsv", ".csv", ".txt", ".tab", ".utf8")
_STATUS_FIELDS = ("administrativeStatus", "normativeAuthorization", "usageStatus")
_REJECTED = ("deprecated", "superseded", "notrecommended", "forbidden", "obsolete")


def read_glossary(
    path: Path,
    source_lang: str | None = None,
    target_lang: str | None = None,
    encoding: str = "utf-8",
) -> list[Term]:
    """Read the terms for two of the file's languages. `encoding` is that of a table."""
    suffix = format_suffix(path)
    if suffix != ".tbx" and suffix not in _TABLES:
        raise ChiasmError(f"{path}: a glossary's name must end in .tsv, .csv or .tbx.")
    units = _concepts(path) if suffix == ".tbx" else _rows(path, encoding)
    file = MemoryFile(str(path), list(units))
    terms = list(_terms(file, LanguagePair(source_lang, target_lang))) if file.units else []
    if not terms:
        raise ChiasmError(
            f"{path}: there is no term with a translation. A table needs a term in its first "
            "column and the translation in its second."
        )
    return terms


def _terms(file: MemoryFile, asked: LanguagePair) -> Iterator[Term]:
    """Yield each synonym in the source language with the first term in the target language."""
    try:
        languages = choose_pair([file], asked)
    except ChiasmError:
        raise ChiasmError(
            f"{file.name} has {', '.join(filter(None, file.languages)) or 'no language code'}, and "
            f"the model translates from {asked.source or 'an unnamed language'} to "
            f"{asked.target or 'an unnamed language'}. Give a glossary of just those two."
        ) from None
    for unit in file.units:
        source, target = languages.texts(unit, file.name)
        language = next((v.language for v in unit.variants if v.text == source), None)
        synonyms = [v.text for v in unit.variants if language and v.language == language]
        if source and target:
            yield from (Term(text, target) for text in synonyms or [source])


def _rows(path: Path, encoding: str) -> Iterator[Unit]:
    """Read a table's terms. `#` lines are comments, as are further columns without a header."""
    rows = read_rows(path, encoding)
    rows = [row for row in rows if len(row.cells) > 1 or not row.cells[0].startswith("#")]
    first = next((row for row in rows if sum(map(bool, row.cells)) > 1), None)
    if first is None:
        return iter(())
    if not is_header(first.cells):
        rows = [Row(row.line, row.cells[:2]) for row in rows]
    return table_units(rows, path)


def _concepts(path: Path) -> Iterator[Unit]:
    from chiasm.bilingual.xml_file import XML_LANG, Element, line_of, open_xml

    def status(term: Element) -> str:
        group = next(term.iterancestors("{*}ntig", "{*}tig", "{*}termSec"), term)
        notes = (note for note in group.iter() if _is_status(note.tag, note.get("type")))
        return "".join(note.text or "" for note in notes).lower().replace(" ", "")

    root = open_xml(path, "martif", "tbx")
    source = standard_code(root.get(XML_LANG))
    for concept in root.iter("{*}termEntry", "{*}conceptEntry"):
        ranked = []
        for section in concept.iter("{*}langSet", "{*}langSec"):
            code = standard_code(section.get(XML_LANG) or section.get("lang"))
            for term in section.iter("{*}term"):
                text, usage = " ".join("".join(map(str, term.itertext())).split()), status(term)
                if text and not any(word in usage for word in _REJECTED):
                    ranked.append(((code != source, "preferred" not in usage), Variant(code, text)))
        ranked.sort(key=lambda row: row[0])
        yield Unit(line_of(concept), tuple(variant for _, variant in ranked))


def _is_status(tag: object, kind: str | None) -> bool:
    return isinstance(tag, str) and (kind or tag).endswith(_STATUS_FIELDS)
