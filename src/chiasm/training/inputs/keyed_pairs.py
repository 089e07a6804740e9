"""Software strings as a memory: the files of two languages, joined by key."""

from dataclasses import replace
from pathlib import Path

from chiasm.errors import ChiasmError
from chiasm.formats.file import ReadOptions
from chiasm.formats.keyed.file import KeyedFile, KeyedTranslation
from chiasm.formats.named_languages import language_in_path
from chiasm.formats.record import Record
from chiasm.formats.table import read
from chiasm.formats.unit import State, Unit
from chiasm.formats.variants import MemoryFile
from chiasm.text.reading import read_bytes
from chiasm.training.inputs.file_names import languages_of_strings


def join_by_key(source: Path, target: Path, encoding: str, language: str | None) -> MemoryFile:
    """Return the units of two files, and then the target's strings that have no source.

    `language` numbers the plural forms, unless the target file or its path names another.
    """
    language = languages_of_strings(source, target)[1] or language
    theirs = _read(target, ReadOptions(encoding, target_language=language))
    if theirs.language and theirs.language != language:
        theirs = _read(target, ReadOptions(encoding, target_language=theirs.language))
    ours = _read(source, theirs.options)
    pair = theirs.updated_from(ours)
    if not any(unit.id in pair.translations for unit in pair.units):
        raise ChiasmError(
            f"{source} and {target} have no key in common ({_example(ours)}; {_example(theirs)}). "
            "Give one file of strings in two languages. A YAML file whose root key is its "
            "language needs that code in its name."
        )
    drafted = Record.of(source).drafts_in(ours)
    units = [
        replace(unit, state=State.OUR_DRAFT) if unit.id in drafted else unit
        for unit in _judged(pair, source, target)
        if not unit.is_verbatim
    ]
    return MemoryFile(
        str(target), [*pair.to_learn(units), *pair.orphans], (ours.language, theirs.language)
    )


def _read(path: Path, options: ReadOptions) -> KeyedFile:
    file = read(read_bytes(path), str(path), options)
    assert isinstance(file, KeyedFile)
    return file


def _example(file: KeyedFile) -> str:
    return next((f"one has {id:.80}" for id in file.translations), "one has no strings")


def _judged(pair: KeyedTranslation, source: Path, target: Path) -> list[Unit]:
    """Mark our drafts, and stale units unless the target was made from a third language."""
    record, language = Record.of(target), language_in_path(source.resolve())
    is_third = record.origin and language and language != language_in_path(record.origin)
    marks = {State.OUR_DRAFT} if is_third else {State.OUR_DRAFT, State.STALE}
    judged = zip(pair.units, record.judged(pair), strict=True)
    return [own if own.state in marks else unit for unit, own in judged]
