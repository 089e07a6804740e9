"""Splitting paragraphs into sentences, and joining their translations."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from typing_extensions import Self

from chiasm.formats.segments import split_outer_space
from chiasm.formats.unit import Unit
from chiasm.model.model import Model
from chiasm.text.language_codes import base_language
from chiasm.text.segmentation import segmenter_for_code
from chiasm.text.sentences import LINE_BREAK, placeholder_spans, split_sentences, tag_pairs
from chiasm.text.span import Span

#: What lies within more pairs of tags than this is taken for one sentence.
_DEEPEST_WRAPPING = 20


@dataclass(frozen=True)
class Paragraph:
    """A text that is `before`, each sentence with the gap that follows it, and `after`."""

    splitter: "ParagraphSplitter"
    before: str
    sentences: list[str]
    gaps: list[str]
    after: str

    def joined(self, translations: Sequence[str]) -> str:
        """Put a translation in each sentence's place. A blank one leaves the sentence."""
        parts = [self.before]
        rows = zip(self.sentences, translations, self.gaps, strict=True)
        for number, (sentence, translation, gap) in enumerate(rows, 1):
            translation = translation.strip() or sentence
            is_kept = translation == sentence or number == len(self.sentences)
            parts += [translation, gap if is_kept else self.splitter.gap_after(translation, gap)]
        return "".join(parts) + self.after


@dataclass(frozen=True)
class ParagraphSplitter:
    """Line breaks and tabs end a sentence and are kept, as is white space at either end."""

    source_language: str | None = None
    target_language: str | None = None
    #: The user's own placeholders. No sentence ends in one, nor in any other, nor in a tag pair.
    patterns: Sequence[re.Pattern[str]] = ()
    #: Whether there is a translation of the whole text, which is then not split.
    is_known: Callable[[str], bool] = lambda text: False
    #: Whether the memory has one space between sentences, where a source may have two.
    has_single_spaces: bool = False
    is_abbreviation: Callable[[str], bool] = lambda word: False

    @classmethod
    def for_model(cls, model: Model, patterns: Sequence[re.Pattern[str]]) -> Self:
        """Return one that cuts and joins sentences as the model's training text does."""
        source, target = model.source.language, model.target.language
        return cls(
            source.code,
            target.code,
            patterns,
            has_single_spaces=bool(target.conventions and target.conventions.has_single_spaces),
            is_abbreviation=source.is_abbreviation,
        )

    def split(self, text: str) -> Paragraph:
        before, core, after = split_outer_space(text)
        for depth in range(_DEEPEST_WRAPPING + 1):
            if not core:
                return Paragraph(self, before, [], [], after)
            if self.is_known(core):
                return Paragraph(self, before, [core], [""], after)
            if depth == _DEEPEST_WRAPPING or not (wrapping := self._wrapping_tags(core)):
                break
            start, end = wrapping
            opening, inner, closing = split_outer_space(core[start:end])
            before, core, after = (
                before + core[:start] + opening,
                inner,
                closing + core[end:] + after,
            )
        parts = [split_outer_space(sentence) for sentence in self._sentences(core)]
        return Paragraph(self, before, [p[1] for p in parts], [p[2] for p in parts], after)

    def split_unit(self, unit: Unit, is_known: Callable[[Unit], bool]) -> Paragraph:
        """Split a unit's source, minding its own patterns, and its context in what is known."""
        splitter = replace(
            self,
            patterns=(*self.patterns, *unit.patterns),
            is_known=lambda text: is_known(replace(unit, source=text)),
        )
        return splitter.split(unit.source)

    def gap_after(self, translation: str, gap: str) -> str:
        """Return what follows a translated sentence, where its source has `gap`."""
        if LINE_BREAK.search(gap):
            return gap
        is_unspaced = segmenter_for_code(base_language(self.target_language) or "")
        if is_unspaced or translation[-1] in "。！？" or (not gap and translation[-1] == ">"):
            return ""
        return " " if not gap.strip(" ") and self.has_single_spaces else gap or " "

    def _wrapping_tags(self, text: str) -> Span | None:
        """Return the span inside a pair of tags that wraps a whole text of several sentences."""
        if (0, len(text)) not in tag_pairs(text):
            return None
        start, end = text.index(">") + 1, text.rindex("<")
        is_cut = any(
            a < start < b or a < end < b for a, b in placeholder_spans(text, self.patterns)
        )
        return (start, end) if not is_cut and len(self._sentences(text[start:end])) > 1 else None

    def _sentences(self, text: str) -> list[str]:
        return split_sentences(text, self.source_language, self.patterns, self.is_abbreviation)
