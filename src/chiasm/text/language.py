"""One side of a model: from a line as typed to the model's tokens, and back."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from itertools import pairwise
from typing import Any, Literal

from typing_extensions import Self

from chiasm.kernels.arrays import Array
from chiasm.text.alphabet import alphabet_of
from chiasm.text.case_pattern import CasePattern, token_shape
from chiasm.text.characters import character_tokens, clusters, text_of, token_of
from chiasm.text.compounds import Compounds
from chiasm.text.corpus import Sentences
from chiasm.text.form.accelerators import Accelerator, take_accelerator
from chiasm.text.form.apostrophes import join_apostrophes, with_plain_apostrophe
from chiasm.text.form.conventions import Conventions
from chiasm.text.form.invisible import without_invisible
from chiasm.text.form.paired_marks import (
    ANY_QUOTE,
    CLOSING_QUOTE,
    OPENING_QUOTE,
    quotation_pairs,
    with_plain_quotes,
)
from chiasm.text.language_codes import base_language
from chiasm.text.punctuation import Punctuation
from chiasm.text.segmentation import segmenter_for_code, segmenter_for_text
from chiasm.text.tokenizer import (
    as_typed,
    join,
    plain,
    spaces_before,
    split_on_spaces,
    tokenize,
    with_explicit_joiners,
)
from chiasm.text.truecasing import Truecaser
from chiasm.text.vocabulary import Vocabulary, count_words, decode, encode, respell

Mode = Literal["auto", "none", "char"]
#: The text of each token, and whether a space precedes it.
Spelling = tuple[list[str], list[bool]]

_SAMPLED_LINES = 1000
_LINES_FOR_CONVENTIONS = 30_000


@dataclass(frozen=True)
class Prepared:
    """A sentence ready to be translated. Each list has one item for each token."""

    #: As the model sees them.
    tokens: list[str]
    #: As they were typed.
    surfaces: list[str]
    #: As they were typed, with joiners on the sides where they lean on a neighbour.
    marked: list[str]
    #: Whether a space precedes the token.
    spaces: list[bool]
    case: CasePattern


@dataclass(frozen=True, eq=False)
class Language:
    """Text that is already tokenised, which is mode `none`. Other modes are subclasses.

    Instances come from `learn` and `from_saved`, and are safe to share between threads.
    """

    code: str | None
    #: How raw text is typed. A language without them takes its form for part of the words.
    conventions: Conventions | None = field(default=None, kw_only=True)

    @staticmethod
    def learn(
        lines: Sequence[str], mode: Mode = "auto", code: str | None = None
    ) -> tuple["Language", Vocabulary, Sentences]:
        """The language of some training text, its model tokens, and its lines as their ids."""
        if mode == "none":
            return Language(code), *encode(map(split_on_spaces, lines))
        if mode == "char":
            return _CharacterLanguage(code), *respell(*encode(map(clusters, lines)), token_of)
        return RawLanguage.from_lines(lines, code)

    @staticmethod
    def from_saved(settings: Mapping[str, Any], arrays: Mapping[str, Array]) -> "Language":
        if settings["mode"] == "none":
            return Language(settings["code"])
        if settings["mode"] == "char":
            return _CharacterLanguage(settings["code"])
        return RawLanguage(
            settings["code"],
            settings["segmenter"],
            Punctuation.from_arrays(arrays),
            Truecaser.from_saved(settings, arrays),
            settings.get("folds_case", False),
            Compounds.from_arrays(arrays),
            conventions=Conventions(**saved) if (saved := settings.get("conventions")) else None,
        )

    def settings(self) -> dict[str, Any]:
        return {"mode": "none", "code": self.code}

    def arrays(self) -> dict[str, Array]:
        return {}

    def without_accelerator(self, line: str) -> tuple[str, Accelerator | None]:
        """Return the line without its accelerator and invisible characters, and the accelerator."""
        return line, None

    def is_abbreviation(self, word: str) -> bool:
        """Say whether the training text's sentences go on after this word and a full stop."""
        return False

    def prepare(self, line: str) -> Prepared:
        tokens = split_on_spaces(line)
        spaces = [place > 0 for place in range(len(tokens))]
        return Prepared(tokens, list(tokens), list(tokens), spaces, CasePattern.NONE)

    def joined(self, tokens: Sequence[str]) -> str:
        """Return the text of a training sentence's tokens, as nearly as they tell it."""
        return self.restore(tokens, Prepared([], [], [], [], CasePattern.NONE))

    def restore(self, words: Sequence[str | int], source: Prepared) -> str:
        """Text from tokens of this language. A number stands for that source token, as typed."""
        return join(*self.spell(words, source))

    def spell(self, words: Sequence[str | int], source: Prepared) -> Spelling:
        texts = [word if isinstance(word, str) else source.surfaces[word] for word in words]
        return texts, [place > 0 for place in range(len(words))]

    def plain(self, token: str) -> str:
        """A model token for display, without spacing marks."""
        return token


