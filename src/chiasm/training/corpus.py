"""The first steps of training: from lines of text to aligned sentences of word ids."""

import logging
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from chiasm.alignment.aligner import align
from chiasm.alignment.best.tables import AlignerTables
from chiasm.alignment.drift import find_drift
from chiasm.alignment.options import AlignOptions
from chiasm.alignment.skipped import warn_of_skipped
from chiasm.errors import ChiasmError
from chiasm.execution.workers import Workers
from chiasm.grammar.options import DICTIONARY_FEATURE
from chiasm.kernels.arrays import Bools, Float32s, Int32s, Int64s, starts_of
from chiasm.model.model import Examples, Side
from chiasm.text.corpus import Links, Sentences
from chiasm.text.form.endings import Endings
from chiasm.text.language import Language
from chiasm.text.markup.masking import masked
from chiasm.text.segmentation import unsegmented_script
from chiasm.text.vocabulary import Vocabulary
from chiasm.training.dictionary_links import with_entries_linked, with_entries_repeated
from chiasm.training.further_text import NO_FURTHER_TEXT, FurtherText
from chiasm.training.given_links import GivenLinks
from chiasm.training.inputs.verses import RANGE_CAUSE, has_range_mark
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import ParallelText, Places
from chiasm.training.raw_text import TokenizedText, read_raw_text

#: On either side. Words, links and rules are numbered in 32 bits.
MOST_WORDS = 1_000_000_000

_log = logging.getLogger("chiasm")


@dataclass(frozen=True)
class Corpus:
    """Every line of the training text, whether it is used or not."""

    name: str
    source: Side
    target: Side
    source_text: Sentences
    target_text: Sentences
    mono_text: Sentences
    places: Places
    used: Int64s  # rows
    skipped: dict[str, int]  # by cause
    endings: Endings | None  # of raw text, whose final marks were cut off
    further_pairs: dict[str, int]  # by feature, how many of the last used rows each text has


@dataclass(frozen=True)
class Pairs:
    """The pairs that are used. They owe nothing to file names or to the words of further text."""

    source: Sentences
    target: Sentences
    source_vocabulary: Vocabulary
    target_vocabulary: Vocabulary
    lines: Int32s  # in the training files
    further_pairs: dict[str, int]

    @property
    def entry_rows(self) -> range:
        """Return the rows that are a dictionary's."""
        size = len(self.lines)
        return range(size - self.further_pairs.get(DICTIONARY_FEATURE, 0), size)

    def with_links(self, links: Links) -> Examples:
        return Examples(source=self.source, target=self.target, links=links, lines=self.lines)


@dataclass(frozen=True)
class Linked:
    examples: Examples
    aligner: AlignerTables | None  # unless the links were given
    drift: int | None  # the example near which the two sides stop matching


def _copies(text: ParallelText, is_usable: Bools) -> Bools:
    """Mark the lines that nobody translated. Where most are alike, copying is the task.

    A memory's units are never marked: a translator chose to leave `OK` as it is.
    """
    places, rows = text.places, np.flatnonzero(is_usable).tolist()
    copies = np.zeros(len(is_usable), bool)
    copies[rows] = [
        text.sources[row].strip() == text.references[row][0].strip() and places.is_text(row)
        for row in rows
    ]
    return copies & (2 * copies.sum() <= len(rows))


def _usable_rows(
    text: ParallelText, source: Sentences, target: Sentences, options: TrainOptions
) -> tuple[Int64s, dict[str, int]]:
    settings = options.all_settings
    longest = settings.max_sentence_length
    unit = "character" if options.tokenize == "char" else "word"
    limit = f"{longest} {unit}{'s' * (longest > 1)}"
    lengths = np.stack([source.lengths(), target.lengths()])
    pairs = zip(text.sources, text.targets, strict=True)
    is_left, faults = np.ones(len(source), bool), {}
    for cause, rows in {
        RANGE_CAUSE: np.fromiter(map(has_range_mark, pairs), bool),
        "an empty side": lengths.min(axis=0) == 0,
        f"more than {limit}": lengths.max(axis=0) > longest,
    }.items():
        faults[cause], is_left = is_left & rows, is_left & ~rows
    if settings.skip_copies:
        faults["the same text on both sides"] = _copies(text, is_left)
    used = np.flatnonzero(~np.any(list(faults.values()), axis=0))
    if len(used) == 0:
        raise ChiasmError(
            f"There are no sentence pairs to learn from in {text.name}. A pair needs 1 to "
            f"{limit} on each side, and a line of its own."
        )
    skipped = {cause: np.flatnonzero(rows) for cause, rows in faults.items() if rows.any()}
    for cause, rows in skipped.items():
        warn_of_skipped(rows, cause, text.places.describe if text.is_from_memories else None)
    return used, text.skipped | {cause: len(rows) for cause, rows in skipped.items()}


