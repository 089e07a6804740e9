"""Parallel text as a user gives it: files that match line by line, memories, or pairs."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from chiasm.errors import ChiasmError
from chiasm.formats.unit import Unit
from chiasm.kernels.arrays import Array, Int32s
from chiasm.text.markup.icu import paired_branches
from chiasm.text.reading import read_parallel

if TYPE_CHECKING:
    from typing_extensions import TypeIs

    from chiasm.formats.language_pair import LanguagePair
    from chiasm.model.parts.memory import Identity
    from chiasm.training.inputs.memories import Memories
    from chiasm.training.inputs.paths import FilePair

FilePath: TypeAlias = str | os.PathLike[str]
#: Paths of memories, folders and files that go in pairs; or rows of (source, target).
PairsOrPaths: TypeAlias = FilePath | Sequence[FilePath] | Iterable[FilePath | Sequence[Any]]

GIVEN_PAIRS = "the given pairs"  # the name of a text that is from no file
_SAMPLED_ROWS = 20


@dataclass(frozen=True)
class Places:
    """Where each pair stands. Without lists, the first pair is on line 1, and so on."""

    files: Sequence[str] = ()
    lines: Sequence[int] = ()
    text_files: tuple[str, ...] = ()  # those of `files` that are plain text, and no memories
    unnamed_files: tuple[str, ...] = ()  # those of `files` that name no language

    def is_text(self, row: int) -> bool:
        return not self.files or self.files[row] in self.text_files

    def lines_of(self, rows: Array) -> Int32s:
        return (np.array(self.lines)[rows] if self.lines else rows + 1).astype(np.int32)

    def describe(self, row: int) -> str:
        line = self.lines[row] if self.lines else row + 1
        return f"line {line}" + (f" of {self.files[row]}" if self.files else "")


@dataclass(frozen=True)
class ParallelText:
    name: str  # for messages
    sources: list[str]
    references: list[list[str]]  # one or more translations of each source
    places: Places = field(default_factory=Places)
    #: Units of memories that gave no pair, by cause.
    skipped: dict[str, int] = field(default_factory=dict)
    #: Each source's context, or "". The list is empty if no source has one.
    contexts: list[str] = field(default_factory=list)
    #: The units of memories, which match exactly. The pairs also have their ICU branches.
    units: list[Unit] = field(default_factory=list)
    #: How often a unit without a date came again, if it did.
    repeats: "Mapping[Identity, int]" = field(default_factory=dict)

    @property
    def is_from_memories(self) -> bool:
        return bool(self.places.files)

    @property
    def targets(self) -> list[str]:
        return [references[0] for references in self.references]

    def select(self, rows: Sequence[int]) -> "ParallelText":
        return ParallelText(
            self.name,
            [self.sources[i] for i in rows],
            [self.references[i] for i in rows],
            contexts=[self.contexts[i] for i in rows] if self.contexts else [],
        )


def text_of_units(name: str, units: list[Unit], others: Sequence[Unit] = ()) -> ParallelText:
    """Make a text of a memory's units, of `others` to learn from, and of their ICU branches."""
    pairs = [*units, *others]
    pairs += [
        replace(pair, source=source, target=target)
        for pair in pairs
        for source, target in dict.fromkeys(paired_branches(pair.source, pair.target))
    ]
    contexts = [pair.context for pair in pairs]
    return ParallelText(
        name,
        [pair.source for pair in pairs],
        [[pair.target] for pair in pairs],
        Places([pair.file for pair in pairs], [pair.line for pair in pairs]),
        contexts=contexts if any(contexts) else [],
        units=units,
    )


def _from_memories(name: str, memories: "Memories") -> ParallelText:
    text = text_of_units(name, memories.pairs)
    places = replace(
        text.places, text_files=memories.text_files, unnamed_files=memories.unnamed_files
    )
    return replace(text, places=places, skipped=memories.skipped, repeats=memories.repeats)


def _from_files(paths: list[Path], encoding: str, many_references: bool) -> ParallelText:
    if len(paths) < 2 or (len(paths) > 2 and not many_references):
        raise ChiasmError(
            f"Expected a source file and a target file, but got {len(paths)} "
            f"file{'s' * (len(paths) != 1)}. Give two files that match line by line. "
            "`train` also takes memories, known by a suffix such as .tmx, .xliff, .po or .tsv."
        )
    sources, *targets = read_parallel(paths, encoding)
    references = [list(row) for row in zip(*targets, strict=True)]
    return ParallelText(" and ".join(map(str, paths)), sources, references)


