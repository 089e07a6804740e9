"""Finding each document's translation in another folder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple
from unicodedata import normalize

from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.path_patterns import PathPattern, code_of, patterns_of
from chiasm.text.language_codes import is_same_language


class _Named(NamedTuple):
    path: Path
    #: The language in its path, or nothing.
    code: str


def find_twins(
    sources: Sequence[Path], targets: Sequence[Path], languages: LanguagePair, is_one_folder: bool
) -> dict[Path, Path]:
    """Match relative paths that are the same, or differ only in a language's code.

    A name with the target language's code outranks the same name, which may be a copy.
    """
    by_name = {_composed(path): path for path in targets if not is_one_folder}
    same = {path: by_name[_composed(path)] for path in sources if _composed(path) in by_name}
    twins = {} if languages.target else dict(same)
    taken = set(twins.values())
    open_sources = [path for path in sources if path not in twins]
    coded = _coded(open_sources, [path for path in targets if path not in taken], languages)
    for source, target in [*coded, *same.items()]:
        if source not in twins and target not in taken:
            twins[source] = target
            taken.add(target)
    return dict(sorted(twins.items()))


def _coded(
    sources: Sequence[Path], targets: Sequence[Path], languages: LanguagePair
) -> list[tuple[Path, Path]]:
    """List the paths that differ only in a code, first those with just the codes asked for."""
    by_key = defaultdict(list)
    for path in targets:
        for key, code in _keys(path, languages.target):
            by_key[key].append(_Named(path, code))
    found = [
        (_Named(path, code), theirs)
        for path in sources
        for key, code in _keys(path, languages.source)
        for theirs in by_key.get(key, ())
        if theirs.code != code and theirs.path != path
    ]
    for side, option in enumerate(("source", "target")):
        codes = sorted({pair[side].code for pair in found} - {""})
        if len(codes) > 1 and not getattr(languages, option):
            raise ChiasmError(
                f"The {option} files are in several languages: {', '.join(codes)}. "
                f"Choose one with --{option}-lang."
            )
    found.sort(key=lambda p: (p[1].code != languages.target, p[0].code != languages.source))
    return [(ours.path, theirs.path) for ours, theirs in found]


def _keys(path: Path, language: str | None) -> Iterator[tuple[PathPattern | str, str]]:
    """Yield what a path may share with its twin, and the code that it then has."""
    name = _composed(path)
    yield name, ""
    for pattern, spelling in patterns_of(PurePath(name)):
        code = code_of(spelling)
        if not language or is_same_language(code, language):
            yield pattern, code
            if pattern.default:
                yield pattern.default, code


def _composed(path: Path) -> str:
    return normalize("NFC", path.as_posix())
