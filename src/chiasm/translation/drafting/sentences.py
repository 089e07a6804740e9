"""The n-best list of a unit that is translated whole: its exact matches, then the decoder's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from chiasm.formats.unit import Unit
from chiasm.text.trees.tree import Tree
from chiasm.translation.corrections.learned_pairs import LearnedPairs
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.decoding.unit_decoder import UnitDecoder
from chiasm.translation.drafting.matching import ExactMatches
from chiasm.translation.glossary.term_forms import TermForms
from chiasm.translation.result import Translation

#: Stands in for a unit that needs no decoding. It costs little, and keeps the others' numbers.
BLANK = Unit("")


class SentenceLists:
    """Safe to share between threads."""

    def __init__(self, line_decoder: LineDecoder, learned: LearnedPairs) -> None:
        self._plain, self._learned = line_decoder, learned
        self.forms = TermForms(line_decoder.model)
        self.matches = ExactMatches(
            line_decoder.model, learned, UnitDecoder(line_decoder, self.forms)
        )

    def line_decoder(self) -> LineDecoder:
        """Return the decoder with the phrases learned so far. It knows no exact matches."""
        with self._learned.lock:
            self._learned.catch_up()
            return self._learning if len(self._learned) else self._plain

    def decoder_and_matches(
        self, units: Sequence[Unit]
    ) -> tuple[LineDecoder, list[list[Translation]]]:
        """Return the decoder and each unit's exact matches, both with the same corrections."""
        with self._learned.lock:
            return self.line_decoder(), list(map(self.matches.of, units))

    def nbest(
        self,
        units: Sequence[Unit],
        k: int,
        threads: int,
        first_line: int,
        trees: Sequence[Tree] | None,
    ) -> Iterator[list[Translation]]:
        """Yield each unit's `k` best translations, with its exact matches first."""
        line_decoder, matches = self.decoder_and_matches(units)
        matched = {place for place, found in enumerate(matches) if len(found) >= k}
        rest = [BLANK if place in matched else unit for place, unit in enumerate(units)]
        if trees is not None and len(trees) == len(units):
            trees = [tree if u.source else Tree() for tree, u in zip(trees, rest, strict=True)]
        decoded = UnitDecoder(line_decoder, self.forms).nbest(
            rest, k, threads, first_line, trees, matched
        )
        for results, found in zip(decoded, matches, strict=True):
            texts = {match.text for match in found}
            yield (found + [result for result in results if result.text not in texts])[:k]

    @cached_property
    def _learning(self) -> LineDecoder:
        return LineDecoder(replace(self._plain.setup, corrections=self._learned.phrases))
