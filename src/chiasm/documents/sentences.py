"""Splitting paragraphs into sentences, and joining their translations."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from chiasm.documents.segments import Translate, TranslateOne, in_one_batch, split_outer_space
from chiasm.text.language_codes import base_language
from chiasm.text.markup.icu import parse_message
from chiasm.text.markup.placeholders import MarkupKind, find_markup
from chiasm.text.segmentation import segmenter_for_code

Span = tuple[int, int]

_TAG = re.compile(r"<(/?)(\w[\w:.-]*)(?:\s[^<>]*)?>")
_LINE_BREAK = re.compile(r"[\n\r\t]\s*")
_ANY_TAG = re.compile(r"<[^<>]*>")
_SPACE_OR_END = re.compile(r"\s+|\Z")
_SPACED_STOPS = ".!?…\"'”“’»«)"
_PLAINLY_ONE_SENTENCE = re.compile(r"[\w ,'’、，-]+[.!?。]?")
#: What lies within more pairs of tags than this is taken for one sentence.
_DEEPEST_WRAPPING = 20


def _tag_pairs(text: str) -> Iterator[Span]:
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


@dataclass(frozen=True)
class ParagraphTranslator:
    """Translates paragraphs by splitting them into sentences for `translate`.

    Line breaks and tabs end a sentence and are kept, as is white space at either end.
    """

    translate: Translate
    source_language: str | None = None
    target_language: str | None = None
    #: The user's own placeholders. No sentence ends in one, nor in any other, nor in a tag pair.
    patterns: Sequence[re.Pattern[str]] = ()
    #: Whether the translator has a translation of the whole text, which is then not split.
    is_known: Callable[[str], bool] = lambda text: False

    def __call__(self, paragraphs: Sequence[str]) -> list[str]:
        def rewrite(translate: TranslateOne) -> list[str]:
            return list(map(partial(self.paragraph, translate), paragraphs))

        return in_one_batch(rewrite, self.translate)

    def paragraph(self, translate: TranslateOne, text: str, depth: int = 0) -> str:
        """Translate one paragraph, with `translate` for each of its sentences."""
        before, core, after = split_outer_space(text)
        if not core:
            return text
        if self.is_known(core):
            return before + translate(core).strip() + after
        if depth < _DEEPEST_WRAPPING and (wrapping := self._wrapping_tags(core)):
            start, end = wrapping
            inner = self.paragraph(translate, core[start:end], depth + 1)
            return before + core[:start] + inner + core[end:] + after
        sentences = [split_outer_space(sentence)[1:] for sentence in self._split(core)]
        parts = [before]
        for index, (sentence, gap) in enumerate(sentences, 1):
            translation = translate(sentence).strip() or sentence
            is_kept = translation == sentence or index == len(sentences)
            parts += [translation, gap if is_kept else self._gap(gap, translation)]
        return "".join(parts) + after

    def _wrapping_tags(self, text: str) -> Span | None:
        """Return the span inside a pair of tags that wraps a whole text of several sentences."""
        if (0, len(text)) not in _tag_pairs(text):
            return None
        start, end = text.index(">") + 1, text.rindex("<")
        is_cut = any(a < start < b or a < end < b for a, b in self._placeholders(text))
        return (start, end) if not is_cut and len(self._split(text[start:end])) > 1 else None

    def _split(self, text: str) -> list[str]:
        """Split `text` into sentences, each with the white space that follows it."""
        if _PLAINLY_ONE_SENTENCE.fullmatch(text):  # most segments, and the segmenter is slow
            return [text]
        from sentencex import segment

        ends = {line_break.end() for line_break in _LINE_BREAK.finditer(text)}
        placeholders, pairs = self._placeholders(text), list(_tag_pairs(text))
        marks, end = dict([*placeholders, *pairs]), 0
        for sentence in segment(base_language(self.source_language) or "en", text):
            if (start := text.find(sentence.strip(), end)) >= 0:
                ends.add(_past_note_marks(text, start, marks))
                end = start + len(sentence.strip())
        cleared = 0
        for start, end in sorted((*placeholders, *pairs)):
            ends.difference_update(range(max(start + 1, cleared), end))
            cleared = max(cleared, end)
        cuts = sorted(end for end in ends if 0 < end < len(text) and not text[end].isspace())
        return [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]

    def _placeholders(self, text: str) -> list[Span]:
        found = find_markup(text, self.patterns)
        spans = [(item.start, item.end) for item in found if item.kind is not MarkupKind.BREAK]
        message = parse_message(text)
        return spans + [choice.span for choice in message.choices.values()] if message else spans

    def _gap(self, gap: str, translation: str) -> str:
        if _LINE_BREAK.search(gap):
            return gap
        is_unspaced = segmenter_for_code(base_language(self.target_language) or "")
        return "" if is_unspaced or translation[-1] in "。！？" else gap or " "
