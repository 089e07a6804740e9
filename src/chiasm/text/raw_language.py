"""Text as people write it: its tokens, case, conventions and compounds."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from itertools import pairwise
from typing import Any

from typing_extensions import Self

from chiasm.kernels.arrays import Array
from chiasm.text.alphabet import alphabet_of
from chiasm.text.case_pattern import token_shape
from chiasm.text.compounds import Compounds
from chiasm.text.corpus import Sentences
from chiasm.text.form.accelerators import Accelerator, take_accelerator
from chiasm.text.form.apostrophes import join_apostrophes, with_plain_apostrophe
from chiasm.text.form.conventions import Conventions
from chiasm.text.form.invisible import without_invisible
from chiasm.text.form.letter_marks import LetterMarks
from chiasm.text.form.paired_marks import (
    ANY_QUOTE,
    CLOSING_QUOTE,
    OPENING_QUOTE,
    quotation_pairs,
    with_plain_quotes,
)
from chiasm.text.language import Language, Prepared, Spelling, choose_segmenter, sample_of
from chiasm.text.language_codes import base_language
from chiasm.text.markup.shapes import CopiedShapes
from chiasm.text.punctuation import Punctuation
from chiasm.text.tokenizer import (
    as_typed,
    plain,
    spaces_before,
    tokenize,
    with_explicit_joiners,
)
from chiasm.text.truecasing import Truecaser
from chiasm.text.vocabulary import Vocabulary, count_words, decode, encode, respell

_LINES_FOR_CONVENTIONS = 30_000


@dataclass(frozen=True, eq=False)
class RawLanguage(Language):
    """Text as people write it, which is mode `auto`."""

    mode = "auto"
    segmenter: str | None
    punctuation: Punctuation
    truecaser: Truecaser
    #: A capitalised word is read in lower case. That suits a source, whose case is never written.
    folds_case: bool = False
    compounds: Compounds | None = None
    letter_marks: LetterMarks = field(default_factory=LetterMarks)

    @classmethod
    def from_lines(
        cls,
        lines: Sequence[str],
        code: str | None,
        typed: Sequence[str] | None = None,
        names: Container[str] | None = None,
    ) -> tuple[Self, Vocabulary, Sentences]:
        """Learn a language. Each line is split once, and later passes read its ids.

        `typed` are the first lines before they were masked, which give the text's conventions.
        It is then a source unless it has `names`, the words that the source spells with a capital.
        """
        segmenter = choose_segmenter(lines, code)
        size, conventions = _LINES_FOR_CONVENTIONS, None
        marks = LetterMarks() if typed is None else LetterMarks.learn(sample_of(lines, size))
        split = (marks.joined(tokenize(marks.attached(line), segmenter)) for line in lines)
        if typed is not None:
            conventions = Conventions.learn(
                sample_of(typed, size), sample_of(lines[: len(typed)], size), segmenter
            )
            split = (_in_plain_form(join_apostrophes(tokens)) for tokens in split)
        vocabulary, text = encode(split)
        punctuation = Punctuation.learn(count_words(vocabulary, text))
        vocabulary, text = respell(vocabulary, text, punctuation.nearest)
        alphabet = alphabet_of(base_language(code), sample_of(lines))
        truecaser = Truecaser.learn(vocabulary, text, alphabet, names, base_language(code))
        vocabulary, text = encode(truecaser.truecase_text(vocabulary, text))
        folds_case = typed is not None and names is None
        compounds = None if names is None else Compounds.learn(count_words(vocabulary, text))
        if compounds:
            lines_of_tokens, split_word = decode(vocabulary, text), cache(compounds.split)
            vocabulary, text = encode(
                [part for token in line for part in split_word(token)] for line in lines_of_tokens
            )
        language = cls(
            code,
            segmenter,
            punctuation,
            truecaser,
            folds_case,
            compounds,
            marks,
            conventions=conventions,
        )
        if folds_case:
            vocabulary, text = respell(vocabulary, text, language._folded)
        return language, vocabulary, text

    @classmethod
    def from_parts(cls, settings: Mapping[str, Any], arrays: Mapping[str, Array]) -> Self:
        return cls(
            settings["code"],
            settings["segmenter"],
            Punctuation.from_arrays(arrays),
            Truecaser.from_saved(settings, arrays),
            settings.get("folds_case", False),
            Compounds.from_arrays(arrays),
            LetterMarks(**settings.get("letter_marks", {})),
            conventions=Conventions(**saved) if (saved := settings.get("conventions")) else None,
            copied=CopiedShapes(**settings.get("copied", {})),
        )

    def settings(self) -> dict[str, Any]:
        own = super().settings() | {"segmenter": self.segmenter}
        if self.conventions:
            own |= {"folds_case": self.folds_case, "conventions": asdict(self.conventions)}
        if self.letter_marks.inner:
            own["letter_marks"] = asdict(self.letter_marks)
        if self.copied.tokens or self.copied.values:
            own["copied"] = asdict(self.copied)
        return own | self.truecaser.settings()

    def without_accelerator(self, line: str) -> tuple[str, Accelerator | None]:
        if self.conventions is None:
            return line, None
        marks, visible = self.conventions.accelerator_marks, without_invisible(line)
        # A blank line would lose its breaks.
        return take_accelerator(line if visible.isspace() else visible, marks, self.knows)

    def knows(self, word: str) -> bool:
        return self.truecaser.knows(word)

    def is_abbreviation(self, word: str) -> bool:
        if word.isdecimal() and len(word) <= 2 and self.conventions:
            return self.conventions.has_ordinal_stops
        return word.lower() in self.truecaser.abbreviations

    def _folded(self, token: str) -> str:
        return self.truecaser.alphabet.lower(token) if token_shape(token) == "C" else token

    def arrays(self) -> dict[str, Array]:
        compounds = self.compounds.arrays() if self.compounds else {}
        return self.punctuation.arrays() | self.truecaser.arrays() | compounds

    def _nearest(self, token: str) -> str:
        is_own = self.conventions is not None and token in (OPENING_QUOTE, CLOSING_QUOTE)
        return token if is_own else self.punctuation.nearest(token)

    def _in_words(self, tokens: list[str]) -> list[str]:
        return join_apostrophes(self.letter_marks.joined(tokens))

    def prepare(self, line: str) -> Prepared:
        line = self.letter_marks.attached(line)
        normal = tokenize(line, self.segmenter)
        typed = as_typed(line, normal, self.segmenter)
        if self.conventions:
            joined = self._in_words(normal)
            typed = joined if typed is normal else self._in_words(typed)
            normal, typed = _in_plain_form(joined), typed if len(typed) == len(joined) else joined
        normal = [token if token.isalnum() else self._nearest(token) for token in normal]
        tokens, case = self.truecaser.truecase(normal)
        if self.folds_case:
            tokens = [token if token.islower() else self._folded(token) for token in tokens]
        if self.compounds:
            tokens, typed = self.compounds.split_all(tokens, typed)
        marked = list(map(with_explicit_joiners, typed)) if self.segmenter else typed
        spaces = spaces_before(typed, self.segmenter)
        return Prepared(tokens, list(map(plain, typed)), marked, spaces, case)

    def spell(self, words: Sequence[str | int], source: Prepared) -> Spelling:
        tokens = [word if isinstance(word, str) else source.marked[word] for word in words]
        if self.compounds:
            tokens = self.compounds.joined(tokens)
        texts = [
            plain(token) if isinstance(word, str) else source.surfaces[word]
            for word, token in zip(words, self.truecaser.recase(tokens, source.case), strict=True)
        ]
        spaces = spaces_before(tokens, self.segmenter)
        for place, (left, right) in enumerate(pairwise(words), 1):
            if not isinstance(right, str) and left == right - 1:
                spaces[place] = source.spaces[right]
        return texts, spaces

    def plain(self, token: str) -> str:
        return plain(token)


def _in_plain_form(tokens: list[str]) -> list[str]:
    """Return the tokens with one style of quotation mark and of apostrophe."""
    if ANY_QUOTE.search("".join(tokens)) is None:
        return tokens
    return list(map(with_plain_apostrophe, with_plain_quotes(tokens, quotation_pairs(tokens))))
