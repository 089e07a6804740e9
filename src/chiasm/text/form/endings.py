"""Final marks. A model translates what comes before one, and the mark is translated by a table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

from typing_extensions import Self

from chiasm.text.tokenizer import JOINER, plain

_FINAL_MARKS = ".:…!?。：！？．؟।\u037e"
_INVERTED = ("¿" + JOINER, "¡" + JOINER)
#: A memory must leave a mark out this often, and in this share of its cases, before drafts do.
_FEWEST_OMISSIONS, _LEAST_OMITTED_SHARE = 5, 0.8
#: A last word decides the mark, as Japanese `か` does, if it does so this often and in this share.
_FEWEST_AFTER_WORD, _LEAST_SHARE_AFTER_WORD = 5, 0.75


class Ending(NamedTuple):
    """The tokens that end a translation, and any that must then open it, as `¿` does."""

    closing: tuple[str, ...] = ()
    opening: tuple[str, ...] = ()


def body_length(tokens: Sequence[str]) -> int:
    """Return the number of tokens before the final marks. A line of only marks has none of them."""
    length = len(tokens)
    while length and not tokens[length - 1].strip(JOINER + _FINAL_MARKS):
        length -= 1
    return length or len(tokens)


def ending_of(target: Sequence[str]) -> Ending:
    """Return what a translation has around its body."""
    closing = tuple(target[body_length(target) :])
    is_inverted = bool(closing) and len(target) > len(closing) + 1 and target[0] in _INVERTED
    return Ending(closing, tuple(target[:is_inverted]))


def bodies(source: Sequence[str], target: Sequence[str]) -> tuple[slice, slice]:
    """Return the parts of a pair that are learned. A mark that only the target has is one."""
    length = body_length(source)
    closing, opening = ending_of(target) if length < len(source) else Ending()
    return slice(0, length), slice(len(opening), len(target) - len(closing))


def _keys(source: Sequence[str]) -> tuple[str, str]:
    """Return a sentence's final marks, alone and after its last word."""
    length = body_length(source)
    marks = "".join(map(plain, source[length:]))
    return marks, f"{source[length - 1]} {marks}"


def _usual(counts: Counter[Ending]) -> Ending | None:
    omitted = counts[Ending()]
    if omitted >= max(_FEWEST_OMISSIONS, _LEAST_OMITTED_SHARE * counts.total()):
        return Ending()
    return next((ending for ending, _ in counts.most_common() if ending.closing), None)


@dataclass(frozen=True)
class Endings:
    """How the training text translates each final mark."""

    by_key: Mapping[str, Ending]

    @classmethod
    def learn(cls, pairs: Iterable[tuple[Sequence[str], Sequence[str]]]) -> Self:
        counts: defaultdict[tuple[str, str], Counter[Ending]] = defaultdict(Counter)
        for source, target in pairs:
            if target and body_length(source) < len(source):
                counts[_keys(source)][ending_of(target)] += 1
        by_marks: defaultdict[str, Counter[Ending]] = defaultdict(Counter)
        for (marks, _), own in counts.items():
            by_marks[marks].update(own)
        usual = {marks: _usual(own) for marks, own in by_marks.items()}
        for (marks, key), own in counts.items():
            [(ending, count)] = own.most_common(1)
            is_decided = count >= max(_FEWEST_AFTER_WORD, _LEAST_SHARE_AFTER_WORD * own.total())
            if is_decided and ending.closing and ending != usual[marks]:
                usual[key] = ending
        return cls({key: ending for key, ending in usual.items() if ending is not None})

    def for_source(self, source: Sequence[str]) -> Ending:
        """Return the ending for a sentence's translation. A mark that is new stays as it is."""
        if body_length(source) == len(source):
            return Ending()
        marks, key = _keys(source)
        as_typed = Ending((JOINER + normalize("NFKC", marks).replace("。", "."),))
        if "…" in marks:
            as_typed = Ending((JOINER + marks,))
        return self.by_key.get(key, self.by_key.get(marks, as_typed))
