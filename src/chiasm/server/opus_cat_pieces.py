"""A segment and its translation in the pieces from which OPUS-CAT's plug-ins put tags back.

A plug-in (`TagRestorer.cs`) goes through its segment. Each run of text uses up at least one source
piece, and then more until its letters and digits are spent. A tag goes before the target piece that
is linked to the next source piece. So a link here joins two boundaries, and may name either end.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, pairwise

import regex

from chiasm.api.serving import by_sentence, splitter_of
from chiasm.api.translator import Translation, Translator
from chiasm.api.words import pieces

#: Trados writes each tag as one of these words, with a space of its own on either side.
_MARKER = re.compile(" (PLACEHOLDER|TAGPAIRSTART|TAGPAIREND) ")
_TAG = re.compile(r"(</?[gx]\d+/?>)")
#: Stands for a tag that has been taken out. It is a noncharacter, which no text should have.
_SEAM = "\ufdd0"
_SEAM_IN_SPACE = re.compile(f"(?<= ){_SEAM}+(?: |(?=[.,]|$))|^{_SEAM}+ ")
_SEAM_BETWEEN_WORDS = regex.compile(rf"(?<=[\p{{Cased}}.,!?]){_SEAM}+(?=\p{{Cased}})")
#: Enough for five tags in a row.
_EMPTY_PIECES = 4


@dataclass(frozen=True)
class Pieces:
    #: Without Trados' tags.
    translation: str
    source: list[str]
    target: list[str]
    #: For a tag after this many source pieces, the number of target pieces that go before it.
    places: dict[int, int]


def _translated(translator: Translator, text: str) -> tuple[str, dict[str, Translation]]:
    """Return a text's translation, and that of each of its sentences."""
    found: dict[str, Translation] = {}

    def translate(sentences: Sequence[str]) -> list[str]:
        found.update(zip(sentences, translator.translate_batch(sentences, 1), strict=True))
        return [found[sentence].text for sentence in sentences]

    return by_sentence(translator, [text], translate)[0], found


def has_markers(text: str) -> bool:
    return _MARKER.search(text) is not None


def _tags_for(markers: Sequence[str], text: str) -> list[str]:
    """Number the tags as a memory's are, unlike any in the text. Half a pair stands alone."""
    taken = {tag.strip("<>/gx") for tag in _TAG.findall(text)}
    numbers = (number for number in map(str, count(1)) if number not in taken)
    tags, opened = list[str](), list[tuple[int, str]]()
    for place, marker in enumerate(markers):
        if marker == "TAGPAIREND" and opened:
            start, number = opened.pop()
            tags[start] = f"<g{number}>"
            tags.append(f"</g{number}>")
        else:
            tags.append(f"<x{(number := next(numbers))}/>")
            if marker == "TAGPAIRSTART":
                opened.append((place, number))
    return tags


def _without_tags(parts: Sequence[str], tags: set[str]) -> str:
    """Join the parts of a translation, with one space where a lone tag stood between words."""
    text = "".join(_SEAM * part.startswith("<x") if part in tags else part for part in parts)
    text = _SEAM_BETWEEN_WORDS.sub(" ", _SEAM_IN_SPACE.sub("", text))
    return text.replace(_SEAM, "")


def cut_at_markers(translator: Translator, text: str) -> Pieces:
    """Translate a segment of Trados with real tags, and cut both sides where those stand.

    Markers are not sent back: Trados would fill them in the source's order, or show them as words.
    Tags that touch in the source can only be placed together.
    """
    parts = _MARKER.split(text)
    parts[1::2] = tags = _tags_for(parts[1::2], text)
    own, translated = set(tags), _TAG.split(_translated(translator, "".join(parts))[0])
    source, source_places = _runs(parts, own)
    target, target_places = _runs(translated, own)
    places = {source_places[tag]: target_places.get(tag, len(target)) for tag in reversed(tags)}
    return Pieces(_without_tags(translated, own), source, target, places)


def _runs(parts: Sequence[str], tags: set[str]) -> tuple[list[str], dict[str, int]]:
    """Return the runs of text, and how many of them stand before each tag."""
    runs, places = list[str](), dict[str, int]()
    for part in filter(None, parts):
        if part in tags:
            places[part] = len(runs)
        else:
            runs.append(part)
    return runs, places


def _starts(text: str, words: Sequence[str], offset: int) -> dict[int, int]:
    """Return where each word starts that can be found, by its place."""
    starts = {}
    for piece, place in pieces(text, words):
        if place is not None:
            starts[place] = offset
        offset += len(piece)
    return starts


def _located(
    text: str, whole: str, sentences: Sequence[str], found: dict[str, Translation]
) -> Iterator[tuple[Translation, dict[int, int], dict[int, int]]]:
    """Yield each sentence's translation, with its words' starts in `text` and in `whole`."""
    i = j = 0
    for sentence in filter(found.__contains__, sentences):
        own = found[sentence]
        draft = own.text.strip() or sentence
        if (start := text.find(sentence, i)) >= 0 and (other := whole.find(draft, j)) >= 0:
            i, j = start + len(sentence), other + len(draft)
            ours = _starts(sentence, own.source_words, start)
            yield own, ours, _starts(draft, own.target_words, other)


def _cut(text: str, starts: set[int]) -> dict[int, str]:
    """Return the pieces that begin at these characters, each with the space before it."""
    ordered = sorted(starts) or [0]
    cuts = [0, *(start - (text[start - 1] == " ") for start in ordered[1:]), len(text)]
    return {start: text[a:b] for start, (a, b) in zip(ordered, pairwise(cuts), strict=True)}


def cut_at_words(translator: Translator, text: str) -> Pieces:
    """Translate a segment whose tags were left out, as memoQ's are, and link its words.

    Empty pieces stand before each source word. memoQ spends one on the empty text that it finds
    before a segment's first tag or between two tags, and would otherwise lose count of the words.
    """
    whole, found = _translated(translator, text)
    sentences = (
        [text.strip()] if text.strip() in found else splitter_of(translator).split(text).sentences
    )
    links, source_starts, target_starts = dict[int, list[int]](), set[int](), set[int]()
    for own, ours, theirs in _located(text, whole, sentences, found):
        source_starts.update(ours.values())
        target_starts.update(theirs.values())
        for i, j in own.alignment:
            if i in ours and j in theirs:
                links.setdefault(ours[i], []).append(theirs[j])
    source, target = _cut(text, source_starts), _cut(whole, target_starts)
    numbers = {start: number for number, start in enumerate(target)}
    firsts = _first_targets([[numbers[j] for j in links.get(start, ())] for start in source])
    places = dict(
        enumerate([*(place for place in firsts for _ in range(_EMPTY_PIECES + 1)), len(target)])
    )
    spaced = [piece for word in source.values() for piece in (*[""] * _EMPTY_PIECES, word)]
    return Pieces(whole, spaced, list(target.values()), places)


def _first_targets(links: Sequence[list[int]]) -> list[int]:
    """Return where each word's translation starts. One without links follows the word before it.

    What opens the segment opens its translation.
    """
    firsts, following = [], 0
    for linked in links:
        firsts.append(min(linked, default=following))
        following = max(linked, default=following - 1) + 1
    return [0, *firsts[1:]]
