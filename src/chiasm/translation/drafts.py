"""Drafts for a translator, from all that a model folder knows.

A glossary term outranks a learned pair, which outranks a memory match, which outranks the decoder.
The decoder in turn has the phrases of the learned pairs among its rules.

A unit's n-best list goes through `CheckedLists`, which lets no error through; `MessageLists`, which
takes an ICU message apart; `SentenceLists`, which puts exact matches first; `UnitDecoder`, which
keeps to the glossary; and `LineDecoder`. With an engine that reads markup, `EngineLists` stands
before them all.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from typing_extensions import Self

from chiasm.execution.workers import Workers
from chiasm.formats.unit import Unit
from chiasm.model.corrections import Correction, LinkedCorrection
from chiasm.model.folder import open_model
from chiasm.model.parts.base_engine import at_server
from chiasm.model.systems import require
from chiasm.model.systems.system import Capability
from chiasm.text.trees.tree import Tree
from chiasm.translation.base_engine.opening import engine_of
from chiasm.translation.constrained.completion import with_text
from chiasm.translation.constrained.splicing import continued
from chiasm.translation.corrections.learned_pairs import LearnedPairs
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.drafting.checked import CheckedLists
from chiasm.translation.drafting.engine_lists import EngineLists
from chiasm.translation.drafting.forced import ForcedDrafts
from chiasm.translation.drafting.knowledge import knowledge_of
from chiasm.translation.drafting.messages import MessageLists
from chiasm.translation.drafting.sentences import SentenceLists
from chiasm.translation.forest import Forest
from chiasm.translation.options import DEFAULT_OPTIONS, TranslateOptions
from chiasm.translation.result import Translation


def _unit(line: str | Unit) -> Unit:
    return line if isinstance(line, Unit) else Unit(line)


class Drafter:
    """A decoder, and the memory and corrections of its model. Safe to share between threads."""

    def __init__(self, line_decoder: LineDecoder, folder: Path | None) -> None:
        self.model, self.folder = line_decoder.model, folder
        setup = line_decoder.setup
        self._learned = LearnedPairs(
            self.model, folder, knowledge_of(setup), setup.constraints.patterns
        )
        self._sentences = SentenceLists(line_decoder, self._learned)
        self._messages = MessageLists(line_decoder, self._sentences)
        self._checked = CheckedLists(setup, self._messages)
        self._forced = ForcedDrafts(self.model, self._sentences, self._messages)
        #: If there is one, units should come whole, and not as sentences.
        self.engine_lists: EngineLists | None = None
        if (engine := engine_of(self.model)) and engine.reads_markup:
            self.engine_lists = EngineLists(
                engine, line_decoder, self._learned, self._sentences, self._checked
            )

    @classmethod
    def open(
        cls,
        folder: Path,
        options: TranslateOptions = DEFAULT_OPTIONS,
        workers: Workers | None = None,
    ) -> Self:
        model = at_server(open_model(folder), options.base)
        return cls(LineDecoder.of(model, options, workers), folder)

    @property
    def languages(self) -> tuple[str | None, str | None]:
        return self.model.source.language.code, self.model.target.language.code

    def line_decoder(self) -> LineDecoder:
        """Return the decoder with the phrases learned so far. It knows no exact matches."""
        return self._sentences.line_decoder()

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
        lists = self.engine_lists or self._checked
        return lists.nbest(list(map(_unit, lines)), k, threads, first_line, trees)

    def own_drafts(self, units: Sequence[Unit], threads: int) -> Iterator[Translation]:
        """Yield each unit's best translation, without asking a server."""
        return (best for [best] in self._checked.nbest(units, 1, threads, 1, None))

    def translate(
        self, lines: Sequence[str], threads: int = 1, trees: Sequence[Tree] | None = None
    ) -> list[Translation]:
        return [best for best, *_ in self.nbest(lines, 1, threads, trees=trees)]

    def complete(self, sentence: str, prefix: str, tree: Tree | None = None) -> Translation:
        """Return the best translation whose text starts with exactly this prefix."""
        if self.engine_lists:
            [best] = self.translate([sentence], trees=None if tree is None else [tree])
            if (text := continued(prefix, best.text)) is not None:
                return with_text(best, text)
        return self._forced.complete(sentence, prefix, tree)

    def force(self, source: str, target: str) -> Translation | None:
        """Return the best derivation of exactly this target, or an exact match that has it."""
        return self._forced.force(source, target)

    def forest(self, sentence: str) -> Forest:
        """Return the decoder's forest. An exact match is no part of it."""
        require(self.model.system, Capability.BEAM_SEARCH, "forest")
        line_decoder = self.line_decoder()
        batch = line_decoder.batch(line_decoder.read([sentence]))
        return Forest(line_decoder, batch, line_decoder.searchers.forest(batch.numbered))

    def has_match(self, line: str | Unit) -> bool:
        return self._sentences.matches.has(_unit(line))

    def learn(self, source: str, target: str, place: str = "") -> int:
        """Write a correction to the log, and return its id. A warning starts with `place`."""
        return self._learned.learn(source, target, place)

    def check(self, source: str, target: str) -> str | None:
        """Refuse a pair that `learn` would refuse. Return the warning that it would give."""
        return self._learned.check(source, target)

    def learned(self) -> list[Correction]:
        return [entry.correction for entry in self._learned.in_use()]

    def corrections_in_use(self) -> list[LinkedCorrection]:
        """List the corrections in force, in this model's tokens."""
        return self._learned.in_use()

    def correction_history(self) -> list[tuple[Correction, bool]]:
        return self._learned.history()

    def undo(self, id: int) -> None:
        self._learned.undo(id)
