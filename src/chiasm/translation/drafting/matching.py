"""Looking a unit up whole, among the corrections and then in the memory."""

from functools import partial

from chiasm.formats.draft import Origin
from chiasm.formats.unit import Unit
from chiasm.model.model import Model
from chiasm.model.parts.memory import MEMORY
from chiasm.translation.corrections.learned_pairs import LearnedPairs
from chiasm.translation.decoding.unit_decoder import UnitDecoder
from chiasm.translation.drafting.exact_match import amended_match, exact_match
from chiasm.translation.fuzzy.match import Match
from chiasm.translation.result import Translation


class ExactMatches:
    """A match that lacks a term of the glossary is amended and comes last, or else is none."""

    def __init__(self, model: Model, learned: LearnedPairs, decoder: UnitDecoder) -> None:
        self._model, self._learned, self._decoder = model, learned, decoder

    def of(self, unit: Unit) -> list[Translation]:
        """Return the unit's matches, the best first. The caller holds the corrections' lock."""
        line = unit.source
        if not isinstance(line, str):
            return []  # the decoder refuses it
        origins: dict[str, Origin] = {}
        if (taught := self._learned.target_of(line)) is not None:
            origins[taught] = "learned"
        memory = MEMORY.of(self._model)
        if memory and (target := memory.get(line, unit.context, unit.plural_form)):
            origins.setdefault(target, "memory")
        found = (self._honouring(unit, text, origin) for text, origin in origins.items())
        return sorted(filter(None, found), key=lambda match: match.origin == "decoder")

    def _honouring(self, unit: Unit, target: str, origin: Origin) -> Translation | None:
        is_honoured = self._decoder.is_honoured(unit, target)
        if (text := target if is_honoured else self._decoder.amended(unit, target)) is None:
            return None
        make_rule = partial(self._learned.whole_rule, unit.source, text)
        if text == target:
            return exact_match(self._model, unit.source, text, origin, make_rule)
        return amended_match(self._model, Match(unit.source, target, 1.0), text, make_rule)

    def has(self, unit: Unit) -> bool:
        """Say whether the unit has a match, with all that has been learned until now."""
        with self._learned.lock:
            self._learned.catch_up()
            return bool(self.of(unit))
