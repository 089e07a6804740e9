"""How each family of engines is told which languages to translate between."""

import json
import logging
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from chiasm.engines.language_tags import closest_name, names_of
from chiasm.errors import ChiasmError
from chiasm.text.language_codes import base_language

Languages = tuple[str | None, str | None]

_T5_LANGUAGES = {"de": "German", "fr": "French", "ro": "Romanian"}


@dataclass(frozen=True)
class Prompt:
    """What an engine needs around a sentence."""

    text: str = ""  # before the source's text
    source_tags: tuple[str, ...] = ()  # before its pieces
    target_tags: tuple[str, ...] = ()  # with which the translation is made to begin


class _OtherPairError(Exception):
    """Its message says what the engine does translate."""


def _settings(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes()) if path.is_file() else {}
    except ValueError as error:
        raise ChiasmError(f"{path} is damaged: {error}. Download the engine again.") from None


def _named(code: str | None, option: str) -> str:
    if code is None:
        raise ChiasmError(f"This engine knows several languages. Name yours with {option}.")
    return code


def _tags(vocabulary: Collection[str], pattern: str) -> dict[str, str]:
    """Return the tokens that match, such as `__de__` or `>>deu<<`, by the names in them."""
    return {token.strip("_<>"): token for token in vocabulary if re.fullmatch(pattern, token)}


def _marian_pair(folder: Path) -> list[str]:
    settings = _settings(folder / "tokenizer_config.json")
    return [str(settings.get(key) or "") for key in ("source_lang", "target_lang")]


def _marian(folder: Path, vocabulary: Collection[str], languages: Languages) -> Prompt:
    named, tags = _marian_pair(folder), _tags(vocabulary, ">>.+<<")
    for own, code in zip(named[: 1 if tags else 2], languages, strict=False):
        if code and _is_one_language(own) and set(names_of(own)).isdisjoint(names_of(code)):
            raise _OtherPairError(f"{named[0]} into {named[1]}")
    if not tags:
        return Prompt()
    if name := closest_name(_named(languages[1], "--target-lang"), tags):
        return Prompt(source_tags=(tags[name],))
    raise _OtherPairError(f"{named[0] or 'its source'} into {', '.join(sorted(tags)[:12])}")


def _is_one_language(name: str) -> bool:
    """OPUS-MT also names groups, such as `gmw` or `ROMANCE`. Those have no two-letter code."""
    return bool(re.fullmatch("[a-z]{2,3}", name)) and len(base_language(name) or "") == 2


def _m2m(folder: Path, vocabulary: Collection[str], languages: Languages) -> Prompt:
    """M2M-100 and NLLB."""
    known, tags = _tags(vocabulary, "__.+__|[a-z]{3}_[A-Z][a-z]{3}"), []
    for code, option in zip(languages, ("--source-lang", "--target-lang"), strict=True):
        if (name := closest_name(_named(code, option), known)) is None:
            raise _OtherPairError(f"{len(known)} languages, of which {code} is none")
        tags.append(known[name])
    return Prompt(source_tags=(tags[0],), target_tags=(tags[1],))


def _t5(folder: Path, vocabulary: Collection[str], languages: Languages) -> Prompt:
    target = _T5_LANGUAGES.get(base_language(_named(languages[1], "--target-lang")) or "")
    if target is None or base_language(languages[0] or "en") != "en":
        raise _OtherPairError(f"en into {', '.join(_T5_LANGUAGES)}")
    return Prompt(text=f"translate English to {target}: ")


class Family(NamedTuple):
    name: str
    #: Its SentencePiece files, which tell the family: one, or the source's and the target's.
    pieces: tuple[str, ...]
    prompt: Callable[[Path, Collection[str], Languages], Prompt]


_MARIAN = Family("Marian (OPUS-MT)", ("source.spm", "target.spm"), _marian)
_FAMILIES = (
    _MARIAN,
    Family("M2M-100 and NLLB", ("sentencepiece.bpe.model",), _m2m),
    Family("T5", ("spiece.model",), _t5),
)


def family_of(name: str, folder: Path) -> Family:
    for family in _FAMILIES:
        if all((folder / file).is_file() for file in family.pieces):
            return family
    files = "; ".join(f"{' '.join(own.pieces)} for {own.name}" for own in _FAMILIES)
    raise ChiasmError(
        f"The engine {name} lacks the SentencePiece files of a family that chiasm runs: {files}. "
        "If it was converted, copy them from the original into its folder, or convert it again "
        "with --copy_files and their names."
    )


def warn_of_unnamed_pair(name: str, folder: Path) -> None:
    if family_of(name, folder) is _MARIAN and not all(_marian_pair(folder)):
        logging.getLogger("chiasm").warning(
            f"The engine {name} has no tokenizer_config.json that names its languages, so the pair "
            "cannot be checked. Make sure that it is yours, or copy that file from the original."
        )


def prompt_for(
    name: str, folder: Path, vocabulary: Collection[str], languages: Languages
) -> Prompt:
    """Return the engine's prompt for these languages, or refuse them."""
    try:
        return family_of(name, folder).prompt(folder, vocabulary, languages)
    except _OtherPairError as error:
        ours = " into ".join(code or "an unnamed language" for code in languages)
        raise ChiasmError(
            f"The engine {name} translates {error}, and this model {ours}. Choose another engine, "
            "or correct the languages with --source-lang and --target-lang."
        ) from None