@dataclass(frozen=True, eq=False)
class _CharacterLanguage(Language):
    """Text as a sequence of characters, spaces among them, which is mode `char`."""

    def settings(self) -> dict[str, Any]:
        return {"mode": "char", "code": self.code}

    def prepare(self, line: str) -> Prepared:
        typed = clusters(line)
        tokens = list(map(token_of, typed))
        return Prepared(tokens, typed, list(typed), [False] * len(typed), CasePattern.NONE)

    def spell(self, words: Sequence[str | int], source: Prepared) -> Spelling:
        texts = [text_of(w) if isinstance(w, str) else source.surfaces[w] for w in words]
        return texts, [False] * len(words)


@dataclass(frozen=True, eq=False)
class RawLanguage(Language):
    """Text as people write it, which is mode `auto`."""

    segmenter: str | None
    punctuation: Punctuation
    truecaser: Truecaser
    #: A capitalised word is read in lower case. That suits a source, whose case is never written.
    folds_case: bool = False
    compounds: Compounds | None = None

    @classmethod
    def from_lines(
        cls,
        lines: Sequence[str],
        code: str | None,
        typed: Sequence[str] | None = None,
        names: Container[str] | None = None,
    ) -> tuple[Self, Vocabulary, Sentences]:
        """Learn a language. Each line is split once, and later passes read its ids.

        `typed` are the lines before they were masked: with them it learns the text's conventions.
        It is then a source unless it has `names`, the words that the source spells with a capital.
        """
        segmenter = _choose_segmenter(lines, code)
        split = (tokenize(line, segmenter) for line in lines)
        conventions = None
        if typed is not None:
            size = _LINES_FOR_CONVENTIONS
            conventions = Conventions.learn(_sample(typed, size), _sample(lines, size), segmenter)
            split = (_in_plain_form(join_apostrophes(tokens)) for tokens in split)
        vocabulary, text = encode(split)
        punctuation = Punctuation.learn(count_words(vocabulary, text))
        vocabulary, text = respell(vocabulary, text, punctuation.nearest)
        alphabet = alphabet_of(base_language(code), _sample(lines))
        truecaser = Truecaser.learn(vocabulary, text, alphabet, names)
        vocabulary, text = encode(truecaser.truecase_text(vocabulary, text))
        folds_case = typed is not None and names is None
        compounds = None if names is None else Compounds.learn(count_words(vocabulary, text))
        if compounds:
            lines_of_tokens, split_word = decode(vocabulary, text), cache(compounds.split)
            vocabulary, text = encode(
                [part for token in line for part in split_word(token)] for line in lines_of_tokens
            )
        language = cls(
            code, segmenter, punctuation, truecaser, folds_case, compounds, conventions=conventions
        )
        if folds_case:
            vocabulary, text = respell(vocabulary, text, language._folded)
        return language, vocabulary, text

    def settings(self) -> dict[str, Any]:
        own: dict[str, Any] = {"mode": "auto", "code": self.code, "segmenter": self.segmenter}
        if self.conventions:
            own |= {"folds_case": self.folds_case, "conventions": asdict(self.conventions)}
        return own | self.truecaser.settings()

    def without_accelerator(self, line: str) -> tuple[str, Accelerator | None]:
        if self.conventions is None:
            return line, None
        marks = self.conventions.accelerator_marks
        return take_accelerator(without_invisible(line), marks, self.truecaser.knows)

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

    def prepare(self, line: str) -> Prepared:
        normal = tokenize(line, self.segmenter)
        typed = as_typed(line, normal, self.segmenter)
        if self.conventions:
            joined, typed = join_apostrophes(normal), join_apostrophes(typed)
            normal, typed = _in_plain_form(joined), typed if len(typed) == len(joined) else joined
        tokens, case = self.truecaser.truecase(list(map(self._nearest, normal)))
        if self.folds_case:
            tokens = list(map(self._folded, tokens))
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


def tokenize_plain(line: str, mode: Mode = "auto", code: str | None = None) -> list[str]:
    """Tokens as typed, without spacing marks. Without a code, the line's script decides."""
    if mode == "none":
        return split_on_spaces(line)
    if mode == "char":
        return character_tokens(line)
    return list(map(plain, tokenize(line, _choose_segmenter([line], code))))


def tokenize_plain_lines(
    lines: Sequence[str], mode: Mode = "auto", code: str | None = None
) -> Iterator[list[str]]:
    """The same for a whole text, all of whose lines are then segmented alike."""
    if mode != "auto":
        return (tokenize_plain(line, mode) for line in lines)
    segmenter = _choose_segmenter(lines, code)
    return (list(map(plain, tokenize(line, segmenter))) for line in lines)


def _choose_segmenter(lines: Sequence[str], code: str | None) -> str | None:
    language = base_language(code)
    return segmenter_for_code(language) if language else segmenter_for_text(_sample(lines))


def _sample(lines: Sequence[str], size: int = _SAMPLED_LINES) -> Sequence[str]:
    return lines[:: 1 + len(lines) // size]


def _in_plain_form(tokens: list[str]) -> list[str]:
    """Return the tokens with one style of quotation mark and of apostrophe."""
    if ANY_QUOTE.search("".join(tokens)) is None:
        return tokens
    return list(map(with_plain_apostrophe, with_plain_quotes(tokens, quotation_pairs(tokens))))
