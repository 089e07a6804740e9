"""Further corpora and dictionaries, which a model learns from beside its main text.

They are aligned with the main text and give rules, and tuned features tell each one's rules apart.
They are never held out, and are no part of the memory or of the fuzzy matches.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair
from chiasm.grammar.options import DICTIONARY_FEATURE, corpus_feature
from chiasm.model.model import Model
from chiasm.model.parts.originals import ORIGINALS, KeptText
from chiasm.text.string_table import StringTable
from chiasm.training.borrowing import borrowed
from chiasm.training.options import TrainOptions
from chiasm.training.parallel_text import (
    GIVEN_PAIRS,
    PairsOrPaths,
    ParallelText,
    Places,
    is_path,
    listed,
    load,
    load_with_languages,
)
from chiasm.training.sentence_pairs import sentence_pairs

#: Each has a feature on every rule, which tuning must weigh.
MOST_CORPORA = 15


@dataclass(frozen=True)
class FurtherText:
    corpora: tuple[ParallelText, ...] = ()
    dictionary: ParallelText | None = None

    def by_feature(self) -> dict[str, ParallelText]:
        """Return the texts in the order in which they follow the main one, which is corpus 1."""
        texts = {corpus_feature(number): text for number, text in enumerate(self.corpora, 2)}
        return texts | ({DICTIONARY_FEATURE: self.dictionary} if self.dictionary else {})

    def after(self, main: ParallelText) -> ParallelText:
        """Return all the pairs as one text, in which each knows its place."""
        texts = [main, *self.by_feature().values()]
        if len(texts) == 1:
            return main
        files = [own for t in texts for own in t.places.files or [t.name] * len(t.sources)]
        lines = [own for t in texts for own in t.places.lines or range(1, len(t.sources) + 1)]
        text_files = main.places.text_files if main.is_from_memories else (main.name,)
        return ParallelText(
            " and ".join(text.name for text in texts),
            [source for text in texts for source in text.sources],
            [references for text in texts for references in text.references],
            Places(files, lines, (*text_files, *(text.name for text in self.corpora))),
            main.skipped,
        )

    def kept(self) -> tuple[KeptText, ...]:
        return tuple(
            KeptText(
                text.name,
                text is self.dictionary,
                StringTable.of(side for pair in _pairs(text) for side in pair),
            )
            for text in self.by_feature().values()
        )


NO_FURTHER_TEXT = FurtherText()


def _pairs(text: ParallelText) -> list[tuple[str, str]]:
    return list(zip(text.sources, text.targets, strict=True))


def _text(name: str, pairs: Iterable[tuple[str, str]], lines: Sequence[int] = ()) -> ParallelText:
    rows = list(pairs)
    return ParallelText(name, [s for s, _ in rows], [[t] for _, t in rows], Places((), lines))


def read_corpora(
    corpora: Sequence[PairsOrPaths], encoding: str, options: TrainOptions
) -> list[ParallelText]:
    languages = LanguagePair(options.source_lang, options.target_lang)
    return [load_with_languages(data, encoding, languages)[0] for data in corpora]


def prepared_corpora(
    corpora: Iterable[ParallelText], main: ParallelText | None, options: TrainOptions
) -> list[ParallelText]:
    """Return the sentence pairs to learn from beside the main text."""
    found = []
    for given in corpora:
        chosen = borrowed(given, main)
        if text := sentence_pairs(chosen, options):
            pairs, lines = _pairs(text), text.places.lines
            if chosen is not given:  # another program's copies are not worth a warning
                rows = [row for row, (source, target) in enumerate(pairs) if source != target]
                pairs, lines = [pairs[row] for row in rows], [lines[row] for row in rows]
            found.append(_text(text.name, pairs, lines))
    return found


def _entries(data: PairsOrPaths, encoding: str, options: TrainOptions) -> list[ParallelText]:
    from chiasm.formats.glossaries import read_glossary

    rows = listed(data)
    if not all(map(is_path, rows)):
        return [_text("the given dictionary", _pairs(load(rows, encoding)))]
    codes = options.source_lang, options.target_lang
    return [
        _text(str(path), ((t.source, t.target) for t in read_glossary(path, *codes, encoding)))
        for path in map(Path, rows)
    ]


def _kept(earlier: Model | None, is_dictionary: bool) -> list[ParallelText]:
    originals = earlier and ORIGINALS.of(earlier)
    texts = [(own, list(own.pairs)) for own in (originals.further if originals else ())]
    return [
        _text(own.name, zip(sides[::2], sides[1::2], strict=True))
        for own, sides in texts
        if own.is_dictionary == is_dictionary
    ]


def _grown(kept: ParallelText, new: ParallelText) -> ParallelText:
    known = set(_pairs(kept))
    return _text(kept.name, [*_pairs(kept), *(pair for pair in _pairs(new) if pair not in known)])


def _check_directions(inputs: Sequence[PairsOrPaths], options: TrainOptions) -> None:
    from chiasm.training.inputs.paths import FilePair, check_directions, stands_alone

    named: list[Any] = [
        data for data in inputs if isinstance(data, list | tuple) and len(data) == 2
    ]
    pairs = [FilePair(*map(Path, data)) for data in named if all(map(is_path, data))]
    pairs = [pair for pair in pairs if not any(map(stands_alone, pair))]
    check_directions(pairs, LanguagePair(options.source_lang, options.target_lang))


def each_corpus(corpora: Sequence[PairsOrPaths] | None) -> list[PairsOrPaths]:
    """Return the corpora. Refuse one that was given without a list around it."""
    from chiasm.training.inputs.paths import stands_alone

    rows: list[Any] = [corpora] if is_path(corpora) else [] if corpora is None else list(corpora)
    for row in rows:
        if is_path(row) and not stands_alone(Path(row)):
            raise ChiasmError(
                f"The corpus {row!s:.200} is no memory, and has no partner. Give text files in "
                'pairs: --corpus b.en,b.de, or in Python corpora=[("b.en", "b.de")].'
            )
    return rows


def load_further(
    main: PairsOrPaths,
    main_text: ParallelText,
    corpora: Sequence[PairsOrPaths],
    dictionary: PairsOrPaths | None,
    encoding: str,
    options: TrainOptions,
    earlier: Model | None,
) -> FurtherText:
    """Read what was given, after what an earlier model kept.

    A corpus that repeats counts once, and one of the same files gains their new pairs.
    """
    if corpora:
        _check_directions([main, *corpora], options)
    by_name = {text.name: text for text in _kept(earlier, False)}
    for text in prepared_corpora(read_corpora(corpora, encoding, options), main_text, options):
        if text.name == GIVEN_PAIRS:
            text = replace(text, name=f"the pairs of corpus {len(by_name) + 2}")
        by_name[text.name] = _grown(by_name[text.name], text) if text.name in by_name else text
    distinct = {tuple(_pairs(text)): text for text in by_name.values()}
    if len(distinct) > MOST_CORPORA:
        raise ChiasmError(
            f"There are {len(distinct):,} further corpora, and the limit is {MOST_CORPORA}. "
            "Join those that are alike."
        )
    lists = [
        *_kept(earlier, True),
        *_entries(() if dictionary is None else dictionary, encoding, options),
    ]
    entries = dict.fromkeys(pair for text in lists for pair in _pairs(text))
    name = " and ".join(dict.fromkeys(own for text in lists for own in text.name.split(" and ")))
    return FurtherText(tuple(distinct.values()), _text(name, entries) if entries else None)