def _further_pairs(main: ParallelText, further: FurtherText, used: Int64s) -> dict[str, int]:
    texts = [main, *further.by_feature().values()]
    sizes = np.diff(np.searchsorted(used, starts_of([len(text.sources) for text in texts])))
    for text, size in zip(texts, sizes, strict=True):
        if size == 0:
            raise ChiasmError(
                f"There are no sentence pairs to learn from in {text.name}. A pair needs words on "
                "each side, and a line of its own."
            )
    return dict(zip(further.by_feature(), sizes[1:].tolist(), strict=True))


def _warn_if_unsegmented(name: str, side: str, lines: list[str]) -> None:
    if script := unsegmented_script(lines):
        _log.warning(
            f"The {side} text of {name} is in {script}, which has no spaces between its words, so "
            "whole phrases are learned as words. Put a space or U+200B between the words, with a "
            "segmenter such as ICU's, or train with --tokenize char."
        )


def _read(
    sources: list[str], targets: list[str], options: TrainOptions, has_links: bool, main_pairs: int
) -> TokenizedText:
    codes = options.source_lang, options.target_lang
    if options.tokenize == "auto" and not has_links:
        return read_raw_text(sources, targets, codes, main_pairs)
    sides, texts = [], []
    for lines, code in zip((sources, targets), codes, strict=True):
        # Links that are given count the tokens of the text as it stands, markup and all.
        lines = lines if has_links else [masked(line, options.tokenize) for line in lines]
        language, vocabulary, text = Language.learn(lines, options.tokenize, code)
        sides.append(Side(language, vocabulary))
        texts.append(text)
    return TokenizedText(sides[0], sides[1], texts[0], texts[1])


def tokenize(
    main: ParallelText,
    mono: list[str],
    options: TrainOptions,
    given: GivenLinks | None = None,
    further: FurtherText = NO_FURTHER_TEXT,
) -> Corpus:
    text = further.after(main)
    source, target, source_text, all_target_text, endings = _read(
        text.sources, text.targets + mono, options, given is not None, len(main.sources)
    )
    if (words := max(len(source_text.words), len(all_target_text.words))) > MOST_WORDS:
        raise ChiasmError(
            f"{text.name}: a side has {words:,} words, and the limit is {MOST_WORDS:,}. "
            "Give less text."
        )
    if options.tokenize == "auto":
        for side, lines in (("source", text.sources), ("target", text.targets)):
            _warn_if_unsegmented(text.name, side, lines)
    target_text = all_target_text.between(0, len(source_text))
    mono_text = all_target_text.between(len(source_text), len(all_target_text))
    used, skipped = _usable_rows(text, source_text, target_text, options)
    return Corpus(
        text.name,
        source,
        target,
        source_text,
        target_text,
        mono_text.replace(starts=np.unique(mono_text.starts)),  # without its empty lines
        text.places,
        used,
        skipped,
        endings,
        _further_pairs(main, further, used),
    )


def used_pairs(corpus: Corpus) -> Pairs:
    def words_of(side: Side, text: Sentences) -> Vocabulary:
        return side.vocabulary.first(int(text.words.max()) + 1)

    source, target = corpus.source_text, corpus.target_text
    vocabularies = words_of(corpus.source, source), words_of(corpus.target, target)
    if len(corpus.used) < len(source):
        source, target = source.select(corpus.used), target.select(corpus.used)
    return Pairs(
        source, target, *vocabularies, corpus.places.lines_of(corpus.used), corpus.further_pairs
    )


def _drift(pairs: Pairs, scores: Float32s) -> int | None:
    """Look in each corpus by itself, since one may be harder than the last."""
    sizes = [size for name, size in pairs.further_pairs.items() if name != DICTIONARY_FEATURE]
    starts = starts_of([len(pairs.lines) - sum(pairs.further_pairs.values()), *sizes]).tolist()
    for start, stop in pairwise(starts):
        sides = pairs.source.between(start, stop), pairs.target.between(start, stop)
        if (drift := find_drift(*sides, scores[start:stop])) is not None:
            return start + drift
    return None


def link_words(pairs: Pairs, options: AlignOptions, workers: Workers) -> Linked:
    words = pairs.source_vocabulary.words(), pairs.target_vocabulary.words()
    sides, entries = (pairs.source, pairs.target), pairs.entry_rows
    source, target = (with_entries_repeated(side, entries) for side in sides)
    alignment = align(source, target, *words, options, workers)
    links = with_entries_linked(alignment.links, *sides, entries)
    return Linked(pairs.with_links(links), alignment.tables, _drift(pairs, alignment.scores))


def given_links(corpus: Corpus, pairs: Pairs, given: GivenLinks) -> Linked:
    links = given.parsed(corpus.source_text, corpus.target_text).select(corpus.used)
    return Linked(pairs.with_links(links), aligner=None, drift=None)


def warn_of_drift(corpus: Corpus, linked: Linked) -> None:
    if linked.drift is not None:
        place = corpus.places.describe(int(corpus.used[linked.drift]))
        _log.warning(
            f"The pairs of {corpus.name} stop matching near {place}. "
            "Look there for a line that one side lacks."
        )
