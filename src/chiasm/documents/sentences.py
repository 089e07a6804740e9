"""Splitting paragraphs into sentences, and joining their translations."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from typing_extensions import Self

from chiasm.documents.segments import Translate, TranslateOne, in_one_batch, split_outer_space
from chiasm.model.model import Model
from chiasm.text.language_codes import base_language
from chiasm.text.segmentation import segmenter_for_code
from chiasm.text.sentences import LINE_BREAK, Span, placeholder_spans, split_sentences, tag_pairs

#: What lies within more pairs of tags than this is taken for one sentence.
_DEEPEST_WRAPPING = 20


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
    #: Whether the memory has one space between sentences, where a source may have two.
    has_single_spaces: bool = False
    is_abbreviation: Callable[[str], bool] = lambda word: False

    @classmethod
    def for_model(
        cls, translate: Translate, model: Model, patterns: Sequence[re.Pattern[str]]
    ) -> Self:
        """Return one that cuts and joins sentences as the model's training text does."""
        source, target = model.source.language, model.target.language
        return cls(
            translate,
            source.code,
            target.code,
            patterns,
            has_single_spaces=bool(target.conventions and target.conventions.has_single_spaces),
            is_abbreviation=source.is_abbreviation,
        )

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
        if (0, len(text)) not in tag_pairs(text):
            return None
        start, end = text.index(">") + 1, text.rindex("<")
        is_cut = any(
            a < start < b or a < end < b for a, b in placeholder_spans(text, self.patterns)
        )
        return (start, end) if not is_cut and len(self._split(text[start:end])) > 1 else None

    def _split(self, text: str) -> list[str]:
        return split_sentences(text, self.source_language, self.patterns, self.is_abbreviation)

    def _gap(self, gap: str, translation: str) -> str:
        if LINE_BREAK.search(gap):
            return gap
        is_unspaced = segmenter_for_code(base_language(self.target_language) or "")
        if is_unspaced or translation[-1] in "。！？" or (not gap and translation[-1] == ">"):
            return ""
        return " " if not gap.strip(" ") and self.has_single_spaces else gap or " "
