"""Drafts for a translator, from all that a model folder knows.

A glossary term outranks a learned pair, which outranks a memory match, which outranks the decoder.
The decoder in turn has the phrases of the learned pairs among its rules.
"""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.execution.workers import Workers
from chiasm.formats.draft import Origin
from chiasm.formats.unit import Unit
from chiasm.kernels.arrays import Float64s
from chiasm.model.corrections import Correction, CorrectionLog, LinkedCorrection, LinkedPair, Undo
from chiasm.model.folder import open_model
from chiasm.model.model import Model, Side
from chiasm.model.parts.memory import MEMORY, match_key
from chiasm.model.parts.set_aside import log_for
from chiasm.model.rules import WrittenRule
from chiasm.model.systems import SYSTEMS, require
from chiasm.model.systems.system import Capability
from chiasm.text.markup.icu import Message, parse_message
from chiasm.text.markup.masking import mode_of, read_apart
from chiasm.text.trees.tree import Tree
from chiasm.translation.constrained.completion import complete, with_text
from chiasm.translation.constrained.dictation import vocabulary_spellings
from chiasm.translation.constrained.forcing import force, is_same_text
from chiasm.translation.constrained.request import Request
from chiasm.translation.constrained.spellings import Spellings
from chiasm.translation.constrained.splicing import continued, spliced
from chiasm.translation.corrections.checks import check_pair, check_side, markup_doubt
from chiasm.translation.corrections.pair_links import link_pair
from chiasm.translation.corrections.phrases import CorrectionPhrases
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.decoding.segment import Segment, segment_of
from chiasm.translation.decoding.source import LONGEST_SENTENCE
from chiasm.translation.decoding.unit_decoder import UnitDecoder
from chiasm.translation.exact_match import exact_match
from chiasm.translation.forest import Forest
from chiasm.translation.glossary.term_forms import TermForms
from chiasm.translation.joined import message_translations
from chiasm.translation.options import DEFAULT_OPTIONS, TranslateOptions
from chiasm.translation.result import Translation

_LOGGER = logging.getLogger("chiasm")
_BLANK = Unit("")


def _query(line: str | Unit) -> Unit:
    return line if isinstance(line, Unit) else Unit(line)


def _knows(side: Side, tokens: Sequence[str]) -> bool:
    return all(token in side.vocabulary for token in tokens)


def _caseless(*sides: Sequence[str]) -> list[list[str]]:
    return [[token.lower() for token in side] for side in sides]


