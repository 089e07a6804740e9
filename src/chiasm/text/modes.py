"""The `Language` of each mode of tokenising: learned from text, or as it was saved."""

from collections.abc import Mapping, Sequence
from typing import Any

from chiasm.kernels.arrays import Array
from chiasm.text.characters import clusters, token_of
from chiasm.text.corpus import Sentences
from chiasm.text.language import CharacterLanguage, Language, Mode
from chiasm.text.raw_language import RawLanguage
from chiasm.text.tokenizer import split_on_spaces
from chiasm.text.vocabulary import Vocabulary, encode, respell


def learn_language(
    lines: Sequence[str], mode: Mode = "auto", code: str | None = None
) -> tuple[Language, Vocabulary, Sentences]:
    """Return the language of some training text, its model tokens, and its lines as their ids."""
    if mode == "none":
        return Language(code), *encode(map(split_on_spaces, lines))
    if mode == "char":
        return CharacterLanguage(code), *respell(*encode(map(clusters, lines)), token_of)
    return RawLanguage.from_lines(lines, code)


def saved_language(settings: Mapping[str, Any], arrays: Mapping[str, Array]) -> Language:
    """Return the language that had these `settings` and `arrays`."""
    if settings["mode"] == "none":
        return Language(settings["code"])
    if settings["mode"] == "char":
        return CharacterLanguage(settings["code"])
    return RawLanguage.from_parts(settings, arrays)
