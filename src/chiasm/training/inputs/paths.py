"""Sorting the paths that a user gives into memories and pairs of files, and reading them all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.unit import Unit
from chiasm.formats.variants import MemoryFile
from chiasm.text.display import first_few
from chiasm.text.language_codes import base_language, is_same_language
from chiasm.text.reading import read_parallel
from chiasm.training.inputs.file_names import (
    are_twins,
    languages_of_strings,
    named_languages,
    named_sides,
)
from chiasm.training.inputs.folders import read_folder
from chiasm.training.inputs.memories import Memories, every_unit, merged
from chiasm.training.inputs.memory_files import read_memory
from chiasm.training.inputs.path_kinds import (
    MEMORY_SUFFIXES,
    exists,
    is_folder,
    is_memory,
    is_strings,
)

_ORDER = "Give each source file just before its translation: a.en a.de b.en b.de."


class FilePair(NamedTuple):
    """Two files that match line by line, or two files of software strings."""

    source: Path
    target: Path

    def __str__(self) -> str:
        return f"{self.source} and {self.target}"

    @property
    def is_keyed(self) -> bool:
        return is_strings(self.source) and is_strings(self.target)


def stands_alone(path: Path) -> bool:
    """Tell whether a path is a whole input, and not one of a pair."""
    return is_folder(path) or is_memory(path)


def read_inputs(
    given: Sequence[Path | FilePair], encoding: str, asked: LanguagePair, keeps_rows: bool = False
) -> Memories:
    """Read memories, folders of them and pairs of files as one memory, the last as the newest.

    With `keeps_rows`, no unit is merged, moved or left out.
    """
    inputs = list(_grouped(given))
    pairs = [item for item in inputs if isinstance(item, FilePair)]
    _check_partners([pair for pair in pairs if pair not in given])
    files = [file for item in inputs for file in _read(item, encoding, asked)]
    memories = merged(files, " and ".join(map(str, given)), asked)
    if keeps_rows:
        memories = replace(memories, pairs=every_unit(files, memories.languages))
    check_directions(pairs, memories.languages)
    text_files = tuple(str(pair.source) for pair in pairs if not pair.is_keyed)
    languages = reduce(_with_named, (pair for pair in pairs if pair.is_keyed), memories.languages)
    return replace(memories, languages=languages, text_files=text_files)


def _with_named(known: LanguagePair, pair: FilePair) -> LanguagePair:
    """Add the languages that the paths of two files of strings give. Refuse other languages."""
    source, target = languages_of_strings(*pair)
    for path, named, own in zip(pair, (source, target), (known.source, known.target), strict=True):
        bases = base_language(named), base_language(own)
        if bases[0] and bases[1] and not is_same_language(bases[0], bases[1]):
            raise ChiasmError(
                f"By its name, {path} is in {named}, but that side of the model is {own}. {_ORDER} "
                "Rename it if its name misleads."
            )
    return LanguagePair(known.source or source, known.target or target)


def _grouped(given: Sequence[Path | FilePair]) -> Iterator[Path | FilePair]:
    def is_half(item: Path | FilePair) -> bool:
        return isinstance(item, Path) and not stands_alone(item)

    for are_halves, items in groupby(given, is_half):
        if are_halves:
            yield from _paired([item for item in items if isinstance(item, Path)])
        else:
            yield from items


def _paired(paths: list[Path]) -> Iterator[FilePair]:
    for path in paths:
        if not exists(path):
            raise ChiasmError(f"{path}: there is no such file or folder. Check the path.")
    if len(paths) % 2:
        raise ChiasmError(
            f"A file has no partner among: {first_few(list(map(str, paths)))}. {_ORDER} Only a "
            f"memory stands alone ({MEMORY_SUFFIXES})."
        )
    for pair in map(FilePair, paths[::2], paths[1::2]):
        if is_strings(pair.source) != is_strings(pair.target):
            raise ChiasmError(f"Only one of {pair} is a file of software strings. {_ORDER}")
        yield pair


def _check_partners(pairs: list[FilePair]) -> None:
    """Refuse an order that the names speak against, such as `*.en *.de` gives."""
    paths = [path for pair in pairs for path in pair]
    for pair in (pair for pair in pairs if not are_twins(*pair)):
        if twin := next((path for path in paths if are_twins(pair.source, path)), None):
            raise ChiasmError(
                f"By their order, {pair} are a pair, but by their names {pair.source} goes with "
                f"{twin}. {_ORDER}"
            )


def check_directions(pairs: list[FilePair], languages: LanguagePair) -> None:
    """Refuse pairs of files whose names give other languages than the rest, or the reverse."""
    known = base_language(languages.source), base_language(languages.target)
    first: dict[bool, FilePair] = {}
    for pair in pairs:
        sides, named = named_sides(*pair), named_languages(*pair)
        if not all(sides) or sides[0] == sides[1] or (all(known) and known[0] == known[1]):
            continue
        if all(named) and any(code and code != own for code, own in zip(known, named, strict=True)):
            raise ChiasmError(
                f"By their names, {pair} translate from {named[0]} to {named[1]}, but the model "
                f"is from {known[0] or 'its source'} to {known[1] or 'its target'}. {_ORDER} "
                "Rename them if their names mislead."
            )
        earlier = first.setdefault(all(named), pair)
        if (usual := named_sides(*earlier)) != sides:
            raise ChiasmError(
                f"By their names, {pair} do not run from {usual[0]} to {usual[1]}, as {earlier} "
                f"do. {_ORDER} Rename them if their names mislead."
            )


def _read(item: Path | FilePair, encoding: str, asked: LanguagePair) -> list[MemoryFile]:
    if isinstance(item, Path):
        return (read_folder if is_folder(item) else read_memory)(item, encoding, asked)
    if item.is_keyed:
        from chiasm.training.inputs.keyed_pairs import join_by_key

        return [join_by_key(item.source, item.target, encoding, asked.target)]
    name, lines = str(item.source), enumerate(zip(*read_parallel(item, encoding), strict=True), 1)
    return [MemoryFile(name, [Unit(one, other, file=name, line=n) for n, (one, other) in lines])]
