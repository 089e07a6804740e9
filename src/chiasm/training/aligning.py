"""Aligning text for its own sake: training an aligner, saving it, and applying a saved one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from chiasm.alignment.aligner import Alignment, align
from chiasm.alignment.best.tables import AlignerTables
from chiasm.alignment.options import AlignOptions
from chiasm.errors import ChiasmError
from chiasm.execution.workers import Workers
from chiasm.model.aligner_folder import ALIGNER_FOLDER, SavedAligner, Splitter, open_aligner
from chiasm.storage.writer import writing_folder
from chiasm.text.vocabulary import decode, encode
from chiasm.training.options import Tokenization
from chiasm.training.parallel_text import ParallelText

_Split = Callable[[str], list[str]]


@dataclass(frozen=True)
class AlignedText:
    alignment: Alignment
    #: The tokens of each pair, which its links count.
    sources: list[list[str]]
    targets: list[list[str]]


def _align(
    text: ParallelText,
    splits: tuple[_Split, _Split],
    options: AlignOptions,
    workers: Workers,
    tables: AlignerTables | None = None,
) -> AlignedText:
    source_vocabulary, source = encode(map(splits[0], text.sources))
    target_vocabulary, target = encode(map(splits[1], text.targets))
    words = source_vocabulary.words(), target_vocabulary.words()
    return AlignedText(
        align(source, target, *words, options, workers, tables),
        list(decode(source_vocabulary, source)),
        list(decode(target_vocabulary, target)),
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
    return _align(text, (loaded.source, loaded.target), options, workers, loaded.tables)
