"""The n-best list of any unit. A string with no exact match goes branch by branch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chiasm.formats.unit import Unit
from chiasm.text.markup.branching import Branching, branching_of, copied_whole
from chiasm.text.markup.masking import mode_of
from chiasm.text.trees.tree import Tree
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.decoding.source import LONGEST_SENTENCE
from chiasm.translation.drafting.joined import message_translations
from chiasm.translation.drafting.sentences import BLANK, SentenceLists
from chiasm.translation.result import Translation


class MessageLists:
    """Safe to share between threads."""

    def __init__(self, line_decoder: LineDecoder, sentences: SentenceLists) -> None:
        self._line_decoder, self._sentences = line_decoder, sentences

    def nbest(
        self,
        units: Sequence[Unit],
        k: int,
        threads: int = 1,
        first_line: int = 1,
        trees: Sequence[Tree] | None = None,
    ) -> Iterator[list[Translation]]:
        """Yield each unit's `k` best translations."""
        messages = {
            place: message
            for place, unit in enumerate(units)
            if (message := self.message_of(unit, first_line + place))
        }
        pieces = [replace(units[p], source=t) for p, own in messages.items() for t in own.texts()]
        no_trees = None if trees is None else [Tree()] * len(pieces)
        piece_lists = self._sentences.nbest(pieces, k, threads, 1, no_trees)
        rest = [BLANK if place in messages else unit for place, unit in enumerate(units)]
        for place, found in enumerate(self._sentences.nbest(rest, k, threads, first_line, trees)):
            if message := messages.get(place):
                lists = [next(piece_lists) for _ in message.texts()]
                model = self._sentences.line_decoder().model  # it has a weight for corrections
                yield message_translations(model, units[place].source, message, lists)
            else:
                yield found

    def message_of(self, unit: Unit, number: int = 1) -> Branching | None:
        """Return a unit's branches, if it must be taken apart. A machine's value has none."""
        language = self._line_decoder.model.source.language
        if not isinstance(unit.source, str) or mode_of(language) != "auto":
            return None
        message = branching_of(unit.source)
        if message is None and language.copied.has_value(unit.source):
            message = copied_whole(unit.source)
        if message is None or self._sentences.matches.has(unit):
            return None
        patterns = self._line_decoder.setup.constraints.patterns
        protected = [range(*found.span()) for p in patterns for found in p.finditer(unit.source)]
        if all(any(start in span for span in protected) for start, _ in message.spans):
            return None
        for text in message.texts():
            if len(text) > LONGEST_SENTENCE:  # any refusal should name the message's line
                self._line_decoder.read([text], number)
        return message
