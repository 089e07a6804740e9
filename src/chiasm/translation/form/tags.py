"""Putting a segment's tags back, around the words that are linked to what they held.

Elements are placed from the outside in. Each takes the best run of the target words that its
parent holds and no sibling has taken, so the result nests whatever the links are. An element that
finds no word, and a break, goes to the gap between words that the fewest links cross.
"""

from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import accumulate

from chiasm.text.markup.masking import TOP, Element, Tag

# What a word adds to a run. An element takes in two foreign words to reach another of its own.
_OWN = 100
_FOREIGN = -40
_UNLINKED = -1


class _Placing:
    def __init__(self, links: Sequence[tuple[int, int]], source_length: int, length: int) -> None:
        self._sources: list[list[int]] = [[] for _ in range(length)]
        firsts, lasts = [length] * (source_length + 1), [-1] * (source_length + 1)
        for source, target in links:
            self._sources[target].append(source)
            firsts[source], lasts[source] = min(firsts[source], target), max(lasts[source], target)
        #: By source word: the first target of it or a later one, and the last of an earlier one.
        #: They bound each search, so that many tags take linear time.
        self._first_from = list(accumulate(reversed(firsts), min))[::-1]
        self._last_before = list(accumulate(lasts, max, initial=-1))
        self._owners = [TOP] * length
        self._held = {TOP: range(source_length)}
        self.runs = {TOP: range(length)}

    def place(self, index: int, parent: int, held: range, others: Set[int]) -> None:
        """Choose an element's run of target words. `others` are the words of all siblings."""
        self._held[index] = held
        if held and held == self._held[parent] and len(others) == len(held):
            run = self.runs[parent]
        else:
            run = self._best_run(parent, held, others) or self._fallback(parent, held)
        self.runs[index] = run
        self._owners[run.start : run.stop] = [index] * len(run)

    def _best_run(self, parent: int, held: range, others: Set[int]) -> range:
        best, best_total, total, start = range(0), 0, 0, 0
        run = self.runs[parent]
        first, stop = self._first_from[held.start], self._last_before[held.stop] + 1
        for place in range(max(first, run.start), min(stop, run.stop)) if held else ():
            sources = self._sources[place]
            is_own = any(source in held for source in sources)
            if self._owners[place] != parent or (
                total > 0 and not is_own and not others.isdisjoint(sources)
            ):
                total = 0
                continue
            if total <= 0:
                total, start = 0, place
            total += _OWN if is_own else _FOREIGN if sources else _UNLINKED
            if total > best_total:
                best, best_total = range(start, place + 1), total
        return best

    def _fallback(self, parent: int, held: range) -> range:
        """Return a gap, or for an element that held words, an unlinked word after that gap."""
        gap = self._gap(parent, held.start)
        is_free = gap in self.runs[parent] and self._owners[gap] == parent
        return range(gap, gap + bool(held and is_free and not self._sources[gap]))

    def _gap(self, parent: int, cut: int) -> int:
        run, held = self.runs[parent], self._held[parent]
        if cut <= held.start or cut >= held.stop:
            return run.start if cut <= held.start else run.stop
        first = min(max(self._first_from[cut], run.start), run.stop)
        while first > run.start and not self._sources[first - 1]:
            first -= 1
        near = range(first, min(self._last_before[cut] + 1, run.stop))
        changes = [sum(1 if s >= cut else -1 for s in self._sources[place]) for place in near]
        crossings = list(accumulate(changes, initial=0))
        return first + crossings.index(min(crossings))


def _runs(
    elements: Sequence[Element], held: Sequence[range], placing: _Placing
) -> dict[int, range]:
    families: defaultdict[int, set[int]] = defaultdict(set)
    for element, words in zip(elements, held, strict=True):
        families[element.parent].update(words)
    for index, element in enumerate(elements):
        placing.place(index, element.parent, held[index], families[element.parent])
    return placing.runs


def with_tags(
    elements: Sequence[Element],
    words: Sequence[str],
    spaces: Sequence[bool],
    held: Sequence[range],
    links: Sequence[tuple[int, int]],
    source_length: int,
) -> str:
    """Join words and tags. `held` has each element's source words; `spaces` precede words."""
    runs = _runs(elements, held, _Placing(links, source_length, len(words)))
    closings, openings, points = ([list[Tag]() for _ in range(len(words) + 1)] for _ in range(3))
    for index, element in enumerate(elements):
        run = runs[index]
        if run and element.closing:
            openings[run.start].append(element.opening)
            closings[run.stop].insert(0, element.closing)
        else:
            points[run.start] += filter(None, (element.opening, element.closing))
    gaps = map(_gap_text, closings, openings, points, [*spaces, False])
    return "".join(gap + word for gap, word in zip(gaps, [*words, ""], strict=True))


def _gap_text(closings: list[Tag], openings: list[Tag], points: list[Tag], space: bool) -> str:
    """Write the tags between two words. `points` hold no word, and go where the source had them."""
    edges = [*closings, *openings]
    rows = [(2 * place + 1, 0, tag) for place, tag in enumerate(edges)]
    rows += [(2 * sum(edge.rank < tag.rank for edge in edges), tag.rank, tag) for tag in points]
    rows.sort(key=lambda row: row[:2])
    texts = [tag.text for _, _, tag in rows]
    if space and not any(tag.is_spacing for _, _, tag in rows):
        texts.insert(sum(order < 2 * len(closings) for order, _, _ in rows), " ")
    return "".join(texts)
