"""The corrections of a model, kept in step with its folder's log, to which others may write."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from chiasm.checks.knowledge import Knowledge
from chiasm.errors import ChiasmError
from chiasm.kernels.arrays import Float64s
from chiasm.model.corrections import Correction, CorrectionLog, LinkedCorrection, LinkedPair, Undo
from chiasm.model.model import Model, Side
from chiasm.model.parts.memory import match_key
from chiasm.model.parts.set_aside import log_for
from chiasm.model.rules import WrittenRule
from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.text.markup.masking import mode_of, read_apart
from chiasm.translation.corrections.checks import check_lengths, check_side, doubt_of
from chiasm.translation.corrections.pair_links import link_pair
from chiasm.translation.corrections.phrases import CorrectionPhrases
from chiasm.translation.decoding.segment import Segment, segment_of
from chiasm.translation.decoding.source import LONGEST_SENTENCE

_LOGGER = logging.getLogger("chiasm")


def _knows(side: Side, tokens: Sequence[str]) -> bool:
    return all(token in side.vocabulary for token in tokens)


def _caseless(*sides: Sequence[str]) -> list[list[str]]:
    return [[token.lower() for token in side] for side in sides]


class LearnedPairs:
    """Safe to share between threads. Without a folder, it has no pairs and can keep none."""

    def __init__(
        self,
        model: Model,
        folder: Path | None,
        knowledge: Knowledge,
        patterns: Sequence[re.Pattern[str]],
    ) -> None:
        self._model, self._knowledge = model, knowledge
        self._patterns = patterns  # the user's, since a language applies those that it learned
        self.phrases = CorrectionPhrases(model)
        #: Of the phrases, and of all that follows. While it is held, no other thread changes them.
        self.lock = self.phrases.lock
        self._log = None if folder is None else log_for(model, folder)
        self._stamp = model.finished_steps.get("keys", {}).get("linked", "")
        self._in_use: dict[int, LinkedCorrection] = {}  # by id, in this model's tokens
        self._by_source: dict[str, list[LinkedCorrection]] = {}
        self._has_warned = False

    def __len__(self) -> int:
        return len(self._in_use)

    def in_use(self) -> list[LinkedCorrection]:
        """List the corrections in force, in this model's tokens."""
        with self.lock:
            self.catch_up()
            return list(self._in_use.values())

    def history(self) -> list[tuple[Correction, bool]]:
        """List all that were not undone, oldest first, each with whether it answers its source."""
        with self.lock:
            self.catch_up()
            latest = {own[-1].correction.id for own in self._by_source.values() if own}
            found = [entry.correction for entry in self._in_use.values()]
            found += self._log.overruled.values() if self._log else ()
        return [(correction, correction.id in latest) for correction in sorted(found)]

    def target_of(self, source: str) -> str | None:
        """Return the latest correction of this very source. The caller holds the lock."""
        entries = self._by_source.get(match_key(source))
        return entries[-1].correction.target if entries else None

    def learn(self, source: str, target: str, place: str = "") -> int:
        """Write a correction to the log, and return its id. A warning starts with `place`."""
        log = self._own_log()
        ours, theirs = self._checked(source, target)
        doubt = self._doubt(source, target)
        pair = self._linked(ours.tokens, theirs.tokens)
        with log.locked():
            with self.lock:
                self.catch_up()
                entry = log.entry_for(source.strip(), target.strip(), pair, self._stamp)
            log.append(entry)
        if doubt:
            _LOGGER.warning(place + doubt)
        if not SYSTEMS[self._model.system].can(Capability.SENTENCE_RULES) and not self._has_warned:
            self._has_warned = True
            _LOGGER.warning(
                f"A model of the system {self._model.system} recalls a correction only for the "
                "very same sentence. To learn its phrases too, train with --system hiero or phrase."
            )
        return entry.correction.id

    def check(self, source: str, target: str) -> str | None:
        """Refuse a pair that `learn` would refuse. Return the warning that it would give."""
        self._checked(source, target)
        return self._doubt(source, target)

    def undo(self, id: int) -> None:
        """Forget a pair, however often it was taught. `id` goes last, so that a retry finishes."""
        log = self._own_log()
        with log.locked():
            for own in [*self._repeats_of(id, log), int(id)]:
                with self.lock:
                    self.catch_up()
                log.append(Undo(own))

    def _repeats_of(self, id: int, log: CorrectionLog) -> list[int]:
        """Return the ids of the other corrections that say the same."""
        with self.lock:
            self.catch_up()
            if id in log.overruled:
                return []
            if id not in self._in_use:
                raise ChiasmError(
                    f"There is no correction {id!r}. `chiasm learn MODEL --list` shows the ids."
                )
            _, source, target = self._in_use[id].correction
            others = [entry.correction for entry in self._by_source[match_key(source)]]
        return [c.id for c in others if c.id != id and match_key(c.target) == match_key(target)]

    def catch_up(self) -> None:
        """Take in what the log has gained since the last call. The caller holds the lock."""
        gone, come = self._log.catch_up() if self._log else ([], [])
        for logged in gone:
            entry = self._in_use.pop(logged.correction.id)
            self._by_source[match_key(entry.correction.source)].remove(entry)
            self.phrases.remove(entry)
        for logged in come:
            entry = self._in_use[logged.correction.id] = self._in_own_tokens(logged)
            self._by_source.setdefault(match_key(entry.correction.source), []).append(entry)
            self.phrases.add(entry)

    def whole_rule(self, source: str, target: str) -> WrittenRule:
        """Return any pair as one rule, whose words are linked as a correction's would be."""
        ours, theirs = (
            self._read(self._model.source, source),
            self._read(self._model.target, target),
        )
        links = self._linked(ours.tokens, theirs.tokens).links
        return WrittenRule(tuple(ours.surfaces), tuple(theirs.surfaces), {}, links, count=1)

    def _own_log(self) -> CorrectionLog:
        if self._log is None:
            raise ChiasmError(
                "This translator has no model folder, so it cannot keep corrections. "
                "Add the pair to its rules, or open a folder that `chiasm train` made."
            )
        return self._log

    def _checked(self, source: str, target: str) -> tuple[Segment, Segment]:
        check_side("source", source)
        check_side("target", target)
        ours, theirs = (
            self._read(self._model.source, source),
            self._read(self._model.target, target),
        )
        check_lengths(ours, theirs)
        return ours, theirs

    def _doubt(self, source: str, target: str) -> str | None:
        """Tokenised text has no markup or form to check."""
        is_raw = mode_of(self._model.source.language) == "auto"
        return doubt_of(source, target, self._knowledge) if is_raw else None

    def _in_own_tokens(self, entry: LinkedCorrection) -> LinkedCorrection:
        """Read a correction afresh: another model may have given it other tokens.

        That is slow, so tokens are trusted if this model knows them all, as after `train --add`.
        """
        (_, source, target), old = entry.correction, entry.pair
        if entry.model == self._stamp or (
            _knows(self._model.source, old.source) and _knows(self._model.target, old.target)
        ):
            return entry
        sources = self._read(self._model.source, source).tokens
        targets = self._read(self._model.target, target).tokens
        links = old.links
        if _caseless(sources, targets) != _caseless(old.source, old.target):
            hints = partial(self.phrases.index.hints, sources, targets)
            is_short = all(0 < len(side) <= LONGEST_SENTENCE for side in (sources, targets))
            links = link_pair(self._model, sources, targets, hints) if is_short else ()
        return replace(entry, pair=LinkedPair(tuple(sources), tuple(targets), links))

    def _linked(self, sources: list[str], targets: list[str]) -> LinkedPair:
        def hints() -> Float64s:
            with self.lock:
                self.catch_up()
                return self.phrases.index.hints(sources, targets)

        links = link_pair(self._model, sources, targets, hints)
        return LinkedPair(tuple(sources), tuple(targets), links)

    def _read(self, side: Side, line: str) -> Segment:
        """Read a line as the decoder would, but split, stem or take for a term no word of it."""
        text, markup = read_apart(side.language, line, self._patterns)
        return segment_of(side.language.prepare(text), markup, ())
