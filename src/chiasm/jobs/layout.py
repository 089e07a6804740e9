"""Finding a project's translations and their sources, by the names of its files."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from chiasm.errors import ChiasmError
from chiasm.formats.file import ReadOptions
from chiasm.formats.keyed.file import KeyedFile
from chiasm.formats.keyed.settings import holds_settings
from chiasm.formats.path_patterns import PathPattern, code_of, patterns_of
from chiasm.formats.table import Format, Kind, format_by_suffix
from chiasm.text.language_codes import codes_agree, is_same_language
from chiasm.text.reading import read_bytes

#: Other people's code, and copies that a build has made.
_NOT_THE_PROJECT = re.compile(
    r"\..*|node_modules|bower_components|site-packages|vendor|third[-_]party|Pods|build|dist|target"
    r"|obj|__pycache__"
)
#: Files that are sure to be sources, even with no translation beside them, and where these go.
_LONE_SOURCES = {
    re.compile(r"((?:.*/)?values)(/(?:strings|plurals)\w*\.xml)"): "-",
    re.compile(r"(?i)(.*(?:messages|labels|bundle|strings))(\.properties)"): "_",
    re.compile(r"((?:.*/)?messages)(\.xlf)"): ".",
    re.compile(r"(?i)(.*(?:resources?|strings))(\.resx)"): ".",
}
_TEMPLATE_FOLDERS = "", "/templates", "/templates/LC_MESSAGES", "/pot", "/LC_MESSAGES"


class Target(NamedTuple):
    """A translation's file, which may not exist yet. It is its own source if it has no other."""

    source: Path
    path: Path
    language: str


@dataclass
class _Family:
    """One file in several languages."""

    pattern: PathPattern
    #: By code, as each is spelled in its path.
    spellings: dict[str, str] = field(default_factory=dict)

    def path_of(self, code: str) -> str:
        return self.pattern.before + self.spellings[code] + self.pattern.after


