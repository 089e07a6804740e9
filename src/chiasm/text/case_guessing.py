"""Guessing the case of a word that was only ever seen where any word has a capital."""

from collections import Counter
from collections.abc import Container, Mapping

from chiasm.text.alphabet import Alphabet
from chiasm.text.case_pattern import token_shape

_LONGEST_SUFFIX = 5
_FEWEST_VOTES = 3


def _suffixes(word: str) -> list[str]:
    """Return the word's suffixes, from the longest down to the empty one."""
    return [word[start:] for start in range(max(1, len(word) - _LONGEST_SUFFIX), len(word) + 1)]


def with_guessed_forms(
    evidence: Mapping[str, int], names: Container[str], alphabet: Alphabet
) -> dict[str, int]:
    """Put such a word in lower case if most words with its ending are, unless it is a name.

    So German nouns keep their capitals, and its verbs and those of other languages lose them.
    """
    votes, small = Counter[str](), Counter[str]()
    for form, count in evidence.items():
        if count and token_shape(form) in "lsC":
            votes.update(_suffixes(form))
            small.update(_suffixes(form) if form.islower() else ())

    def guessed(form: str) -> str:
        if evidence[form] or token_shape(form) != "C" or form in names:
            return form
        suffix = next((s for s in _suffixes(form) if votes[s] >= _FEWEST_VOTES), "")
        return alphabet.lower(form) if 2 * small[suffix] >= votes[suffix] else form

    forms: dict[str, int] = {}
    for form, count in evidence.items():
        forms.setdefault(guessed(form), count)
    return forms