def _split_row(row: Any, number: int, many_references: bool) -> tuple[str, list[str]]:
    texts = list(row) if isinstance(row, Iterable) and not isinstance(row, str) else []
    if many_references and len(texts) == 2 and isinstance(texts[1], list | tuple):
        texts[1:] = texts[1]
    counted = len(texts) == 2 or (many_references and len(texts) > 2)
    if not counted or not all(isinstance(text, str) for text in texts):
        raise ChiasmError(f"Pair {number} is {row!r:.60}. Give two strings: (source, target).")
    # A subclass, such as NumPy's strings, would bring its own type into saved steps.
    source, *references = map(str.__str__, texts)
    return source, references


def listed(data: PairsOrPaths) -> list[Any]:
    return [data] if isinstance(data, str | os.PathLike) else list(data)


def load(data: PairsOrPaths, encoding: str, many_references: bool = False) -> ParallelText:
    rows = listed(data)
    if rows and all(isinstance(row, str | os.PathLike) for row in rows):
        return _from_files(list(map(Path, rows)), encoding, many_references)
    pairs = [_split_row(row, number, many_references) for number, row in enumerate(rows, 1)]
    return ParallelText(GIVEN_PAIRS, [p[0] for p in pairs], [p[1] for p in pairs])


def is_path(value: Any) -> "TypeIs[FilePath]":
    return isinstance(value, str | os.PathLike)


def _is_two_paths(row: Any) -> bool:
    return isinstance(row, list | tuple) and len(row) == 2 and all(map(is_path, row))


def _are_files(one: FilePath, other: FilePath) -> bool:
    """Tell whether both name files, or one does and the other seems to be a mistyped name."""
    from chiasm.training.inputs.path_kinds import exists, is_folder

    if isinstance(one, os.PathLike) and isinstance(other, os.PathLike):
        return True
    paths = Path(one), Path(other)
    found = [exists(path) and not is_folder(path) for path in paths]
    return one != other and (all(found) or (any(found) and all(path.suffix for path in paths)))


def _names_files(rows: list[Any]) -> bool:
    """Tell whether rows name files, and are not sentences.

    Half of the pairs are enough, so that a missing file is reported and its name not learned.
    """
    from chiasm.training.inputs.path_kinds import exists, is_memory

    if not rows or not all(is_path(row) or _is_two_paths(row) for row in rows):
        return False
    if paths := [Path(row) for row in rows if is_path(row)]:
        return len(paths) == len(rows) or any(exists(path) or is_memory(path) for path in paths)
    sample = rows[:_SAMPLED_ROWS]
    return 2 * sum(_are_files(*row) for row in sample) >= len(sample)


def _inputs(row: Any) -> "list[Path | FilePair]":
    from chiasm.training.inputs.path_kinds import refuse_documents
    from chiasm.training.inputs.paths import FilePair, stands_alone

    paths = list(map(Path, listed(row)))
    refuse_documents(paths)
    return [*paths] if len(paths) == 1 or any(map(stands_alone, paths)) else [FilePair(*paths)]


def _one_corpus(given: "list[Path | FilePair]", many_references: bool) -> list[Path] | None:
    """Return the files if they are just one source and its translations, line by line."""
    from chiasm.training.inputs.paths import FilePair, stands_alone

    paths = [path for item in given for path in ([item] if isinstance(item, Path) else item)]
    if any(map(stands_alone, paths)) or (len(paths) > 1 and FilePair(*paths[:2]).is_keyed):
        return None
    has_references = many_references and len(paths) == len(given)
    return paths if len(paths) <= 2 or has_references else None


def load_with_languages(
    data: PairsOrPaths,
    encoding: str,
    asked: "LanguagePair",
    many_references: bool = False,
    keeps_rows: bool = False,
) -> tuple[ParallelText, "LanguagePair"]:
    """Load any mix of inputs. Memories may name the languages that were not asked for.

    One pair of text files stays plain text. Beside any other input, its lines are units. With
    `keeps_rows`, the pairs are just the units of the files, in order, repeats included.
    """
    from chiasm.training.inputs.paths import read_inputs

    rows = listed(data)
    if not _names_files(rows):
        return load(rows, encoding, many_references), asked
    given = [item for row in rows for item in _inputs(row)]
    if paths := _one_corpus(given, many_references):
        return _from_files(paths, encoding, many_references), asked
    found = read_inputs(given, encoding, asked, keeps_rows)
    text = _from_memories(" and ".join(map(str, given)), found)
    return text.select(range(len(found.pairs))) if keeps_rows else text, found.languages
