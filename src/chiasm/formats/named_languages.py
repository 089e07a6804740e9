"""Languages as people name them: in the heading of a column, or in the path of a file."""

import locale
import re
from functools import cache
from pathlib import PurePath

from chiasm.formats.table import COMPRESSED_SUFFIXES
from chiasm.text.language_codes import standard_code

#: Language codes that are everyday words too.
_WORDS = re.compile(
    "a[mns]|be|d[ae]|e[lstu]|h[aei]|i[dst]|ja|l[ao]|m[iy]|n[aeo]|or|s[aeiou]|t[aeio]|vi|yo|z[au]"
)
_CODE = re.compile(r"([a-z]{2,3})([-_][a-z]{4})?([-_]([a-z]{2}|\d{3}))?")
_MORE_NAMES = {"chinese": "zh", "hindi": "hi", "français": "fr", "español": "es", "ukrainian": "uk"}
_LOCALE = r"(?P<code>[a-z]{2}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Za-z]{2}|\d{3}))?(?:@[a-z]+)?)"
_IN_STEM = re.compile(rf"(?:.*?[._-])??{_LOCALE}")
_IN_FOLDER = re.compile(rf"{_LOCALE}(?:\.lproj)?")
#: Android's qualifiers, as in `values-pt-rBR-night` and `values-b+sr+Latn`.
_ANDROID = re.compile(
    r"values(?:-m[cn]c\d+)*-(?:b\+(?P<tag>[\w+]+)|(?P<old>[a-z]{2,3}(?:-r[A-Z]{2})?))(?:-.*)?"
)


def is_language_code(text: str) -> bool:
    code = _CODE.fullmatch(text.lower())
    return code is not None and _names().get(code[1]) == code[1]


def is_also_a_word(code: str) -> bool:
    return bool(_WORDS.fullmatch(code))


def language_called(name: str) -> str | None:
    """Return the code for a heading such as `de-at`, `german` or `deutsch (de-at)`."""
    name = name.removesuffix(")").rpartition("(")[2]
    return standard_code(name) if is_language_code(name) else _names().get(name)


def language_in_path(path: PurePath) -> str | None:
    """Return the language of `de.json`, `app_de.properties`, `values-de/…` or `de/…`."""
    *folders, name = path.parts or [""]
    stem = PurePath(PurePath(name).stem if path.suffix in COMPRESSED_SUFFIXES else name).stem
    folder = next((own for own in reversed(folders) if own != "LC_MESSAGES"), "")
    if android := _ANDROID.fullmatch(folder):
        code = (android["tag"] or "").replace("+", "-") or android["old"].replace("-r", "-")
        return None if code == "car" else standard_code(code)
    found = [_IN_STEM.fullmatch(stem), _IN_FOLDER.fullmatch(folder)]
    codes = [own["code"] for own in found if own and is_language_code(own["code"][:2])]
    if len(codes) == 2 and is_also_a_word(codes[0]):  # as in `de/sign_in_to.json`
        del codes[0]
    return standard_code(codes[0]) if codes else None


@cache
def _names() -> dict[str, str]:
    """Map the codes and English names of the languages that Python's `locale` knows to codes."""
    codes = {name: alias.partition("_")[0] for name, alias in locale.locale_alias.items()}
    known = {name: code for name, code in codes.items() if len(code) == 2}
    spelt = {name: code for name, code in known.items() if name.isalpha() and len(name) > 3}
    return {code: code for code in known.values()} | spelt | _MORE_NAMES
