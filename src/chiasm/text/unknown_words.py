"""Making the most of a word that the vocabulary lacks.

It is split into known words if it can be (Koehn and Knight 2003), or read as a known word with the
same stem. Only lower-case and caseless words are, because the others are mostly names.
"""

import unicodedata
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import replace

import regex

from chiasm.text.language import Prepared

#: In letters, for a script that puts spaces between words.
_SHORTEST_PART = 4
_LONGEST_ENDING = 2
_LONGEST_WORD = 40
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}]+")
_WORD = regex.compile(r"[\p{Ll}\p{Lo}\p{M}]+")
_HYPHENATED = regex.compile(r"[\p{Ll}\p{Lo}\p{M}\d]+(?:-[\p{Ll}\p{Lo}\p{M}\d]+)+")

#: Shares of a text's letters.
_COMMON_SCRIPT = 0.02
_ABSENT_SCRIPT = 0.005


def _segmented(word: str, known: Container[str]) -> list[str]:
    """Split a word into the fewest parts. A character that is unknown on its own counts for two."""
    best: list[tuple[int, list[str]]] = [(0, [])]
    for end in range(1, len(word) + 1):
        parts = [(start, word[start:end]) for start in range(end)]
        best.append(
            min(
                (best[start][0] + 1 + (part not in known), [*best[start][1], part])
                for start, part in parts
                if part in known or len(part) == 1
            )
        )
    return best[-1][1]


def _compound(word: str, known: Container[str]) -> list[str] | None:
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
        if word[:cut] in known and word[cut:] in known:
            return [word[:cut], word[cut:]]
    return None


def _stem(word: str, known: Container[str]) -> str:
    stems = (word[:-ending] for ending in range(1, _LONGEST_ENDING + 1))
    return next((s for s in stems if len(s) > _SHORTEST_PART and s in known), word)


def _reading(word: str, known: Container[str]) -> list[tuple[str, str]]:
    """Return the word's parts, each as the model should see it and as it stands."""
    if _UNSPACED.fullmatch(word):
        parts = _segmented(word, known)
    elif _HYPHENATED.fullmatch(word) and all(part in known for part in word.split("-")):
        return [(part.rstrip("-"), part) for part in regex.findall("[^-]+-?", word)]
    elif not _WORD.fullmatch(word):
        parts = [word]
    elif (stem := _stem(word, known)) != word:
        return [(stem, word)]
    else:
        parts = _compound(word, known) or [word]
    return [(part, part) for part in parts]


def reread(sentence: Prepared, known: Container[str]) -> Prepared:
    """Return the sentence with its unknown words split or stemmed, where that makes them known."""
    if all(map(known.__contains__, sentence.tokens)):
        return sentence
    rows = []
    for row in zip(
        sentence.tokens, sentence.surfaces, sentence.marked, sentence.spaces, strict=True
    ):
        token, surface, _, space = row
        is_plain = token == surface and len(token) <= _LONGEST_WORD
        parts = _reading(token, known) if is_plain and token not in known else [(token, surface)]
        if len(parts) == 1:
            rows.append((parts[0][0], *row[1:]))
        else:
            rows += [(read, typed, typed, space and not i) for i, (read, typed) in enumerate(parts)]
    tokens, surfaces, marked, spaces = map(list, zip(*rows, strict=True))
    return replace(sentence, tokens=tokens, surfaces=surfaces, marked=marked, spaces=spaces)


def scripts_of(word: str) -> list[str]:
    """Return the script of each letter: the first word of its Unicode name, such as `CJK` or
    `CYRILLIC`.
    """
    return [unicodedata.name(c, "").partition(" ")[0] for c in word if c.isalpha()]


def foreign_scripts(source: Iterable[str], target: Iterable[str]) -> tuple[str, ...]:
    """Return the scripts of the source words that a reader of the target words cannot be expected
    to read.

    Latin is never one: names and terms in it turn up in every language.
    """
    ours, theirs = (
        Counter(s for word in words for s in scripts_of(word)) for words in (source, target)
    )
    return tuple(
        script
        for script, count in sorted(ours.items())
        if script != "LATIN"
        and count >= _COMMON_SCRIPT * ours.total()
        and theirs[script] <= _ABSENT_SCRIPT * theirs.total()
    )
