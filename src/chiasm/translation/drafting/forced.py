"""Drafts whose text is given: its opening, or all of it."""

from functools import cached_property, partial

from chiasm.formats.unit import Unit
from chiasm.model.model import Model
from chiasm.model.systems import require
from chiasm.model.systems.system import Capability
from chiasm.text.trees.tree import Tree
from chiasm.translation.constrained.completion import complete, with_text
from chiasm.translation.constrained.dictation import vocabulary_spellings
from chiasm.translation.constrained.forcing import force, is_same_text
from chiasm.translation.constrained.request import Request
from chiasm.translation.constrained.spellings import Spellings
from chiasm.translation.constrained.splicing import continued, spliced
from chiasm.translation.decoding.unit_decoder import UnitDecoder
from chiasm.translation.drafting.messages import MessageLists
from chiasm.translation.drafting.sentences import SentenceLists
from chiasm.translation.result import Translation


class ForcedDrafts:
    """An exact match that fits comes before the search. Safe to share between threads."""

    def __init__(self, model: Model, sentences: SentenceLists, messages: MessageLists) -> None:
        self._model, self._sentences, self._messages = model, sentences, messages

    def complete(self, sentence: str, prefix: str, tree: Tree | None = None) -> Translation:
        """Return the best translation whose text starts with exactly this prefix."""
        require(self._model.system, Capability.BEAM_SEARCH, "prefix")
        unit, trees = Unit(sentence), None if tree is None else [tree]
        line_decoder, [matches] = self._sentences.decoder_and_matches([unit])
        for match in matches:
            if (text := continued(prefix, match.text)) is not None:
                return with_text(match, text)
        if not prefix.strip() or self._messages.message_of(unit):
            [[draft]] = self._messages.nbest([unit], 1, trees=trees)
            return with_text(draft, spliced(prefix, draft.text))
        decode = partial(complete, Request(line_decoder, self._spellings, sentence, prefix, tree))
        found = UnitDecoder(line_decoder, self._sentences.forms).first_honoured(unit, decode)
        assert found is not None
        return found

    def force(self, source: str, target: str) -> Translation | None:
        """Return the best derivation of exactly this target, or an exact match that has it."""
        require(self._model.system, Capability.BEAM_SEARCH, "force")
        unit = Unit(source)
        line_decoder, [known] = self._sentences.decoder_and_matches([unit])
        if self._messages.message_of(unit):
            [known] = self._messages.nbest([unit], 1)
        if found := next((each for each in known if is_same_text(each.text, target)), None):
            return found
        decode = partial(force, Request(line_decoder, self._spellings, source, target))
        return UnitDecoder(line_decoder, self._sentences.forms).first_honoured(unit, decode)

    @cached_property
    def _spellings(self) -> Spellings:
        return vocabulary_spellings(self._model)
