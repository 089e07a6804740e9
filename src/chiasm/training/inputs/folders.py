"""The memories of a folder that are in a model's languages.

A folder such as `/usr/share/locale` has the compiled catalogues of many programs and languages.
They are not the user's work, so one that is unfit is passed over.
"""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.named_languages import is_language_code, language_in_path
from chiasm.formats.unit import Unit
from chiasm.formats.variants import MemoryFile
from chiasm.storage.folders import contents_of
from chiasm.text.display import first_few
from chiasm.text.language_codes import (
    base_language,
    codes_agree,
    is_same_language,
    standard_code,
)
from chiasm.training.inputs.memory_files import read_memory
from chiasm.training.inputs.path_kinds import MEMORY_SUFFIXES, is_compiled, is_memory

_LOGGER = logging.getLogger("chiasm")
_ENGLISH = re.compile(r"(?i)\b(?:the|to|of|for|and|not|is|with|this|be|from|you|by|or)\b")
#: Of a catalogue's sources of several words: enough to judge by, and the share with such a word.
_FEWEST_PHRASES, _LEAST_ENGLISH = 20, 0.1
#: Other regions are taken too if they have this many times the catalogues, as `zh_CN` has for `zh`.
_FAR_MORE = 4


def read_folder(folder: Path, encoding: str, asked: LanguagePair) -> list[MemoryFile]:
    """Read by path, compiled catalogues first. Hidden files and Excel's lock files do not count."""
    files = contents_of(folder).files
    memories = dict.fromkeys(filter(is_memory, files))
    if not memories:
        raise ChiasmError(
            f"{folder}: this folder holds no memory ({MEMORY_SUFFIXES}). Files of text or of "
            "software strings must be named, each source just before its translation."
        )
    written = [path for path in memories if not is_compiled(path)]
    compiled = [p for p in memories if is_compiled(p) and p.with_suffix(".po") not in memories]
    if not compiled and (others := [str(path) for path in files if path not in memories]):
        _LOGGER.warning(f"Only the memories in {folder} are read, and not: {first_few(others)}")
    asked = LanguagePair(standard_code(asked.source), standard_code(asked.target))
    found = [
        *_catalogues(folder, compiled, encoding, asked),
        *_written_memories(written, encoding, asked),
    ]
    if not found:
        raise ChiasmError(
            f"{folder} has no translations from {asked.source or 'the source language'} into "
            f"{asked.target or 'any language'}. Check --source-lang and --target-lang, or install "
            "some programs' translations into that language."
        )
    return found


def _locale_of(path: Path) -> str | None:
    """Return the language for which gettext would look here."""
    parent = path.absolute().parent
    return standard_code(parent.parent.name) if parent.name == "LC_MESSAGES" else None


def _written_memories(
    paths: list[Path], encoding: str, asked: LanguagePair
) -> Iterator[MemoryFile]:
    codes = [code for code in (asked.source, asked.target) if code]
    for path in paths:
        locale = asked.target and _locale_of(path)
        if locale and is_language_code(locale) and not any(codes_agree(locale, c) for c in codes):
            continue
        for file in read_memory(path, encoding, asked):
            named = [code for code in file.languages if code]
            others = [code for code in named if not any(codes_agree(code, c) for c in codes)]
            has_target = any(codes_agree(code, asked.target) for code in named)
            if has_target or not (asked.target and others):
                yield file


def _catalogues(
    folder: Path, paths: list[Path], encoding: str, asked: LanguagePair
) -> Iterator[MemoryFile]:
    locales = {path: _locale_of(path) or _named_language(path, encoding) for path in paths}
    is_reversed = base_language(asked.target) == "en" and base_language(asked.source) != "en"
    wanted = (is_reversed and asked.source) or asked.target or _only_language(folder, locales)
    source = (asked.target if wanted == asked.source else asked.source) or "en"
    damaged = []
    for path in _nearest(locales, wanted):
        try:
            [file] = read_memory(path, encoding, asked)
        except ChiasmError:
            damaged.append(str(path))
            continue
        units = [
            u for u in file.units if isinstance(u, Unit) and u.source.strip() and u.target.strip()
        ]
        if units and _is_from(source, file.sides[0], units) and _may_be_in(wanted, file):
            yield replace(file, units=units, sides=(source, wanted))
    if damaged:
        _LOGGER.warning(f"Passed over, as they cannot be read: {first_few(damaged)}")


def _named_language(path: Path, encoding: str) -> str | None:
    try:
        stated = read_memory(path, encoding, LanguagePair())[0].sides[1]
    except ChiasmError:
        stated = None
    return stated or language_in_path(path)


def _only_language(folder: Path, locales: dict[Path, str | None]) -> str | None:
    codes = sorted(set(filter(None, locales.values())), key=lambda code: (len(code), code))
    if not all(codes_agree(codes[0], code) for code in codes):
        raise ChiasmError(
            f"{folder} has catalogues in several languages: {first_few(codes)}. "
            "Choose one with --target-lang."
        )
    return codes[0] if codes else None


def _nearest(locales: dict[Path, str | None], wanted: str | None) -> list[Path]:
    """Choose one catalogue of each program: that for `pt-BR`, or else that for `pt`."""
    if wanted is None:
        return list(locales)
    codes = {code for code in set(locales.values()) if code and is_same_language(code, wanted)}
    home = f"{wanted}-{wanted.upper()}"  # as `de-DE` is to `de`
    near = {code for code in codes if f"{home}-".startswith(f"{code}-")}
    own = [(path, code) for path, code in locales.items() if code and code in codes]
    if len(own) <= (1 + _FAR_MORE) * sum(code in near for _, code in own):
        own = [(path, code) for path, code in own if code in near]
    own.sort(key=lambda found: (found[1] == wanted, found[1] in near))
    by_program = {(p.parent.parent.parent, p.name) if _locale_of(p) else p: p for p, _ in own}
    return sorted([*by_program.values(), *(path for path, code in locales.items() if not code)])


def _may_be_in(wanted: str | None, file: MemoryFile) -> bool:
    """Headers often keep a template's language, or have no code. Only another language counts."""
    stated = base_language(file.sides[1])
    if not (wanted and stated and is_language_code(stated)) or stated == "en":
        return True
    return stated == base_language(wanted) or is_same_language(stated, wanted)


def _is_from(source: str, stated: str | None, units: Sequence[Unit]) -> bool:
    """Few catalogues name their source. Lists of names, such as iso-codes, read as no language."""
    if stated and stated != "c":  # gettext's locale `C` names no language
        return is_same_language(stated, source)
    is_english = _reads_as_english([unit.source for unit in units])
    return is_english == (base_language(source) == "en")


def _reads_as_english(sources: Sequence[str]) -> bool:
    phrases = [source for source in sources if " " in source]
    english = sum(_ENGLISH.search(phrase) is not None for phrase in phrases)
    return len(phrases) < _FEWEST_PHRASES or english >= _LEAST_ENGLISH * len(phrases)
