"""Which source words the typed text has translated, where no derivation can tell.

It is a beam search over the typed letters (Wuebker, Green, DeNero, Hasan and Luong 2016), with
phrase pairs in any order. A typed token that no pair explains is an addition, or else the user's
own word for a source word that would otherwise be skipped. Costs are roughly in nats.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Sequence
from heapq import nsmallest
from typing import NamedTuple

from chiasm.search.constrained.lattice import FREE, Phrase

_BEAM, _PHRASES_PER_STATE = 4, 10
_ADDED, _REPLACED = 6.0, 6.0
_OTHER_ENDING = 1.5
_PHRASE = 0.5
_JUMP, _LONGEST_JUMP = 0.7, 6  # per source word
_SKIPPED = 0.5  # for each source word that is left behind


class _Path(NamedTuple):
    cost: float
    covered: int  # a bit for each source word
    end: int  # of its last span
    phrases: tuple[Phrase, ...]


def _best_phrases(
    phrases: Sequence[Phrase], exact: Container[int], nat: float
) -> dict[int, list[tuple[float, int, Phrase]]]:
    """Return, by first state, the cheapest phrases, with their costs and their bits."""
    best: dict[tuple[int, ...], tuple[float, Phrase]] = {}
    for phrase in phrases:
        others = sum(word not in exact for word in phrase.words)
        cost = phrase.loss / nat + _PHRASE + _OTHER_ENDING * others
        if phrase[:4] not in best or cost < best[phrase[:4]][0]:
            best[phrase[:4]] = cost, phrase
    by_state: dict[int, list[tuple[float, int, Phrase]]] = defaultdict(list)
    for cost, phrase in sorted(best.values()):
        if len(by_state[phrase.first]) < _PHRASES_PER_STATE:
            by_state[phrase.first].append((cost, (1 << phrase.end) - (1 << phrase.start), phrase))
    return by_state


def _jump(path: _Path, start: int) -> float:
    """Price the untranslated words that a step forward passes over, or the length of one back."""
    passed = (~path.covered & (1 << start) - 1) >> path.end
    return _JUMP * min(passed.bit_count() if start >= path.end else 1, _LONGEST_JUMP)


def _rank(path: _Path) -> float:
    return path.cost + _SKIPPED * (path.covered.bit_length() - path.covered.bit_count())


def cover(
    phrases: Sequence[Phrase],
    exact: Container[int],
    cuts: Sequence[int],
    replaceable: Sequence[bool],
    nat: float,
) -> tuple[Phrase, ...]:
    """Return phrases, in target order, whose spans do not overlap.

    `cuts` are the states between typed tokens, and `exact` the words that are spelt as typed.
    `replaceable` says of each source word whether the user may have a word of their own for it.
    `nat` is the score that counts as one.
    """
    by_state, last = _best_phrases(phrases, exact, nat), cuts[-1]
    open_bits = sum(is_open << place for place, is_open in enumerate(replaceable))
    stacks: defaultdict[int, dict[tuple[int, int], _Path]] = defaultdict(dict)
    stacks[0][0, 0] = _Path(0.0, 0, 0, ())

    def add(state: int, path: _Path, cost: float, bits: int, phrase: Phrase | None) -> None:
        cost, stack = cost + path.cost, stacks[last if state == FREE else state]
        key = path.covered | bits, phrase.end if phrase else path.end
        if key not in stack or cost < stack[key].cost:
            stack[key] = _Path(cost, *key, (*path.phrases, phrase) if phrase else path.phrases)

    for state in range(last):
        paths = nsmallest(_BEAM, stacks.pop(state).values(), _rank) if state in stacks else ()
        for path in paths:
            for cost, bits, phrase in by_state.get(state, ()):
                if not bits & path.covered:
                    add(phrase.last, path, cost + _jump(path, phrase.start), bits, phrase)
            after = cuts[bisect_right(cuts, state)]
            add(after, path, _ADDED, 0, None)
            if state in cuts and (ahead := (open_bits & ~path.covered) >> path.end):
                word = path.end + (ahead & -ahead).bit_length() - 1
                own = Phrase(word, word + 1, state, after, 0.0, [])
                add(after, path, _REPLACED + _jump(path, word), 1 << word, own)
    return min(stacks[last].values(), key=_rank).phrases
