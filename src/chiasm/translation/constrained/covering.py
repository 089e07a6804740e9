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
from chiasm.translation.constrained.spellings import folded

_BEAM, _PHRASES_PER_STATE = 4, 10
#: A typed token is an addition, since to repeat a word does less harm than to drop one. It replaces
#: the next source word if that closes a hole, if that word is new, or if both come with a capital.
_ADDED, _REPLACED, _LIKELY_REPLACED = 6.0, 7.0, 5.0
_PART = 3.0  # of a compound, that is passed over
_OTHER_ENDING = 1.5
_COGNATE, _COGNATE_LETTERS = 3.0, 4
_JUMP, _LONGEST_JUMP = 0.3, 6  # per source word
_HOLE, _SKIPPED = 1.5, 0.1  # for each run of source words that is left behind, and for each word


class SourceWord(NamedTuple):
    text: str  # a word without letters is never replaced
    is_new: bool  # to the model
    gets_capital: bool  # in its usual translation, as a name or a German noun does


class _Path(NamedTuple):
    cost: float
    covered: int  # a bit for each source word
    end: int  # of its last span
    phrases: tuple[Phrase, ...]


def token_at(cuts: Sequence[int], state: int) -> int:
    """Return the typed token that starts at a state, or that has it inside."""
    return bisect_right(cuts, state) - 1


def _best_phrases(
    phrases: Sequence[Phrase], exact: Container[int], nat: float
) -> dict[int, list[tuple[float, int, Phrase]]]:
    """Return, by first state, the cheapest phrases, with their costs and their bits."""
    best: dict[tuple[int, ...], tuple[float, Phrase]] = {}
    for phrase in phrases:
        others = sum(word not in exact for word in phrase.words)
        cost = phrase.loss / nat + _OTHER_ENDING * others
        if phrase[:4] not in best or cost < best[phrase[:4]][0]:
            best[phrase[:4]] = cost, phrase
    by_state: dict[int, list[tuple[float, int, Phrase]]] = defaultdict(list)
    for cost, phrase in sorted(best.values()):
        if len(by_state[phrase.first]) < _PHRASES_PER_STATE:
            by_state[phrase.first].append((cost, (1 << phrase.end) - (1 << phrase.start), phrase))
    return by_state


def _jump(path: _Path, start: int) -> float:
    """Price the untranslated words that a step forward passes over, or else one back.

    A guess at a word is less likely if the text does not go on from it.
    """
    passed = (~path.covered & (1 << start) - 1) >> path.end
    is_astray = start != path.end and bool(path.phrases) and not path.phrases[-1].words
    return _HOLE * is_astray + _JUMP * min(
        passed.bit_count() if start >= path.end else 1, _LONGEST_JUMP
    )


def _rank(path: _Path) -> float:
    holes = (path.covered & ~(path.covered << 1 | 1)).bit_count()
    skipped = path.covered.bit_length() - path.covered.bit_count()
    return path.cost + _HOLE * holes + _SKIPPED * skipped


def _cognates(
    source: Sequence[SourceWord], typed: Sequence[str], cuts: Sequence[int]
) -> list[Phrase]:
    """Pair the words that open alike."""
    places = defaultdict(list)
    for place, (word, *_) in enumerate(source):
        if len(word) >= _COGNATE_LETTERS:
            places[folded(word[:_COGNATE_LETTERS])].append(place)
    return [
        Phrase(place, place + 1, cuts[token], cuts[token + 1], 0.0, [])
        for token, word in enumerate(typed)
        for place in places.get(folded(word[:_COGNATE_LETTERS]), [])[:_PHRASES_PER_STATE]
    ]


def cover(
    phrases: Sequence[Phrase],
    exact: Container[int],
    nat: float,
    source: Sequence[SourceWord],
    typed: Sequence[str],
    cuts: Sequence[int],
) -> tuple[Phrase, ...]:
    """Return phrases, in target order, whose spans do not overlap.

    `exact` has the words that are spelt as typed, and `nat` is the score that counts as one.
    `cuts` are the states around `typed` tokens.
    """
    cognates = [phrase._replace(loss=_COGNATE * nat) for phrase in _cognates(source, typed, cuts)]
    by_state, last = _best_phrases([*phrases, *cognates], exact, nat), cuts[-1]
    open_bits = sum(any(map(str.isalnum, word.text)) << place for place, word in enumerate(source))
    stacks: defaultdict[int, dict[tuple[int, int], _Path]] = defaultdict(dict)
    stacks[0][0, 0] = _Path(0.0, 0, 0, ())

    def add(state: int, path: _Path, cost: float, bits: int, phrase: Phrase | None) -> None:
        cost, stack = cost + path.cost, stacks[last if state == FREE else state]
        key = path.covered | bits, phrase.end if phrase else path.end
        if key not in stack or cost < stack[key].cost:
            stack[key] = _Path(cost, *key, (*path.phrases, phrase) if phrase else path.phrases)

    for state in range(last):
        if state not in stacks:
            continue
        token = token_at(cuts, state)
        after, is_word = cuts[token + 1], state == cuts[token] and typed[token][0].isalnum()
        has_capital = token > 0 and typed[token][0].isupper()
        parts = [inside for inside in range(state + 1, after) if inside in by_state]
        for path in nsmallest(_BEAM, stacks.pop(state).values(), _rank):
            for cost, bits, phrase in by_state.get(state, ()):
                if not bits & path.covered:
                    add(phrase.last, path, cost + _jump(path, phrase.start), bits, phrase)
            for end in (*parts, after):
                add(end, path, _ADDED if (state, end) == (cuts[token], after) else _PART, 0, None)
            if is_word and (ahead := (open_bits & ~path.covered) >> path.end):
                word = path.end + (ahead & -ahead).bit_length() - 1
                is_likely = source[word].is_new or (has_capital and source[word].gets_capital)
                cost = (_LIKELY_REPLACED if is_likely else _REPLACED) + _jump(path, word)
                add(after, path, cost, 1 << word, Phrase(word, word + 1, state, after, 0.0, []))
    return min(stacks[last].values(), key=_rank).phrases
