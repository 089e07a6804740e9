"""Decoding units, with each glossary term in a form that suits its sentence.

Where training saw a term inflected, the sentence is first decoded without the glossary, so that the
grammar's phrases choose the form. If that draft lacks a term, the terms are forced, and the forms
that give the best score are kept.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace

from chiasm.formats.unit import Unit
from chiasm.text.glossary import Occurrence
from chiasm.text.markup.masking import mode_of
from chiasm.text.trees.tree import Tree
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.decoding.segment import Constraints
from chiasm.translation.glossary.amending import Amendment
from chiasm.translation.glossary.term_forms import TermForms
from chiasm.translation.result import Translation

#: Each form of each term that is tried costs one search.
_MOST_FORMS, _MOST_TERMS = 8, 6


class UnitDecoder:
    def __init__(self, line_decoder: LineDecoder, forms: TermForms) -> None:
        self._line_decoder, self._forms = line_decoder, forms
        self._terms = line_decoder.setup.constraints.terms

    def nbest(
        self,
        units: Sequence[Unit],
        k: int,
        threads: int,
        first_line: int = 1,
        trees: Sequence[Tree] | None = None,
        skipped: Container[int] = (),
    ) -> Iterator[list[Translation]]:
        """Yield up to `k` translations of each unit, all of which honour the glossary.

        The units at the places in `skipped` get none.
        """
        inflecting = list(map(self._inflecting_terms, units))
        constraints = [
            replace(own, terms=None) if terms else own
            for own, terms in zip(map(self._constraints, units), inflecting, strict=True)
        ]
        lines, contexts = [unit.source for unit in units], [unit.context for unit in units]
        lists = self._line_decoder.nbest(
            lines, k, threads, first_line, trees, contexts, constraints, skipped
        )
        for place, (unit, terms, found) in enumerate(zip(units, inflecting, lists, strict=True)):
            if not (terms and found):
                yield found
            elif self.is_honoured(unit, found[0].text):
                yield [result for result in found if self.is_honoured(unit, result.text)]
            else:
                yield self._forced(unit, terms, k, threads, trees[place] if trees else None)

    def first_honoured(
        self, unit: Unit, decode: Callable[[Constraints], Translation | None]
    ) -> Translation | None:
        """Decode with the terms in forms of the grammar's choice, or else in the glossary's."""
        own = self._constraints(unit)
        found = decode(replace(own, terms=None)) if self._inflecting_terms(unit) else None
        return found if found and self.is_honoured(unit, found.text) else decode(own)

    def is_honoured(self, unit: Unit, translation: str) -> bool:
        """Say whether a translation has each term of its source, in a form that training saw."""
        return self._terms is None or self._terms.is_honoured(
            self._unprotected(unit), translation, self._forms.of
        )

    def amended(self, unit: Unit, translation: str) -> str | None:
        """Return a translation of raw text with the terms that it lacks, if they have a place."""
        model = self._line_decoder.model
        if self._terms is None or mode_of(model.source.language) != "auto":
            return None
        amendment = Amendment(model, unit.source, translation, self._constraints(unit).patterns)
        return amendment.with_terms(self._terms, self._forms)

    def _constraints(self, unit: Unit) -> Constraints:
        own = self._line_decoder.setup.constraints
        return replace(own, patterns=own.patterns + unit.patterns) if unit.patterns else own

    def _unprotected(self, unit: Unit) -> str:
        text = unit.source
        for pattern in self._constraints(unit).patterns:
            text = pattern.sub(lambda found: found[0] and " {0} ", text)
        return text

    def _inflecting_terms(self, unit: Unit) -> list[Occurrence]:
        if self._terms is None or not isinstance(unit.source, str):
            return []
        found = self._terms.occurrences(self._unprotected(unit))
        return [occurrence for occurrence in found if self._forms.of(occurrence.term)]

    def _forced(
        self, unit: Unit, terms: Sequence[Occurrence], k: int, threads: int, tree: Tree | None
    ) -> list[Translation]:
        """Choose the form of one term after another, with those before it settled."""
        assert self._terms is not None
        own, chosen, best = self._constraints(unit), dict[Occurrence, str](), list[Translation]()
        for occurrence in terms[:_MOST_TERMS]:
            forms = [occurrence.term.target, *self._forms.of(occurrence.term)][:_MOST_FORMS]
            choices = [chosen | {occurrence: form} for form in forms]
            lists = self._line_decoder.nbest(
                [unit.source] * len(forms),
                k,
                threads,
                trees=None if tree is None else [tree] * len(forms),
                contexts=[unit.context] * len(forms),
                constraints=[replace(own, terms=self._terms.with_forms(c)) for c in choices],
            )
            chosen, best = max(zip(choices, lists, strict=True), key=lambda row: row[1][0].score)
        return best
