"""The text of a translation, from its words."""

from collections import defaultdict
from collections.abc import Sequence

from chiasm.text.language import Language
from chiasm.text.tokenizer import join
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.form.restoring import RestoredDerivation, Word
from chiasm.translation.form.tags import with_tags
from chiasm.translation.form.typesetting import in_form


def write_plain_text(language: Language, segment: Segment, words: Sequence[Word]) -> str:
    """Write the translation of a source that has no markup and no terms."""
    spelling = language.spell(words, segment)
    return join(*in_form(language.conventions, segment, words, spelling, ()))


def write_text(language: Language, segment: Segment, restored: RestoredDerivation) -> str:
    texts, spaces = language.spell(restored.words, segment)
    for first, place in restored.terms.items():
        term, end = segment.terms[place], first + len(segment.terms[place].surfaces)
        opens_sentence = texts[first] != term.surfaces[0] and texts[first].istitle()
        texts[first + opens_sentence : end] = term.surfaces[opens_sentence:]
        spaces[first + 1 : end] = term.spaces[1:]
    _close_seams(spaces, segment, restored)
    _close_marks(spaces, texts, segment, restored)
    _set_apart(spaces, texts, segment, restored)
    texts, spaces = in_form(
        language.conventions, segment, restored.words, (texts, spaces), restored.links
    )
    markup = segment.markup
    text = with_tags(
        texts, spaces, markup.elements, segment.held, restored.links, len(segment.tokens)
    )
    return markup.leading_space + text + markup.trailing_space


def _close_seams(spaces: list[bool], segment: Segment, restored: RestoredDerivation) -> None:
    """Join the words that touched through markup, as in `%dpx`, if they are still neighbours."""
    targets = defaultdict(set)
    for source, target in restored.links:
        targets[source].add(target)
    for seam in segment.seams:
        for place in targets[seam] - targets[seam - 1]:
            if place - 1 in targets[seam - 1]:
                spaces[place] = False


def _close_marks(
    spaces: list[bool], texts: list[str], segment: Segment, restored: RestoredDerivation
) -> None:
    """Join what is unchanged beside a placeholder, as in `%s:%d` or `%s.txt`."""

    def touched(source: int, target: int) -> bool:
        is_same = segment.surfaces[source - 1 : source + 1] == texts[target - 1 : target + 1]
        is_within = 0 < source < len(segment.spaces) and target > 0
        return is_within and is_same and not segment.spaces[source]

    for place, word in enumerate(restored.words):
        if isinstance(word, int) and word in segment.placeholders:
            if touched(word, place):
                spaces[place] = False
            if touched(word + 1, place + 1) and touched(word + 2, place + 2):
                spaces[place + 1] = spaces[place + 2] = False


def _set_apart(
    spaces: list[bool], texts: list[str], segment: Segment, restored: RestoredDerivation
) -> None:
    for place, word in enumerate(restored.words):
        placeholder = segment.placeholders.get(word) if isinstance(word, int) else None
        if placeholder and placeholder.stands_apart:
            if place > 0 and texts[place - 1][-1].isalnum():
                spaces[place] = True
            if place + 1 < len(texts) and texts[place + 1][0].isalnum():
                spaces[place + 1] = True
