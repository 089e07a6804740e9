"""A table as a memory: which columns hold the text, and in which languages."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.named_languages import is_also_a_word, is_language_code, language_called
from chiasm.formats.tables.rows import Row, as_typed
from chiasm.formats.variants import Variant, VariantSet
from chiasm.text.language_codes import base_language, codes_agree, standard_code

_SOURCE = re.compile(r"(source|src|original|msgid)([ _-]?(text|segment|string|term))?")
_TARGET = re.compile(r"(target|tgt|trg|translation|msgstr)([ _-]?(text|segment|string|term))?")
#: These name a column only if none has a name above.
_OTHER_SOURCE = re.compile(
    "terms?|begriff|benennung|quelle|quelltext|ausgangstext|terme|término|termine|termo|термин"
    "|原文|术语|用語"
)
_OTHER_TARGET = re.compile(
    "translations|übersetzung|ziel|zieltext|cible|traduction|traducción|traduzione|tradução"
    "|vertaling|перевод|译文|翻译|訳文|訳語"
)
#: Beside two languages, these head a column of keys, and are not Indonesian and Norwegian.
_KEYS = ("id", "no")
_KEY = re.compile(r"((string|message|resource)[ _-]?)?(key|id|identifier)|resname")
#: The values that mark a row as fuzzy, each with its opposite.
NOT_FUZZY = {"true": "False", "yes": "no", "1": "0"}


@dataclass(frozen=True)
class Columns:
    languages: dict[int, str | None]  # of each column of text, the source first
    fuzzy: int | None = None
    context: int | None = None
    key: int | None = None
    #: The header's cells in lower case, if there is one.
    names: tuple[str, ...] = ()

    def is_fuzzy(self, row: Row) -> bool:
        return row.cell(self.fuzzy).lower() in NOT_FUZZY

    def source_and_target(self, asked: LanguagePair, name: str) -> tuple[int, int]:
        """Return the column of the source language, or else the first other, and the target's."""
        languages, wanted = self.languages, standard_code(asked.target)
        targets = (
            [column for column, code in languages.items() if code and code == wanted]
            or [column for column, code in languages.items() if codes_agree(code, wanted)]
            or [column for column, code in list(languages.items())[1:] if not (code and wanted)]
        )
        if len(targets) != 1:
            raise ChiasmError(
                f"{name}: it is not clear which column to fill. The header names "
                f"{', '.join(filter(None, languages.values())):.200}, and the model's target "
                f"language is {wanted or 'not named'}. Head two columns `source` and `target`."
            )
        others = [column for column in languages if column != targets[0]]
        ours = standard_code(asked.source)
        return next((c for c in others if codes_agree(languages[c], ours)), others[0]), targets[0]


def is_header(cells: Sequence[str]) -> bool:
    return _named_by(cells) is not None


def has_header(rows: list[Row]) -> bool:
    return find_header(rows) is not None


def find_columns(rows: list[Row], path: Path | str) -> tuple[Columns, list[Row]]:
    """Return a table's columns, and its rows without the titles and the header."""
    if found := find_header(rows):
        header, columns = found
        rows = [row for row in rows if row.line > header.line and row.cells != header.cells]
        _check_within(range(len(header.cells)), rows, path)
        return columns, rows
    return Columns(dict.fromkeys(_only_two_columns(rows, path))), rows


def table_units(rows: list[Row], name: str, asked: LanguagePair) -> Iterator[VariantSet]:
    if names_languages_by_row(rows):
        for row in (row for row in rows if len(row.cells) >= 4):
            codes, texts = map(standard_code, row.cells[2:4]), map(as_typed, row.cells[:2])
            yield VariantSet(row.line, tuple(map(Variant, codes, texts)))
        return
    _warn_if_doubtful(rows, name, asked)
    columns, rows = find_columns(rows, name)
    for row in rows:
        variants = (Variant(code, as_typed(row.cell(i))) for i, code in columns.languages.items())
        context = as_typed(row.cell(columns.context))
        yield VariantSet(row.line, tuple(variants), columns.is_fuzzy(row), context)


def names_languages_by_row(rows: list[Row]) -> bool:
    """Tell whether every row is a pair and then its two languages: `dog,Hund,EN,DE`."""
    full = [row.cells for row in rows if len(_filled(row)) > 1]
    return (
        bool(full)
        and all(len(cells) >= 4 and all(map(is_language_code, cells[2:4])) for cells in full)
        and not all(is_language_code(cell) for cells in full for cell in cells[:2])
    )