class Layout:
    def __init__(self, folder: Path, source_language: str, encoding: str = "utf-8") -> None:
        self._folder, self._source_language = folder, source_language
        self._options = ReadOptions(encoding, source_language)
        self._files = dict(_string_files(folder))

    def targets(self, asked: Sequence[str] = ()) -> list[Target]:
        """List the files of the languages that are asked for, or else of all that the project has.

        A language gets each file that its neighbours have, as a new `de/` needs all of `en/`.
        """
        sourced = [(f, self._source_of(f)) for f in self._families]
        neighbours: dict[str, dict[str, str]] = defaultdict(dict)
        for family, source in sourced:
            if source or self._is_bilingual(family):
                neighbours[family.pattern.before] |= family.spellings
        found = []
        for family, source in sourced:
            spellings = neighbours[family.pattern.before] | family.spellings
            for code in self._languages(list(spellings), asked):
                own = _Family(family.pattern, spellings)
                path = (
                    own.path_of(code)
                    if code in spellings
                    else own.pattern.path_for(code, spellings.values())
                )
                if source or (code in family.spellings and self._is_bilingual(family)):
                    found.append(Target(self._folder / (source or path), self._folder / path, code))
        return sorted(dict.fromkeys([*found, *self._in_one_file(asked)]), key=lambda t: t[::-1])

    def _languages(self, present: Sequence[str], asked: Sequence[str]) -> list[str]:
        """`en-GB` beside `en` has only the words that differ, so it must be asked for."""
        if not asked:
            return [code for code in present if not self._is_source_language(code)]
        return [
            code
            for wanted in asked
            for code in ([] if wanted in present else _narrower(wanted, present)) or [wanted]
        ]

    @cached_property
    def _families(self) -> list[_Family]:
        """Of several ways to read a path, one with a source wins, and then the commonest."""
        paths = [path for path, format in self._files.items() if not format.holds_all_languages]
        readings = {path: list(patterns_of(PurePosixPath(path))) for path in paths}
        every = [reading for own in readings.values() for reading in own]
        sizes = Counter(pattern for pattern, _ in every)
        sourced = {p.before for p, own in every if self._is_source_language(code_of(own))}

        def rank(reading: tuple[PathPattern, str]) -> tuple[bool, int, int]:
            pattern, spelling = reading
            has_source = pattern.before in sourced or pattern.default in self._files
            return has_source, sizes[pattern], len(spelling)

        families: dict[PathPattern, _Family] = {}
        for path, own in readings.items():
            if own and not path.endswith(".pot"):
                pattern, spelling = max(own, key=rank)
                family = families.setdefault(pattern, _Family(pattern))
                family.spellings[code_of(spelling)] = spelling
        for path in paths:
            if (lone := self._lone_pattern(path, families)) and not readings[path]:
                families.setdefault(lone, _Family(lone))
        return list(families.values())

    def _lone_pattern(self, path: str, families: dict[PathPattern, _Family]) -> PathPattern | None:
        """Return where the translations of a source would go, if its name leaves no doubt."""
        if path.endswith(".pot"):
            if any(self._template_of(pattern) == path for pattern in families):
                return None
            folder, name = path[: path.rfind("/") + 1], PurePosixPath(path).stem
            is_flat = PurePosixPath(path).parent.name not in ("locale", "locales")
            is_flat &= len(self._templates[folder.rstrip("/")]) == 1
            return PathPattern(folder, ".po" if is_flat else f"/LC_MESSAGES/{name}.po")
        for expression, mark in _LONE_SOURCES.items():
            if found := expression.fullmatch(path):
                return PathPattern(found[1] + mark, found[2])
        return None

    def _source_of(self, family: _Family) -> str | None:
        ours = sorted(filter(self._is_source_language, family.spellings))
        ours.sort(key=lambda code: (code != self._source_language, not code.endswith("US")))
        default = [family.pattern.default] if family.pattern.default in self._files else []
        named = [family.path_of(code) for code in ours[:1]]
        # Xcode's `Base` has layouts, and its strings are in the language's own folder.
        choices = [*named, *default] if ".lproj" in family.pattern.after else [*default, *named]
        found = [self._template_of(family.pattern), *choices]
        return next((path for path in found if path and self._holds_strings(path)), None)

    def _template_of(self, pattern: PathPattern) -> str | None:
        """Find `po/app.pot` for `po/de.po`, and `locale/app.pot` for `locale/de/…/app.po`."""
        if not pattern.after.endswith(".po"):
            return None
        folder, _, start = pattern.before.rpartition("/")
        name = start[:-1] or ("/" in pattern.after and PurePosixPath(pattern.after).stem)
        for more in _TEMPLATE_FOLDERS:
            own = self._templates.get((folder + more).lstrip("/"), [])
            found = [path for path in own if not name or PurePosixPath(path).stem == name]
            if len(found) == 1:
                return found[0]
        return None

    @cached_property
    def _templates(self) -> dict[str, list[str]]:
        by_folder = defaultdict(list)
        for path in (path for path in self._files if path.endswith(".pot")):
            by_folder[path.rpartition("/")[0]].append(path)
        return by_folder

    def _is_source_language(self, code: str) -> bool:
        return is_same_language(code, self._source_language)

    def _is_bilingual(self, family: _Family) -> bool:
        format = format_by_suffix(PurePosixPath("a" + family.pattern.after))
        return format is not None and format.kind is Kind.BILINGUAL

    def _holds_strings(self, path: str) -> bool:
        """Tell a source from settings, and from an empty file. Updating reports a faulty one."""
        with suppress(ChiasmError):
            file = self._files[path].read(read_bytes(self._folder / path), path, self._options)
            codes = (code_of(own) for _, own in patterns_of(PurePosixPath(path)))
            is_named = any(map(self._is_source_language, codes))
            if isinstance(file, KeyedFile) and not is_named and holds_settings(file):
                return False
            return any(not unit.is_verbatim for unit in file.units)
        return True

    def _in_one_file(self, asked: Sequence[str]) -> Iterator[Target]:
        """Such a file gets each language that those beside it have."""
        files = {self._folder / n: f for n, f in self._files.items() if f.holds_all_languages}
        present = defaultdict[Path, set[str]](set)
        for path, format in files.items():
            pairs = format.read(read_bytes(path), str(path), self._options).languages
            present[path.parent] |= {pair.target for pair in pairs if pair.target}
        for path in files:
            codes = self._languages(sorted(present[path.parent]), asked)
            yield from (Target(path, path, code) for code in codes)


def _narrower(code: str, present: Sequence[str]) -> list[str]:
    """Return `de-DE` for `de`, unless it has a rival."""
    found = [own for own in present if codes_agree(code, own) and len(own) > len(code)]
    return found if len(found) == 1 else []


def _string_files(folder: Path) -> Iterator[tuple[str, Format]]:
    """Yield the relative path of each file that could hold a program's strings, and its format."""
    for parent, folders, names in os.walk(folder):
        is_environment = "pyvenv.cfg" in names
        folders[:] = sorted(
            n for n in folders if not (is_environment or _NOT_THE_PROJECT.fullmatch(n))
        )
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            format = format_by_suffix(path)
            is_usable = format and format.kind in (Kind.KEYED, Kind.BILINGUAL) and path.is_file()
            if format and is_usable and not path.is_symlink() and _is_of(format, path):
                yield path.relative_to(folder).as_posix(), format


def _is_of(format: Format, path: Path) -> bool:
    """Other files end in `.xml` and `.ts` too. An empty or broken translation must be reported."""
    return format.name == "json" or not format.signature or format.recognises(read_bytes(path))
