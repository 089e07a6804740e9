"""Finding a translation's words in its text, and marking the unknown ones."""

import re
from collections.abc import Iterator, Sequence

from chiasm.text.markup.branching import branching_of
from chiasm.translation.result import Translation


def pieces(text: str, words: Sequence[str]) -> Iterator[tuple[str, int | None]]:
    """Cut `text` into pieces, and yield each with its place in `words`, or None between words.

    Case may differ, and a word that was spelled anew for the text is passed over.
    """
    end = 0
    for place, word in enumerate(words):
        # Tags are matched too, so that a word is not found inside one.
        for found in re.compile(rf"({re.escape(word)})|<[^<>]+>", re.I).finditer(text, end):
            if found[1]:
                if found.start() > end:
                    yield text[end : found.start()], None
                yield found[1], place
                end = found.end()
                break
    if end < len(text):
        yield text[end:], None


def unknown_words(translation: Translation) -> list[str]:
    """Return the unknown words, without numbers and punctuation, which are meant to be copied."""
    return [word for word in translation.unknown_words if any(map(str.isalpha, word))]


def unknown_places(translation: Translation) -> set[int]:
    """Return the places of the target words that were copied for want of a rule."""
    if not (unknown := set(unknown_words(translation))):
        return set()
    source, target = translation.source_words, translation.target_words
    return {j for i, j in translation.alignment if source[i] in unknown and source[i] == target[j]}


def with_unknown_marked(translation: Translation) -> str:
    """Return the text with `*` before each unknown word, as Apertium writes it.

    A string with branches gets no marks, since one might land in its syntax.
    """
    if not (unknown := unknown_places(translation)) or branching_of(translation.text):
        return translation.text
    found = pieces(translation.text, translation.target_words)
    return "".join("*" * (place in unknown) + text for text, place in found)
