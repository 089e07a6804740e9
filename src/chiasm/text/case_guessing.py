"""Guessing the case of a word that was only ever seen where any word has a capital."""

from collections import Counter
from collections.abc import Container, Iterable, Mapping

from chiasm.text.alphabet import Alphabet
from chiasm.text.case_pattern import token_shape

_LONGEST_SUFFIX = 5
_FEWEST_VOTES = 3
_WITH_CAPITAL_NOUNS = ("de", "lb", "gsw", "nds")
#: Two of these show German where its nouns mostly open their lines, as in `Bild öffnen`.
_GERMAN_WORDS = ("das", "eine", "für", "ich", "ist", "nicht", "und", "wird")
_FEWEST_GERMAN_WORDS, _LEAST_GERMAN_SHARE = 2, 0.005
#: Of the words in mid-sentence that are no names. In German it is about twice this.
_LEAST_NOUN_SHARE = 0.15
#: In letters: of an ending that tells forms of a word apart, and of what must be left without it.
_LONGEST_ENDING, _SHORTEST_STEM = 2, 4
#: A word that may be a noun loses its capital only by this many votes, and this share of them.
_FEWEST_VOTES_ON_NOUNS, _LEAST_SHARE_ON_NOUNS = 8, 0.7


def capitalises_nouns(
    evidence: Mapping[str, int], names: Container[str], language: str | None
) -> bool:
    """Say whether all nouns have a capital, by the language's code or else by its text."""
    if language:
        return language in _WITH_CAPITAL_NOUNS
    nouns = sum(n for form, n in evidence.items() if token_shape(form) == "C" and form not in names)
    german = [n for form, n in evidence.items() if form.lower() in _GERMAN_WORDS]
    total = sum(evidence.values())
    is_german = len(german) >= _FEWEST_GERMAN_WORDS and sum(german) >= _LEAST_GERMAN_SHARE * total
    return is_german or nouns > _LEAST_NOUN_SHARE * total


def _suffixes(word: str) -> list[str]:
    """Return the word's suffixes, from the longest down to the empty one."""
    return [word[start:] for start in range(max(1, len(word) - _LONGEST_SUFFIX), len(word) + 1)]


def _stems(word: str) -> list[str]:
    first = max(_SHORTEST_STEM, len(word) - _LONGEST_ENDING)
    return [word[:end].lower() for end in range(len(word), first - 1, -1)]


class _Votes:
    """How many words with each suffix or stem there are, and how many are in lower case."""

    def __init__(self) -> None:
        self._all, self._small = Counter[str](), Counter[str]()

    def add(self, keys: list[str], is_small: bool) -> None:
        self._all.update(keys)
        self._small.update(keys if is_small else ())

    def small_share(self, keys: Iterable[str], fewest: int) -> float | None:
        """Return the share in lower case, for the first key that has enough votes."""
        return next((self._small[k] / self._all[k] for k in keys if self._all[k] >= fewest), None)


def with_guessed_forms(
    evidence: Mapping[str, int], names: Container[str], alphabet: Alphabet, nouns: Container[str]
) -> dict[str, int]:
    """Put such a word in lower case if most words with its ending are, unless it is a name.

    One of the possible `nouns` keeps its capital unless the text speaks clearly against that.
    """
    by_suffix, by_stem = _Votes(), _Votes()
    for form, count in evidence.items():
        if count and token_shape(form) in "lsC":
            by_suffix.add(_suffixes(form), form.islower())
            by_stem.add(_stems(form) if nouns else [], form.islower())

    def is_small(form: str) -> bool:
        share = by_suffix.small_share(_suffixes(form), _FEWEST_VOTES)
        is_likely = share is None or share >= 0.5
        if form not in nouns or len(form) < _SHORTEST_STEM:
            return is_likely
        if (share := by_stem.small_share(_stems(form), 1)) in (0, 1):
            return share == 1
        share = by_suffix.small_share(_suffixes(form)[:-1], _FEWEST_VOTES_ON_NOUNS)
        return is_likely and share is not None and share >= _LEAST_SHARE_ON_NOUNS

    forms: dict[str, int] = {}
    for form, count in evidence.items():
        is_open = not count and token_shape(form) == "C" and form not in names
        forms.setdefault(alphabet.lower(form) if is_open and is_small(form) else form, count)
    return forms
