"""Aligning text for its own sake: training an aligner, saving it, and applying a saved one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from chiasm.alignment.aligner import Alignment, align
from chiasm.alignment.best.tables import AlignerTables
from chiasm.alignment.options import AlignOptions
from chiasm.alignment.word_pairs import WordPair, pairs_of_lexicons, pairs_of_tables
from chiasm.errors import ChiasmError
from chiasm.execution.workers import Workers
from chiasm.formats.language_pair import LanguagePair
from chiasm.model.aligner_folder import ALIGNER_FOLDER, SavedAligner, Splitter, open_aligner
from chiasm.model.folder import open_model
from chiasm.storage.writer import writing_folder
from chiasm.text.reading import iter_lines
from chiasm.text.vocabulary import decode, encode
from chiasm.toolkits.fast_align import split_pairs
from chiasm.training import parallel_text
from chiasm.training.blank_words import warn_of_blank_words
from chiasm.training.inputs.paths import stands_alone
from chiasm.training.options import Tokenization
from chiasm.training.parallel_text import PairsOrPaths, ParallelText, is_path

_Split = Callable[[str], list[str]]


@dataclass(frozen=True)
class AlignedText:
    alignment: Alignment
    #: The tokens of each pair, which its links count.
    sources: list[list[str]]
    targets: list[list[str]]
    lexicon: Callable[[], list[WordPair]]


@dataclass(frozen=True)
class _TokenLists(ParallelText):
    """Pairs that came as tokens. A token may hold a space, so their text cannot stand for them."""

    sides: tuple[list[list[str]], list[list[str]]] = field(kw_only=True)


def _is_tokens(side: Any) -> bool:
    return isinstance(side, list | tuple | np.ndarray)


def _token_lists(row: Any, number: int) -> list[list[str]]:
    if not (
        _is_tokens(row)
        and len(row) == 2
        and all(_is_tokens(side) and all(isinstance(t, str) and t for t in side) for side in row)
    ):
        raise ChiasmError(
            f"Pair {number} is {row!r:.60}. Give two lists of tokens, each a string that is not "
            "empty; or give two strings in every pair."
        )
    return [list(map(str, side)) for side in row]


def _read(rows: list[Any], encoding: str, languages: LanguagePair) -> ParallelText:
    """Read what training reads, or one file of `source ||| target` lines."""
    if len(rows) == 1 and is_path(rows[0]) and not stands_alone(path := Path(rows[0])):
        return parallel_text.load(split_pairs(iter_lines(path, encoding), str(path)), encoding)
    return parallel_text.load_with_languages(rows, encoding, languages, keeps_rows=True)[0]


def load_pairs(
    pairs: PairsOrPaths, encoding: str, tokenize: Tokenization | None, languages: LanguagePair
) -> ParallelText:
    rows: list[Any] = (
        [pairs] if isinstance(pairs, str) or not isinstance(pairs, Iterable) else list(pairs)
    )
    if not (rows and _is_tokens(rows[0]) and any(map(_is_tokens, rows[0]))):
        return _read(rows, encoding, languages)
    if tokenize not in (None, "none"):
        raise ChiasmError(f"The pairs are tokens already. Leave out tokenize={tokenize!r}.")
    tokens = [_token_lists(row, number) for number, row in enumerate(rows, 1)]
    sources, targets = [pair[0] for pair in tokens], [pair[1] for pair in tokens]
    return _TokenLists(
        "the given pairs",
        list(map(" ".join, sources)),
        [[" ".join(target)] for target in targets],
        sides=(sources, targets),
    )


def _align(
    text: ParallelText,
    splits: tuple[_Split, _Split],
    options: AlignOptions,
    workers: Workers,
    tables: AlignerTables | None = None,
) -> AlignedText:
    sides = map(splits[0], text.sources), map(splits[1], text.targets)
    (source_vocabulary, source), (target_vocabulary, target) = map(
        encode, text.sides if isinstance(text, _TokenLists) else sides
    )
    warn_of_blank_words(f"the source side of {text.name}", source_vocabulary, source)
    warn_of_blank_words(f"the target side of {text.name}", target_vocabulary, target)
    words = source_vocabulary.words(), target_vocabulary.words()
    alignment = align(source, target, *words, options, workers, tables)
    lexicon: Callable[[], list[WordPair]] = list
    if alignment.lexicons:
        lexicon = partial(pairs_of_lexicons, *alignment.lexicons, *words)
    elif tables := tables or alignment.tables:
        lexicon = partial(pairs_of_tables, tables)
    return AlignedText(
        alignment,
        list(decode(source_vocabulary, source)),
        list(decode(target_vocabulary, target)),
        lexicon,
    )


def _check_model(option: str, options: AlignOptions) -> None:
    if options.model != "best":
        raise ChiasmError(
            f"{option} does not apply to --model {options.model}, because only best can be "
            "saved. Leave out one of the two."
        )


def train_aligner(
    text: ParallelText,
    options: AlignOptions,
    tokenize: Tokenization,
    folder: Path | None,
    workers: Workers,
) -> AlignedText:
    """Train an aligner and link the text. With a folder, save the aligner there."""
    splits = Splitter.for_lines(text.sources, tokenize), Splitter.for_lines(text.targets, tokenize)
    if folder is None:
        return _align(text, splits, options, workers)
    _check_model("--save", options)
    with writing_folder(ALIGNER_FOLDER, folder, "align") as writer:
        aligned = _align(text, splits, options, workers)
        if aligned.alignment.tables is None:
            raise ChiasmError(
                f"There are no sentence pairs to learn from in {text.name}, so there is no "
                "aligner to save. A pair needs words on both sides."
            )
        writer.save(SavedAligner(*splits, aligned.alignment.tables))
    return aligned


def apply_aligner(
    text: ParallelText,
    options: AlignOptions,
    tokenize: Tokenization | None,
    folder: Path,
    workers: Workers,
) -> AlignedText:
    _check_model("--load", options)
    loaded = open_aligner(folder)
    if tokenize not in (None, loaded.mode):
        raise ChiasmError(
            f"{folder} was made with --tokenize {loaded.mode}, so --tokenize {tokenize} does not "
            "apply to it. Leave the option out."
        )
    aligned = _align(text, (loaded.source, loaded.target), options, workers, loaded.tables)
    if isinstance(loaded.source, Splitter) or isinstance(text, _TokenLists):
        return aligned
    model = open_model(folder)  # its own tokens have spacing marks, and may be in another case
    return replace(
        aligned,
        sources=[model.source.language.prepare(line).surfaces for line in text.sources],
        targets=[model.target.language.prepare(line).surfaces for line in text.targets],
    )
