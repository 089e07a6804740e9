"""Where the memory would have used another term than the engine did."""

from collections import defaultdict
from typing import NamedTuple

from chiasm.translation.comparing.words import folded, stem
from chiasm.translation.result import Translation

_SHORTEST_TERM = 4  # letters


class Difference(NamedTuple):
    source: str
    engine: str
    memory: str


def _renderings(translation: Translation) -> dict[str, list[str]]:
    """Return the words that each source word is linked to."""
    found = defaultdict[str, list[str]](list)
    source, target = translation.source_words, translation.target_words
    for i, j in sorted(translation.alignment):
        if target[j] not in found[source[i]] and folded(target[j]):
            found[source[i]].append(target[j])
    return found


def differences(reply: Translation, own: Translation) -> list[Difference]:
    """Small words, endings, and words that the memory does not know are passed over."""
    theirs, letters = _renderings(reply), folded(reply.text)

    def is_lacking(word: str) -> bool:
        return len(word) >= _SHORTEST_TERM and stem(folded(word)) not in letters

    return [
        Difference(word, " ".join(theirs.get(word, ())), " ".join(ours))
        for word, ours in _renderings(own).items()
        if len(word) >= _SHORTEST_TERM and word not in own.unknown_words
        if any(map(is_lacking, ours))
    ]