def find_header(rows: list[Row]) -> tuple[Row, Columns] | None:
    """Find the header. Codes are none if the rows below have codes in the same columns."""
    first = next(dropwhile(is_title, rows), None)
    if first is None or (columns := _named_by(first.cells)) is None:
        return None
    if len(_filled(first)) < len(columns.languages) + 2 or not all(columns.languages.values()):
        return first, columns
    below = [row.cells for row in rows if row.line > first.line and row.cells != first.cells]
    coded = sum(
        all(i < len(cells) and is_language_code(cells[i]) for i in columns.languages)
        for cells in below
    )
    return None if 2 * coded > len(below) else (first, columns)


def _warn_if_doubtful(rows: list[Row], name: str, asked: LanguagePair) -> None:
    """Warn of a header that may be a pair of words, unless the asked languages bear it out."""
    if (found := find_header(rows)) is None:
        return
    header, columns = found
    words = [header.cells[column].lower() for column in columns.languages]
    expected = {base_language(code) for code in (asked.source, asked.target) if code}
    is_expected = expected and expected <= set(words)
    if len(words) == 2 and all(map(is_also_a_word, words)) and not is_expected:
        logging.getLogger("chiasm").warning(
            f"{name}, line {header.line}: `{words[0]}` and `{words[1]}` are taken for a header "
            "that names two languages. If they are a pair of words, put a row with `source` and "
            "`target` above them."
        )


def is_title(row: Row) -> bool:
    """Tell whether a row has words in one cell at most, as a title beside a date does."""
    return sum(any(map(str.isalpha, cell)) for cell in row.cells) < 2


def _only_two_columns(rows: Sequence[Row], path: Path | str) -> list[int]:
    if 2 * sum(len(row.cells) < 2 for row in rows) > len(rows):
        raise ChiasmError(
            f"{path}: most rows have only one cell. Source and target are parted by a tab in a "
            ".tsv file, and by a comma or a semicolon in a .csv file. Two files that match line by "
            "line need another suffix, such as .txt."
        )
    full = [row for row in rows if len(_filled(row)) >= 2]
    columns = _filled(full[0])[:2] if full else [0, 1]
    _check_within(columns, full, path)
    return columns


def _filled(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if cell]


def _check_within(columns: Sequence[int], rows: Sequence[Row], path: Path | str) -> None:
    for row in rows:
        for column in _filled(row):
            if column not in columns:
                raise ChiasmError(
                    f"{path}, line {row.line}: it is not clear what column {column + 1} holds "
                    f"({row.cells[column]!r:.40}). Name the columns in a first row, with `source` "
                    "and `target` or with language codes. In a .csv file, a cell that holds the "
                    "delimiter needs quotation marks around it."
                )


def _named_by(cells: Sequence[str]) -> Columns | None:
    """Return the columns that these cells name, or None if they are no header."""
    names = [cell.lower() for cell in cells]
    fuzzy = names.index("fuzzy") if "fuzzy" in names else None
    context = next((i for i, name in enumerate(names) if name in ("context", "msgctxt")), None)

    def columns(languages: dict[int, str | None]) -> Columns:
        keys = (i for i, name in enumerate(names) if _KEY.fullmatch(name) and i not in languages)
        return Columns(languages, fuzzy, context, next(keys, None), tuple(names))

    source, target = _first(names, _SOURCE, _OTHER_SOURCE), _first(names, _TARGET, _OTHER_TARGET)
    if source and target:
        return columns(dict.fromkeys(source + target))
    codes = {column: code for column, name in enumerate(names) if (code := language_called(name))}
    keyless = {column: code for column, code in codes.items() if code not in _KEYS}
    if len(keyless) + len(source + target) >= 2:
        codes = keyless
    if len(set(codes.values())) + len(source + target) < 2:
        return None
    unnamed = (source, target) if len(codes) == 1 else ([], [])
    return columns({i: codes.get(i) for i in (*unnamed[0], *codes, *unnamed[1])})


def _first(names: list[str], *roles: re.Pattern[str]) -> list[int]:
    """Return the first column with one of these names, alone in a list, or an empty list."""
    return [i for role in roles for i, name in enumerate(names) if role.fullmatch(name)][:1]