class Drafter:
    """An engine, and the memory and corrections of its model. Safe to share between threads."""

    def __init__(self, line_decoder: LineDecoder, folder: Path | None) -> None:
        self.model, self._line_decoder = line_decoder.model, line_decoder
        self._phrases = CorrectionPhrases(self.model)
        self._lock = self._phrases.lock  # of all that follows, too
        self._log = None if folder is None else log_for(self.model, folder)
        self._stamp = self.model.finished_steps.get("keys", {}).get("linked", "")
        self._in_use: dict[int, LinkedCorrection] = {}  # by id, in this model's tokens
        self._by_source: dict[str, list[LinkedCorrection]] = {}
        self._forms = TermForms(self.model)
        self._has_warned = False

    @classmethod
    def open(
        cls,
        folder: Path,
        options: TranslateOptions = DEFAULT_OPTIONS,
        workers: Workers | None = None,
    ) -> Self:
        return cls(LineDecoder.of(open_model(folder), options, workers), folder)

    @classmethod
    def in_memory(cls, model: Model, options: TranslateOptions = DEFAULT_OPTIONS) -> Self:
        """Return a drafter of a model that has no folder, and so can keep no corrections."""
        return cls(LineDecoder.of(model, options), None)

    def line_decoder(self) -> LineDecoder:
        """Return the engine with the phrases learned so far. It knows no exact matches."""
        with self._lock:
            self._catch_up()
            return self._learning_line_decoder if self._in_use else self._line_decoder

    def nbest(
        self,
        lines: Sequence[str | Unit],
        k: int,
        threads: int,
        first_line: int = 1,
        trees: Sequence[Tree] | None = None,
    ) -> Iterator[list[Translation]]:
        """Yield each line's `k` best translations, with its exact matches first.

        An ICU message with no exact match is translated branch by branch.
        """
        queries = list(map(_query, lines))
        messages = {
            place: message
            for place, query in enumerate(queries)
            if (message := self._message(query, first_line + place))
        }
        pieces = [replace(queries[p], source=t) for p, own in messages.items() for t in own.texts()]
        no_trees = None if trees is None else [Tree()] * len(pieces)
        piece_lists = self._sentence_lists(pieces, k, threads, 1, no_trees)
        rest = [_BLANK if place in messages else query for place, query in enumerate(queries)]
        for place, found in enumerate(self._sentence_lists(rest, k, threads, first_line, trees)):
            if message := messages.get(place):
                lists = [next(piece_lists) for _ in message.texts()]
                yield message_translations(self.model, queries[place].source, message, lists)
            else:
                yield found

    def translate(
        self, lines: Sequence[str], threads: int = 1, trees: Sequence[Tree] | None = None
    ) -> list[Translation]:
        return [best for best, *_ in self.nbest(lines, 1, threads, trees=trees)]

    def complete(self, sentence: str, prefix: str, tree: Tree | None = None) -> Translation:
        """Return the best translation whose text starts with exactly this prefix."""
        require(self.model.system, Capability.BEAM_SEARCH, "prefix")
        query, trees = Unit(sentence), None if tree is None else [tree]
        with self._lock:
            line_decoder, matches = self.line_decoder(), self._matches(query)
        for match in matches:
            if (text := continued(prefix, match.text)) is not None:
                return with_text(match, text)
        if not prefix.strip() or self._message(query, 1):
            [draft] = self.translate([sentence], trees=trees)
            return with_text(draft, spliced(prefix, draft.text))
        decode = partial(complete, Request(line_decoder, self._spellings, sentence, prefix, tree))
        found = UnitDecoder(line_decoder, self._forms).first_honoured(query, decode)
        assert found is not None
        return found

    def force(self, source: str, target: str) -> Translation | None:
        """Return the best derivation of exactly this target, or an exact match that has it."""
        require(self.model.system, Capability.BEAM_SEARCH, "force")
        query = Unit(source)
        with self._lock:
            line_decoder, known = self.line_decoder(), self._matches(query)
        if self._message(query, 1):
            known = self.translate([source])
        if found := next((each for each in known if is_same_text(each.text, target)), None):
            return found
        decode = partial(force, Request(line_decoder, self._spellings, source, target))
        return UnitDecoder(line_decoder, self._forms).first_honoured(query, decode)

    def forest(self, sentence: str) -> Forest:
        """Return the decoder's forest. An exact match is no part of it."""
        require(self.model.system, Capability.BEAM_SEARCH, "forest")
        line_decoder = self.line_decoder()
        batch = line_decoder.batch(line_decoder.read([sentence]))
        return Forest(line_decoder, batch, line_decoder.searchers.forest(batch.numbered))

    def has_match(self, line: str | Unit) -> bool:
        with self._lock:
            self._catch_up()
            return bool(self._matches(_query(line)))

    def learn(self, source: str, target: str, place: str = "") -> int:
        """Write a correction to the log, and return its id. A warning starts with `place`."""
        log = self._own_log()
        ours, theirs = self._checked(source, target)
        pair = self._linked(ours.tokens, theirs.tokens)
        with log.locked():
            with self._lock:
                self._catch_up()
                entry = log.entry_for(source.strip(), target.strip(), pair, self._stamp)
            log.append(entry)
        if doubt := markup_doubt(ours, theirs):
            _LOGGER.warning(place + doubt)
        if not SYSTEMS[self.model.system].can(Capability.SENTENCE_RULES) and not self._has_warned:
            self._has_warned = True
            _LOGGER.warning(
                f"A model of the system {self.model.system} recalls a correction only for the very "
                "same sentence. To learn its phrases too, train with --system hiero or phrase."
            )
        return entry.correction.id

    def check(self, source: str, target: str) -> str | None:
        """Refuse a pair that `learn` would refuse. Return the warning that it would give."""
        return markup_doubt(*self._checked(source, target))

    def learned(self) -> list[Correction]:
        with self._lock:
            self._catch_up()
            return [entry.correction for entry in self._in_use.values()]

    def corrections_in_use(self) -> list[LinkedCorrection]:
        """List the corrections in force, in this model's tokens."""
        with self._lock:
            self._catch_up()
            return list(self._in_use.values())

    def undo(self, id: int) -> None:
        log = self._own_log()
        with log.locked():
            with self._lock:
                self._catch_up()
                if id not in log.in_force:
                    raise ChiasmError(
                        f"There is no correction {id!r}. `chiasm learn MODEL --list` shows the ids."
                    )
            log.append(Undo(int(id)))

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
        ours, theirs = self._read(self.model.source, source), self._read(self.model.target, target)
        check_pair(ours, theirs)
        return ours, theirs

    def _catch_up(self) -> None:
        gone, come = self._log.catch_up() if self._log else ([], [])
        for logged in gone:
            entry = self._in_use.pop(logged.correction.id)
            self._by_source[match_key(entry.correction.source)].remove(entry)
            self._phrases.remove(entry)
        for logged in come:
            entry = self._in_use[logged.correction.id] = self._in_own_tokens(logged)
            self._by_source.setdefault(match_key(entry.correction.source), []).append(entry)
            self._phrases.add(entry)

    def _in_own_tokens(self, entry: LinkedCorrection) -> LinkedCorrection:
        """Read a correction afresh: another model may have given it other tokens.

        That is slow, so tokens are trusted if this model knows them all, as after `train --add`.
        """
        (_, source, target), old = entry.correction, entry.pair
        if entry.model == self._stamp or (
            _knows(self.model.source, old.source) and _knows(self.model.target, old.target)
        ):
            return entry
        sources = self._read(self.model.source, source).tokens
        targets = self._read(self.model.target, target).tokens
        links = old.links
        if _caseless(sources, targets) != _caseless(old.source, old.target):
            hints = partial(self._phrases.index.hints, sources, targets)
            is_short = all(0 < len(side) <= LONGEST_SENTENCE for side in (sources, targets))
            links = link_pair(self.model, sources, targets, hints) if is_short else ()
        return replace(entry, pair=LinkedPair(tuple(sources), tuple(targets), links))

    @cached_property
    def _spellings(self) -> Spellings:
        return vocabulary_spellings(self.model)

    @cached_property
    def _learning_line_decoder(self) -> LineDecoder:
        return LineDecoder(replace(self._line_decoder.setup, corrections=self._phrases))

    def _message(self, query: Unit, number: int) -> Message | None:
        """Return the ICU message that a line is, if it must be taken apart."""
        if not isinstance(query.source, str) or mode_of(self.model.source.language) != "auto":
            return None
        if (message := parse_message(query.source)) is None or self.has_match(query):
            return None
        patterns = self._line_decoder.setup.constraints.patterns
        protected = [range(*found.span()) for p in patterns for found in p.finditer(query.source)]
        if all(any(c.span[0] in span for span in protected) for c in message.choices.values()):
            return None
        for text in message.texts():
            if len(text) > LONGEST_SENTENCE:  # any refusal should name the message's line
                self._line_decoder.read([text], number)
        return message

    def _sentence_lists(
        self,
        queries: Sequence[Unit],
        k: int,
        threads: int,
        first_line: int,
        trees: Sequence[Tree] | None,
    ) -> Iterator[list[Translation]]:
        with self._lock:
            decoder = UnitDecoder(self.line_decoder(), self._forms)
            matches = list(map(self._matches, queries))
        # A blank line costs nothing, and keeps the numbers of the others.
        rest = [_BLANK if len(found) >= k else q for q, found in zip(queries, matches, strict=True)]
        if trees is not None and len(trees) == len(queries):
            trees = [tree if q.source else Tree() for tree, q in zip(trees, rest, strict=True)]
        decoded = decoder.nbest(rest, k, threads, first_line, trees)
        for results, found in zip(decoded, matches, strict=True):
            texts = {match.text for match in found}
            yield [*found, *(result for result in results if result.text not in texts)][:k]

    def _matches(self, query: Unit) -> list[Translation]:
        line = query.source
        if not isinstance(line, str):
            return []  # the engine refuses it
        origins: dict[str, Origin] = {}
        if entries := self._by_source.get(match_key(line)):
            origins[entries[-1].correction.target] = "learned"
        memory = MEMORY.of(self.model)
        if memory and (target := memory.get(line, query.context, query.plural_form)):
            origins.setdefault(target, "memory")
        return [
            exact_match(self.model, line, text, origin, partial(self._whole_rule, line, text))
            for text, origin in origins.items()
            if UnitDecoder(self._line_decoder, self._forms).is_honoured(query, text)
        ]

    def _linked(self, sources: list[str], targets: list[str]) -> LinkedPair:
        def hints() -> Float64s:
            with self._lock:
                self._catch_up()
                return self._phrases.index.hints(sources, targets)

        links = link_pair(self.model, sources, targets, hints)
        return LinkedPair(tuple(sources), tuple(targets), links)

    def _whole_rule(self, source: str, target: str) -> WrittenRule:
        ours, theirs = self._read(self.model.source, source), self._read(self.model.target, target)
        links = self._linked(ours.tokens, theirs.tokens).links
        return WrittenRule(tuple(ours.surfaces), tuple(theirs.surfaces), {}, links, count=1)

    def _read(self, side: Side, line: str) -> Segment:
        """Read a line as the decoder would, but split, stem or take for a term no word of it."""
        text, markup = read_apart(
            side.language, line, self._line_decoder.setup.constraints.patterns
        )
        return segment_of(side.language.prepare(text), markup, ())
