"""The text of a translation whose source held placeholders, tags or terms."""

from collections import defaultdict

from chiasm.text.language import Language
from chiasm.translation.derivation import RestoredDerivation
from chiasm.translation.segment import Segment
from chiasm.translation.tags import with_tags


def write_text(language: Language, segment: Segment, mended: RestoredDerivation) -> str:
    texts, spaces = language.spell(mended.words, segment)
    for first, place in mended.terms.items():
        term, end = segment.terms[place], first + len(segment.terms[place].surfaces)
        opens_sentence = texts[first] != term.surfaces[0] and texts[first].istitle()
        texts[first + opens_sentence : end] = term.surfaces[opens_sentence:]
        spaces[first + 1 : end] = term.spaces[1:]
    _close_seams(spaces, segment, mended)
    _close_marks(spaces, texts, segment, mended)
    _set_apart(spaces, texts, segment, mended)
    markup = segment.markup
    text = with_tags(
        texts, spaces, markup.elements, segment.held, mended.links, len(segment.tokens)
    )
    return markup.leading_space + text + markup.trailing_space


def _close_seams(spaces: list[bool], segment: Segment, mended: RestoredDerivation) -> None:
    """Words that touched through markup, as in `%dpx`, touch again if they are still neighbours."""
    targets = defaultdict(set)
    for source, target in mended.links:
        targets[source].add(target)
    for seam in segment.seams:
        for place in targets[seam] - targets[seam - 1]:
            if place - 1 in targets[seam - 1]:
                spaces[place] = False


def _close_marks(
    spaces: list[bool], texts: list[str], segment: Segment, mended: RestoredDerivation
) -> None:
    """What is unchanged beside a placeholder, as in `%s:%d` or `%s.txt`, still touches."""

    def touched(source: int, target: int) -> bool:
        is_same = segment.surfaces[source - 1 : source + 1] == texts[target - 1 : target + 1]
        is_within = 0 < source < len(segment.spaces) and target > 0
        return is_within and is_same and not segment.spaces[source]

    for place, word in enumerate(mended.words):
        if isinstance(word, int) and word in segment.placeholders:
            if touched(word, place):
                spaces[place] = False
            if touched(word + 1, place + 1) and touched(word + 2, place + 2):
                spaces[place + 1] = spaces[place + 2] = False


def _set_apart(
    spaces: list[bool], texts: list[str], segment: Segment, mended: RestoredDerivation
) -> None:
    for place, word in enumerate(mended.words):
        placeholder = segment.placeholders.get(word) if isinstance(word, int) else None
        if placeholder and placeholder.stands_apart:
            if place > 0 and texts[place - 1][-1].isalnum():
                spaces[place] = True
            if place + 1 < len(texts) and texts[place + 1][0].isalnum():
                spaces[place + 1] = True
