"""The text of a translation, from its words."""

from collections import defaultdict
from collections.abc import Sequence

from chiasm.model.model import Model
from chiasm.text.form.conventions import Conventions
from chiasm.text.form.placeholder_spacing import space_after, space_before
from chiasm.text.language import Spelling
from chiasm.text.markup.placeholders import find_markup
from chiasm.text.tokenizer import join
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.form.copied_form import CopiedForm, FindLinks
from chiasm.translation.form.pieces import in_pieces
from chiasm.translation.form.restoring import RestoredDerivation, Word
from chiasm.translation.form.tags import with_tags
from chiasm.translation.form.typesetting import in_form


def write_plain_text(
    model: Model, segment: Segment, words: Sequence[Word], find_links: FindLinks
) -> str:
    """Write the translation of a source that has no terms, and no markup that follows words."""
    language = model.target.language
    spelling = language.spell(words, segment)
    _keep_copied_form(model, segment, words, spelling, find_links)
    text = join(*in_form(language.conventions, segment, words, spelling, ()))
    return segment.markup.leading_space + text + segment.markup.trailing_space


def write_text(model: Model, segment: Segment, restored: RestoredDerivation) -> str:
    language = model.target.language
    texts, spaces = language.spell(restored.words, segment)
    _keep_copied_form(model, segment, restored.words, (texts, spaces), lambda: restored.links)
    for first, place in restored.terms.items():
        term, end = segment.terms[place], first + len(segment.terms[place].surfaces)
        opens_sentence = texts[first] != term.surfaces[0] and texts[first].istitle()
        texts[first + opens_sentence : end] = term.surfaces[opens_sentence:]
        spaces[first + 1 : end] = term.spaces[1:]
    if language.conventions:
        _space_placeholders(language.conventions, (texts, spaces), segment, restored.words)
    _close_seams(spaces, segment, restored)
    _close_marks(spaces, texts, segment, restored)
    _set_apart(spaces, texts, segment, restored)
    texts, spaces = in_form(
        language.conventions, segment, restored.words, (texts, spaces), restored.links
    )
    markup = segment.markup
    if markup.elements:
        text = with_tags(markup.elements, *in_pieces(segment, (texts, spaces), restored.links))
    else:
        text = join(texts, spaces)
    return markup.leading_space + text + markup.trailing_space


def _keep_copied_form(
    model: Model, segment: Segment, words: Sequence[Word], spelling: Spelling, find_links: FindLinks
) -> None:
    if model.target.language.conventions:
        form = CopiedForm(segment, words, spelling, find_links)
        form.keep_openings(model.source.language)
        form.keep_acronyms()
        form.keep_symbols()
        form.keep_notations()


def _space_placeholders(
    conventions: Conventions, spelling: Spelling, segment: Segment, words: Sequence[Word]
) -> None:
    """Space each placeholder as the memory does, on a side whose neighbour is not the source's."""
    (texts, spaces), typed = spelling, segment.surfaces
    for place, word in enumerate(words):
        if not isinstance(word, int) or word not in segment.placeholders:
            continue
        if place and (not word or texts[place - 1] != typed[word - 1]):
            first = place - (1 if texts[place - 1][-1:].isalpha() else min(2, place))
            before = "".join(texts[first:place])
            space = space_before(conventions.before_placeholders, before)
            if space or (space is False and _stays_whole(before, texts[place], "")):
                spaces[first + 1 : place + 1] = [space] * (place - first)
        if place + 1 < len(texts) and texts[place + 1 : place + 2] != typed[word + 1 : word + 2]:
            stop = min(place + (2 if texts[place + 1][:1].isalpha() else 3), len(texts))
            after = "".join(texts[place + 1 : stop])
            space = space_after(conventions.after_placeholders, after)
            if space or (space is False and _stays_whole("", texts[place], after)):
                spaces[place + 1 : stop] = [space] * (stop - place - 1)


def _stays_whole(before: str, placeholder: str, after: str) -> bool:
    """Say whether a placeholder is still itself when text touches it, as `$name` is not by `s`."""
    alone = [(item.start, item.end) for item in find_markup(placeholder)]
    found, shift = find_markup(before + placeholder + after), len(before)
    return alone == [(item.start - shift, item.end - shift) for item in found]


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
