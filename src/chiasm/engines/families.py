"""How each family of engines is told which languages to translate between."""

import json
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chiasm.errors import ChiasmError
from chiasm.text.language_codes import base_language, parse_code

Languages = tuple[str | None, str | None]

_T5_LANGUAGES = {"de": "German", "fr": "French", "ro": "Romanian"}
#: NLLB names these by their standard variety, and not by the macrolanguage.
_VARIETIES = {
    "ara": "arb", "aze": "azj", "fas": "pes", "lav": "lvs", "mon": "khk", "msa": "zsm",
    "nep": "npi", "nor": "nob", "ori": "ory", "sqi": "als", "swa": "swh", "uzb": "uzn",
}  # fmt: skip


@dataclass(frozen=True)
class Prompt:
    """What an engine needs around a sentence."""

    source_pieces: str  # the names of its SentencePiece files
    target_pieces: str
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


def _tag_for(code: str, tags: Collection[str], layout: str) -> str | None:
    """Find a language among tags such as `__de__`, `>>deu<<` or `deu_Latn`."""
    from langcodes import Language

    names = [str(parse_code(code)).replace("-", "_"), base_language(code) or code]
    try:
        language = Language.get(str(parse_code(code)))
        short, script = language.to_alpha3(), language.maximize().script
    except (ValueError, LookupError):
        short = script = ""
    for name in filter(None, (short, _VARIETIES.get(short))):
        names += [f"{name}_{script}", name]
    return next((layout.format(name) for name in names if layout.format(name) in tags), None)


def _marian(folder: Path, vocabulary: Collection[str], languages: Languages) -> Prompt:
    settings = _settings(folder / "tokenizer_config.json")
    named = [str(settings.get(key) or "") for key in ("source_lang", "target_lang")]
    tags = [token for token in vocabulary if re.fullmatch(">>.+<<", token)]
    for own, code in zip(named[: 1 if tags else 2], languages, strict=False):
        if code and _is_one_language(own) and base_language(own) != base_language(code):
            raise _OtherPairError(f"{named[0]} into {named[1]}")
    if not tags:
        return Prompt("source.spm", "target.spm")
    if tag := _tag_for(_named(languages[1], "--target-lang"), tags, ">>{}<<"):
        return Prompt("source.spm", "target.spm", source_tags=(tag,))
    raise _OtherPairError(f"{named[0]} into {', '.join(tag[2:-2] for tag in tags[:12])}")


def _is_one_language(name: str) -> bool:
    """OPUS-MT also names groups, such as `gmw` or `ROMANCE`. Those have no two-letter code."""
    return bool(re.fullmatch("[a-z]{2,3}", name)) and len(base_language(name) or "") == 2


def _m2m(folder: Path, vocabulary: Collection[str], languages: Languages) -> Prompt:
    """M2M-100 and NLLB."""
    layout, tags = "__{}__" if "__en__" in vocabulary else "{}", []
    known = {token for token in vocabulary if re.fullmatch("__.+__|[a-z]{3}_[A-Z][a-z]{3}", token)}
    for code, option in zip(languages, ("--source-lang", "--target-lang"), strict=True):
        if (tag := _tag_for(_named(code, option), known, layout)) is None:
            raise _OtherPairError(f"{len(known)} languages, of which {code} is none")
        tags.append(tag)
    pieces = "sentencepiece.bpe.model"
    return Prompt(pieces, pieces, source_tags=(tags[0],), target_tags=(tags[1],))


def _t5(folder: Path, vocabulary: Collection[str], languages: Languages) -> Prompt:
    target = _T5_LANGUAGES.get(base_language(_named(languages[1], "--target-lang")) or "")
    if target is None or base_language(languages[0] or "en") != "en":
        raise _OtherPairError(f"en into {', '.join(_T5_LANGUAGES)}")
    return Prompt("spiece.model", "spiece.model", text=f"translate English to {target}: ")


#: By the file that tells the family.
_FAMILIES: dict[str, Callable[[Path, Collection[str], Languages], Prompt]] = {
    "source.spm": _marian,
    "sentencepiece.bpe.model": _m2m,
    "spiece.model": _t5,
}


def check_family(name: str, folder: Path) -> None:
    if not any((folder / file).is_file() for file in _FAMILIES):
        raise ChiasmError(
            f"The engine {name} has none of the files {', '.join(_FAMILIES)}. Give one of Marian "
            "(OPUS-MT), M2M-100, NLLB or T5, with its SentencePiece files."
        )


def prompt_for(
    name: str, folder: Path, vocabulary: Collection[str], languages: Languages
) -> Prompt:
    """Return the engine's prompt for these languages, or refuse them."""
    family = next(own for file, own in _FAMILIES.items() if (folder / file).is_file())
    try:
        return family(folder, vocabulary, languages)
    except _OtherPairError as error:
        ours = " into ".join(code or "an unnamed language" for code in languages)
        raise ChiasmError(
            f"The engine {name} translates {error}, and this model {ours}. Choose another engine, "
            "or correct the languages with --source-lang and --target-lang."
        ) from None
