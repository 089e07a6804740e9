"""Splitting a paragraph into sentences, around its markup."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from chiasm.text.language_codes import base_language
from chiasm.text.markup.branching import branching_of
from chiasm.text.markup.masking import styled_spans
from chiasm.text.markup.placeholders import MarkupKind, find_markup
from chiasm.text.span import Span

_TAG = re.compile(r"<(/?)(\w[\w:.-]*)(?:\s[^<>]*)?>")
LINE_BREAK = re.compile(r"[\n\r\t]\s*")
#: Where one paragraph, heading or item of HTML ends and the next begins.
_BLOCK = r"(?:p|li|h[1-6]|div|t[dh]|d[dt])"
_BLOCK_EDGE = re.compile(rf"</{_BLOCK}>\s*(?=<{_BLOCK}[\s>])")
_WORD_AND_STOP, _LONGEST_ABBREVIATION = re.compile(r"\b(\w+)\. +$"), 16
_ANY_TAG = re.compile(r"<[^<>]*>")
_SPACE_OR_END = re.compile(r"\s+|\Z")
_SPACED_STOPS = ".!?…\"'”“’»«)"
_PLAINLY_ONE_SENTENCE = re.compile(r"[\w ,'’、，-]+[.!?。]?")


def tag_pairs(text: str) -> Iterator[Span]:
    starts: dict[str, list[int]] = {}
    for tag in _TAG.finditer(text):
        is_end, name = tag.groups()
        if not is_end:
            starts.setdefault(name, []).append(tag.start())
        elif starts.get(name):
            yield starts[name].pop(), tag.end()


def _past_note_marks(text: str, start: int, marks: Mapping[int, int]) -> int:
    """Move a sentence's start past markup, such as a footnote mark, that follows a full stop.

    `marks` has the end of each placeholder and pair of tags, by its start.
    """
    if start == 0 or text[start - 1] not in _SPACED_STOPS:
        return start
    end = start
    while end in marks:
        end = marks[end]
    space = _SPACE_OR_END.match(text, end)
    if space is None or any(map(str.isalpha, _ANY_TAG.sub("", text[start:end]))):
        return start
    return space.end()


def _goes_on(text: str, start: int, is_abbreviation: Callable[[str], bool]) -> bool:
    """Say whether the full stop before `start` is that of an abbreviation or an ordinal."""
    word = _WORD_AND_STOP.search(text, max(start - _LONGEST_ABBREVIATION, 0), start)
    if word is None:
        return False
    return is_abbreviation(word[1]) or (text[start].islower() and not text[:1].islower())


def placeholder_spans(text: str, patterns: Sequence[re.Pattern[str]] = ()) -> list[Span]:
    found = find_markup(text, patterns)
    spans = [(item.start, item.end) for item in found if item.kind is not MarkupKind.BREAK]
    spans += [  # `~%` and `\n` are no white space, so a sentence cannot end with them
        (item.start - 1, item.end + 1)
        for item in found
        if item.kind is MarkupKind.BREAK and item.start and text[item.start : item.end].strip()
    ]
    branching = branching_of(text)
    return spans + branching.spans if branching else spans


def split_sentences(
    text: str,
    language: str | None,
    patterns: Sequence[re.Pattern[str]] = (),
    is_abbreviation: Callable[[str], bool] = lambda word: False,
) -> list[str]:
    """Split `text` into sentences, each with the white space that follows it.

    A line break or a tab ends a sentence. None ends in a placeholder or a pair of tags.
    """
    if _PLAINLY_ONE_SENTENCE.fullmatch(text):  # most segments, and the segmenter is slow
        return [text]
    from sentencex import segment

    ends = {line_break.end() for line_break in LINE_BREAK.finditer(text)}
    held = [*placeholder_spans(text, patterns), *tag_pairs(text), *styled_spans(text)]
    marks, end = dict(held), 0
    for sentence in segment(base_language(language) or "en", text):
        start = text.find(sentence.strip(), end)
        if start >= 0 and any(map(str.isalnum, sentence)):
            if not _goes_on(text, start, is_abbreviation):
                ends.add(_past_note_marks(text, start, marks))
            end = start + len(sentence.strip())
    cleared = 0
    for start, end in sorted(held):
        ends.difference_update(range(max(start + 1, cleared), end))
        cleared = max(cleared, end)
    ends.update(match.end() for match in _BLOCK_EDGE.finditer(text))
    cuts = sorted(end for end in ends if 0 < end < len(text) and not text[end].isspace())
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
