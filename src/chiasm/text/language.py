"""One side of a model: from a line as typed to the model's tokens, and back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from chiasm.kernels.arrays import Array
from chiasm.text.case_pattern import CasePattern
from chiasm.text.characters import character_tokens, clusters, text_of, token_of
from chiasm.text.corpus import Sentences
from chiasm.text.form.accelerators import Accelerator
from chiasm.text.form.conventions import Conventions
from chiasm.text.language_codes import base_language
from chiasm.text.markup.shapes import CopiedShapes
from chiasm.text.segmentation import segmenter_for_code, segmenter_for_text
from chiasm.text.tokenizer import (
    join,
    plain,
    split_on_spaces,
    tokenize,
)
from chiasm.text.vocabulary import Vocabulary

Mode = Literal["auto", "none", "char"]
#: The text of each token, and whether a space precedes it.
Spelling = tuple[list[str], list[bool]]

_SAMPLED_LINES = 1000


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

    Instances come from `modes.py`, and are safe to share between threads.
    """

    mode: ClassVar[Mode] = "none"
    code: str | None
    #: How raw text is typed. A language without them takes its form for part of the words.
    conventions: Conventions | None = field(default=None, kw_only=True)
    #: What the training text always copies. Both of a model's languages have the same.
    copied: CopiedShapes = field(default_factory=CopiedShapes, kw_only=True)

    @staticmethod
    def learn(
        lines: Sequence[str], mode: Mode = "auto", code: str | None = None
    ) -> tuple["Language", Vocabulary, Sentences]:
        """The language of some training text, its model tokens, and its lines as their ids."""
        from chiasm.text.modes import learn_language

        return learn_language(lines, mode, code)

    def settings(self) -> dict[str, Any]:
        return {"mode": self.mode, "code": self.code}

    def arrays(self) -> dict[str, Array]:
        return {}

    def without_accelerator(self, line: str) -> tuple[str, Accelerator | None]:
        """Return the line without its accelerator and invisible characters, and the accelerator."""
        return line, None

    def knows(self, word: str) -> bool:
        """Say whether raw training text has the word, in any case."""
        return False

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

    def letters(self, token: str) -> str:
        """The characters that a model token adds to a text."""
        return self.plain(token)


@dataclass(frozen=True, eq=False)
class CharacterLanguage(Language):
    """Text as a sequence of characters, spaces among them, which is mode `char`."""

    mode = "char"

    def prepare(self, line: str) -> Prepared:
        typed = clusters(line)
        tokens = list(map(token_of, typed))
        return Prepared(tokens, typed, list(typed), [False] * len(typed), CasePattern.NONE)

    def spell(self, words: Sequence[str | int], source: Prepared) -> Spelling:
        texts = [text_of(w) if isinstance(w, str) else source.surfaces[w] for w in words]
        return texts, [False] * len(words)

    def letters(self, token: str) -> str:
        return text_of(token)


def tokenize_plain(line: str, mode: Mode = "auto", code: str | None = None) -> list[str]:
    """Tokens as typed, without spacing marks. Without a code, the line's script decides."""
    if mode == "none":
        return split_on_spaces(line)
    if mode == "char":
        return character_tokens(line)
    return list(map(plain, tokenize(line, choose_segmenter([line], code))))


def tokenize_plain_lines(
    lines: Sequence[str], mode: Mode = "auto", code: str | None = None
) -> Iterator[list[str]]:
    """The same for a whole text, all of whose lines are then segmented alike."""
    if mode != "auto":
        return (tokenize_plain(line, mode) for line in lines)
    segmenter = choose_segmenter(lines, code)
    return (list(map(plain, tokenize(line, segmenter))) for line in lines)


def choose_segmenter(lines: Sequence[str], code: str | None) -> str | None:
    language = base_language(code)
    return segmenter_for_code(language) if language else segmenter_for_text(sample_of(lines))


def sample_of(lines: Sequence[str], size: int = _SAMPLED_LINES) -> Sequence[str]:
    return lines[:: 1 + len(lines) // size]
