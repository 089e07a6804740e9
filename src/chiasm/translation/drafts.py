"""Drafts for a translator, from all that a model folder knows.

A glossary term outranks a learned pair, which outranks a memory match, which outranks the decoder.
The decoder in turn has the phrases of the learned pairs among its rules.
"""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from threading import RLock
from typing import Literal

from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.execution.workers import Workers
from chiasm.kernels.arrays import Float64s
from chiasm.model.corrections import Correction, CorrectionLog, LinkedCorrection, LinkedPair, Undo
from chiasm.model.folder import open_model
from chiasm.model.memory import match_key
from chiasm.model.model import Side
from chiasm.model.rules import WrittenRule
from chiasm.model.systems import applies
from chiasm.search.batch import Batch
from chiasm.search.features import SearchGrammar
from chiasm.text.markup.masking import mode_of, take_apart
from chiasm.text.trees.tree import Tree
from chiasm.translation.engine import Engine
from chiasm.translation.learned_rules import LearnedRules
from chiasm.translation.match import Match
from chiasm.translation.pair_links import link_pair
from chiasm.translation.result import Translation
from chiasm.translation.segment import Segment, segment_of
from chiasm.translation.source import LONGEST_SENTENCE

_LOGGER = logging.getLogger("chiasm")


def _check_side(name: str, text: str) -> None:
    if not isinstance(text, str):
        raise ChiasmError(f"The {name} is a {type(text).__name__}. Give text as a string.")
    if not text.strip():
        raise ChiasmError(f"The {name} is empty. Give a sentence and its translation.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ChiasmError(f"The {name} is not valid Unicode. Check its encoding.") from None


def _check_pair(source: Segment, target: Segment) -> None:
    if (length := max(len(source.tokens), len(target.tokens))) > LONGEST_SENTENCE:
        raise ChiasmError(
            f"The pair has a side of {length:,} words, and the limit is {LONGEST_SENTENCE:,}. "
            "Teach one sentence at a time."
        )
    ours, theirs = _markup_of(source), _markup_of(target)
    for text in theirs - ours:
        if text in ours and not text.startswith(("&", "%%")):  # those only spell a character
            raise ChiasmError(
                f"The target has {text} {theirs[text]} times, and the source has {ours[text]}. "
                "Give each placeholder and tag no more often than the source does."
            )


def _markup_of(segment: Segment) -> Counter[str]:
    markup = segment.markup
    tags = (element.opening for element in markup.elements if element.closing)
    return Counter([*(p.text for p in markup.placeholders), *(tag.text.strip() for tag in tags)])


class Drafter:
    """An engine, and the memory and corrections of its model. Safe to share between threads."""

    def __init__(self, engine: Engine, folder: Path) -> None:
        self.model, self._engine = engine.model, engine
        self._lock = RLock()  # of all that follows
        self._log = CorrectionLog(folder)
        self._by_source: dict[str, list[LinkedCorrection]] = {}
        self._rules = LearnedRules(self.model)
        self._learns_phrases = applies(self.model.system, "learned phrases")
        self._has_warned = False

    @classmethod
    def open(
        cls,
        folder: Path,
        pop_limit: int | None = None,
        keep_unknown: bool = False,
        protect: Sequence[str] = (),
        glossary: Path | None = None,
        workers: Workers | None = None,
    ) -> Self:
        model, terms = open_model(folder), None
        if glossary is not None:
            from chiasm.bilingual.glossaries import read_glossary

            terms = read_glossary(glossary, model.source.language.code, model.target.language.code)
        return cls(Engine(model, pop_limit, keep_unknown, protect, terms, workers), folder)

    def engine(self) -> Engine:
        """The decoder with the phrases learned so far, and without exact matches."""
        with self._lock:
            self._catch_up()
            has_rules = self._learns_phrases and self._log.lessons
            return self._learning_engine if has_rules else self._engine

    def nbest(
        self,
        lines: Sequence[str],
        k: int,
        threads: int,
        first_line: int = 1,
        trees: Sequence[Tree] | None = None,
    ) -> Iterator[list[Translation]]:
        """As `Engine.nbest`, but a line's exact matches come first."""
        with self._lock:
            engine = self.engine()
            matches = [self._matches(line) for line in lines]
        # A blank line costs nothing, and keeps the numbers of the others.
        rest = ["" if len(found) >= k else line for line, found in zip(lines, matches, strict=True)]
        if trees is not None and len(trees) == len(lines):
            trees = [tree if line else Tree() for tree, line in zip(trees, rest, strict=True)]
        decoded = engine.nbest(rest, k, threads, first_line, trees)
        for results, found in zip(decoded, matches, strict=True):
            texts = {match.text for match in found}
            yield [*found, *(result for result in results if result.text not in texts)][:k]

    def translate(
        self, lines: Sequence[str], threads: int = 1, trees: Sequence[Tree] | None = None
    ) -> list[Translation]:
        return [best for best, *_ in self.nbest(lines, 1, threads, trees=trees)]

    def has_match(self, line: str) -> bool:
        with self._lock:
            self._catch_up()
            return bool(self._matches(line))

    def learn(self, source: str, target: str) -> int:
        """The correction's id. It is on disk by then."""
        _check_side("source", source)
        _check_side("target", target)
        ours, theirs = self._read(self.model.source, source), self._read(self.model.target, target)
        _check_pair(ours, theirs)
        pair = self._linked(ours.tokens, theirs.tokens)
        with self._log.locked():
            with self._lock:
                self._catch_up()
                lesson = self._log.lesson_for(source.strip(), target.strip(), pair)
            self._log.append(lesson)
        if not self._learns_phrases and not self._has_warned:
            self._has_warned = True
            _LOGGER.warning(
                f"A model of the system {self.model.system} recalls a correction only for the very "
                "same sentence. To learn its phrases too, train with --system hiero or phrase."
            )
        return lesson.correction.id

    def learned(self) -> list[Correction]:
        with self._lock:
            self._catch_up()
            return [lesson.correction for lesson in self._log.lessons.values()]

    def undo(self, id: int) -> None:
        with self._log.locked():
            with self._lock:
                self._catch_up()
                if id not in self._log.lessons:
                    raise ChiasmError(
                        f"There is no correction {id!r}. `chiasm learn MODEL --list` shows the ids."
                    )
            self._log.append(Undo(int(id)))

    def _catch_up(self) -> None:
        gone, come = self._log.catch_up()
        for lesson in gone:
            self._by_source[match_key(lesson.correction.source)].remove(lesson)
            self._rules.remove(lesson)
        for lesson in come:
            self._by_source.setdefault(match_key(lesson.correction.source), []).append(lesson)
            self._rules.add(lesson)

    @cached_property
    def _learning_engine(self) -> Engine:
        return self._engine.with_model(self._rules.model, self._batch_rules)

    def _batch_rules(self, batch: Batch) -> SearchGrammar:
        with self._lock:
            return self._rules.grammar(batch)

    def _matches(self, line: str) -> list[Translation]:
        if not isinstance(line, str):
            return []  # the engine refuses it
        origins: dict[str, Literal["memory", "learned"]] = {}
        if lessons := self._by_source.get(match_key(line)):
            origins[lessons[-1].correction.target] = "learned"
        if self.model.memory and (target := self.model.memory.get(line)):
            origins.setdefault(target, "memory")
        terms = self._engine.constraints.terms
        return [
            Match(self.model, line, text, origin, partial(self._whole_rule, line, text))
            for text, origin in origins.items()
            if terms is None or terms.is_honoured(line, text)
        ]

    def _linked(self, sources: list[str], targets: list[str]) -> LinkedPair:
        def hints() -> Float64s:
            with self._lock:
                self._catch_up()
                return self._rules.index.hints(sources, targets)

        links = link_pair(self.model, sources, targets, hints)
        return LinkedPair(tuple(sources), tuple(targets), links)

    def _whole_rule(self, source: str, target: str) -> WrittenRule:
        ours, theirs = self._read(self.model.source, source), self._read(self.model.target, target)
        links = self._linked(ours.tokens, theirs.tokens).links
        return WrittenRule(tuple(ours.surfaces), tuple(theirs.surfaces), {}, links, count=1)

    def _read(self, side: Side, line: str) -> Segment:
        """As the decoder would, but with no word split, stemmed or taken for a term."""
        text, markup = take_apart(line, mode_of(side.language), self._engine.constraints.patterns)
        return segment_of(side.language.prepare(text), markup, ())
