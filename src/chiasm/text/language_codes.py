"""Language codes, however they are spelled: `de`, `deu`, `ger`, `de-at`, `de_AT` and `sr@latin`.

No code is refused. Users name their sides as they like, and `src` still has to equal `SRC`.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

#: The scripts that gettext's locale names spell out after `@`.
_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl", "devanagari": "Deva", "arabic": "Arab"}


@dataclass(frozen=True)
class LanguageCode:
    #: Two letters, if the language has such a code.
    language: str
    #: Script, region and so on, in the case that BCP 47 recommends.
    subtags: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "-".join((self.language, *self.subtags))


@lru_cache
def parse_code(code: str) -> LanguageCode:
    """Parse a BCP 47 tag, or a POSIX locale name such as `sr_RS.UTF-8@latin`."""
    locale, _, modifier = code.strip().lower().partition("@")
    language, *rest = re.split("[-_]", locale.partition(".")[0])
    subtags = [{2: tag.upper(), 4: tag.title()}.get(len(tag), tag) for tag in rest]
    if modifier in _SCRIPTS:
        subtags.insert(0, _SCRIPTS[modifier])
    elif modifier not in ("", "euro"):
        subtags.append(modifier)
    return LanguageCode(_shortest(language), tuple(subtags))


def standard_code(code: str | None) -> str | None:
    """Return the code as BCP 47 spells it (`pt-BR` for `por_br`), or None for an empty one."""
    return str(parse_code(code or "")) or None


def base_language(code: str | None) -> str | None:
    """Return the language without script or region (`zh` for `zho_CN`), or None for no code."""
    return parse_code(code or "").language or None


def codes_agree(one: str | None, other: str | None) -> bool:
    """Tell whether two standard codes are equal, or one only adds subtags to the other.

    `de` agrees with `de-AT`, which does not agree with `de-DE`.
    """
    if one is None or other is None:
        return False
    return f"{one}-".startswith(f"{other}-") or f"{other}-".startswith(f"{one}-")


def is_same_language(one: str, other: str) -> bool:
    """Tell whether two codes name one language in one script, whatever their regions."""
    return standard_code(one) == standard_code(other) or _written(one) == _written(other)


def likely_code(code: str) -> str | None:
    """Return a code with the script and region that it likely means: `zh-Hans-CN` for `zh`."""
    from langcodes import Language

    try:
        return str(Language.get(standard_code(code) or "").maximize())
    except ValueError:
        return standard_code(code)


def _written(code: str) -> tuple[str | None, str | None]:
    """Return a language, by its present code, and the script that it is likely written in."""
    from langcodes import Language

    try:
        full = Language.get(standard_code(code) or "").maximize()
    except ValueError:
        return base_language(code), None
    return "nb" if full.language == "no" else full.language, full.script


def _shortest(language: str) -> str:
    """Return the two-letter code for a three-letter one, and anything else unchanged.

    langcodes is asked about nothing else. It is slow to import, and it merges languages that
    clients keep apart: `sh` into `sr`, and Tagalog (`tl`, `tgl`) into Filipino.
    """
    if not re.fullmatch("[a-z]{3}", language):
        return language
    from langcodes import Language

    return "tl" if language == "tgl" else Language.get(language).language or language
