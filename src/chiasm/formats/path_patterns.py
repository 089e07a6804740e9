"""Paths with a place for a language: `locale/{}/app.po`, `app_{}.properties` and `values-{}/`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath

from babel import localedata

from chiasm.formats.named_languages import is_language_code
from chiasm.text.language_codes import parse_code, standard_code

_CODE = (
    r"[a-z]{2,3}(?:[-_](?:[A-Z][a-z]{3}|han[st]|latn|cyrl))?(?:[-_](?:[A-Za-z]{2}|\d{3}))?"
    r"(?:@[a-z]+)?"
)
_FOLDERS = (
    re.compile(r"values-(b\+[\w+]+|[a-z]{2,3}(?:-r[A-Z]{2})?)(?:-.*)?"),
    re.compile(rf"({_CODE})(?:\.lproj)?"),
)
#: Every ending of a stem that could be a code: `app_pt_BR` has one, and `app_no_de` two.
_STEM_ENDS = re.compile(rf"(?:^|(?<=[._-]))(?=({_CODE})$)")
#: gettext's programs spell a region with `_`, and so do Java's, Flutter's and Qt's.
_WITH_UNDERSCORES = (".po", ".properties", ".arb", ".ts")


@dataclass(frozen=True, order=True)
class PathPattern:
    """All of a relative path but its language's code, with `/` between folders."""

    before: str
    after: str

    @property
    def is_android(self) -> bool:
        return self.before.rpartition("/")[2] == "values-" and "/" in self.after

    @property
    def default(self) -> str | None:
        """The path of the file that names no language, if programs fall back on such a file."""
        if self.after.startswith(".lproj/"):
            return f"{self.before}Base{self.after}"
        return self.before[:-1] + self.after if self.before.endswith(tuple("._-")) else None

    def path_for(self, code: str, spellings: Iterable[str]) -> str:
        """Return the path for a new language, whose code is spelled as these others are."""
        parsed = parse_code(code)
        if self.is_android and parsed.subtags:
            is_region = len(parsed.subtags) == 1 and len(parsed.subtags[0]) == 2
            spelling = code.replace("-", "-r") if is_region else "b+" + code.replace("-", "+")
        else:
            usual = "_" if self.after.endswith(_WITH_UNDERSCORES) else "-"
            mark = next((c for own in spellings for c in own if c in "-_"), usual)
            spelling = code.replace("-", mark)
        return self.before + spelling + self.after


def patterns_of(path: PurePath) -> Iterator[tuple[PathPattern, str]]:
    """Yield each way to read a language in a relative path, with its code as it is spelled."""
    text, start = path.as_posix(), 0
    *folders, _ = path.parts
    spans = []
    for folder in folders:
        if found := next(filter(None, (pattern.fullmatch(folder) for pattern in _FOLDERS)), None):
            spans.append((start + found.start(1), start + found.end(1)))
        start += len(folder) + 1
    spans += [(start + f.start(1), start + f.end(1)) for f in _STEM_ENDS.finditer(path.stem)]
    for first, end in spans:
        if is_code(text[first:end].removeprefix("b+")):
            yield PathPattern(text[:first], text[end:]), text[first:end]


def code_of(spelling: str) -> str:
    """Return the standard code for one in a path, such as Android's `pt-rBR` or `b+sr+Latn`."""
    plain = re.sub(r"-r(?=[A-Z]{2}$)", "-", spelling.removeprefix("b+").replace("+", "-"))
    return standard_code(plain) or plain


@cache
def is_code(text: str) -> bool:
    """Tell whether a text is a known language's code, with any subtags."""
    found = re.fullmatch(r"([a-z]{2,3})(?:[-_@+][A-Za-z0-9]+)*", text)
    return found is not None and (is_language_code(found[1]) or localedata.exists(found[1]))
