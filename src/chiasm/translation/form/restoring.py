"""Putting placeholders and terms back into a derivation, so that it writes each once.

A model knows one token for all placeholders, and its rules may drop, add or swap them. Each rule is
restored by itself: its target side gets exactly the placeholders of its source side. Every source
word is in one rule, so each placeholder comes out once, whatever the model is.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from chiasm.model.rules import WrittenRule
from chiasm.text.markup.placeholders import PLACEHOLDER
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.step import Step

#: A token of the target language, or the place of a source token that is written as it was typed.
Word = str | int


class RestoredDerivation:
    """A derivation's steps, words and links, with its placeholders and terms put back."""

    def __init__(self, segment: Segment, roots: Sequence[Step], written: Mapping[int, list[Word]]):
        """`written` has the words of each step, by the step's `id`."""
        self._segment, self._written = segment, written
        self._turns = (place for place, p in segment.placeholders.items() if p.is_ordered)
        self.words: list[Word] = []
        self.links: list[tuple[int, int]] = []
        #: The source place of each term, by the place of its first target word.
        self.terms: dict[int, int] = {}
        self._is_joinable = False
        self.roots = tuple(map(self._restored, roots))

    def _restored(self, step: Step) -> Step:
        if step.joined:
            return self._joined(step)
        if step.rule.is_copy and step.start in self._segment.terms:
            return self._term(step)
        rule, places, children = step.rule, step.source_places, list(step.children)
        slots = [i for i in range(len(rule.source)) if self._is_placeholder(step, i, places[i])]
        spoken = (j for j, symbol in enumerate(rule.target) if isinstance(symbol, str))
        words = dict(zip(spoken, self._written[id(step)], strict=True))
        target: list[str | int] = []
        links = []
        for j, slot in _target_order(rule, slots):
            if slot is not None:
                place = self._in_turn(places[slot])
                links.append((slot, len(target)))
                self._write(place, [place])
                target.append(self._segment.surfaces[place])
            elif isinstance(symbol := rule.target[j], str):
                sources = [i for i, linked in rule.links if linked == j and i not in slots]
                links += [(i, len(target)) for i in sources]
                self._write(words[j], [places[i] for i in sources])
                target.append(symbol)
            else:
                children[symbol - 1] = self._restored(children[symbol - 1])
                target.append(symbol)
        if rule.target:
            self._is_joinable = bool(target)
        typed = self._segment.surfaces
        source = tuple(typed[places[i]] if i in slots else s for i, s in enumerate(rule.source))
        origin = "placeholder" if rule.is_copy and slots else rule.origin
        rule = replace(
            rule, source=source, target=tuple(target), links=tuple(sorted(links)), origin=origin
        )
        return Step(rule, step.start, step.end, tuple(children))

    def _is_placeholder(self, step: Step, symbol: int, place: int) -> bool:
        return isinstance(step.rule.source[symbol], str) and place in self._segment.placeholders

    def _in_turn(self, place: int) -> int:
        return next(self._turns) if self._segment.placeholders[place].is_ordered else place

    def _write(self, word: Word, sources: Sequence[int]) -> None:
        self.links += [(source, len(self.words)) for source in sources]
        self.words.append(word)

    def _joined(self, step: Step) -> Step:
        if not self._is_joinable:
            return replace(step, rule=replace(step.rule, target=(), links=()), joined=False)
        self.links += [(step.start + i, len(self.words) - 1) for i, _ in step.rule.links]
        return step

    def _term(self, step: Step) -> Step:
        term = self._segment.terms[step.start]
        self.terms[len(self.words)] = step.start
        for word in term.marked:
            self._write(word, [step.start])
        links = tuple((0, j) for j in range(len(term.marked)))
        rule = replace(step.rule, target=tuple(term.surfaces), links=links, origin="glossary")
        return replace(step, rule=rule)


def _target_order(rule: WrittenRule, slots: Sequence[int]) -> Iterator[tuple[int, int | None]]:
    """Yield the new target side: places in the old one, and any placeholder's source symbol."""
    if rule.is_copy:
        return iter([(0, slots[0])] if slots else [(j, None) for j in range(len(rule.target))])
    free = [j for j, symbol in enumerate(rule.target) if symbol == PLACEHOLDER]
    rows: list[tuple[int, int | None]] = [
        (j, None) for j in range(len(rule.target)) if j not in free
    ]
    waiting = list(slots)
    for i, j in rule.links:
        if i in waiting and j in free:
            rows.append((j, i))
            waiting.remove(i)
            free.remove(j)
    rows += [(free.pop(0) if free else _place_before(rule, i), i) for i in waiting]
    return iter(sorted(rows, key=lambda row: (row[0], -1 if row[1] is None else row[1])))


def _place_before(rule: WrittenRule, slot: int) -> int:
    """Return the target symbol that stands for the nearest source symbol before `slot`, or -1."""
    gaps = [(i, rule.target.index(s)) for i, s in enumerate(rule.source) if isinstance(s, int)]
    return max((link for link in (*rule.links, *gaps) if link[0] < slot), default=(0, -1))[1]
