"""How a text is typed: its accelerators, quotation marks, apostrophes and no-break spaces."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from typing_extensions import Self

from chiasm.text.form.accelerators import prefers_brackets, usual_marks
from chiasm.text.form.apostrophes import elisions_in
from chiasm.text.form.paired_marks import ANY_QUOTE, quotation_pairs
from chiasm.text.form.placeholder_spacing import Spacing, learn_spacing
from chiasm.text.markup.placeholders import PLACEHOLDER
from chiasm.text.tokenizer import plain, tokenize

NO_BREAK_SPACES = "\u00a0\u202f"

#: A space is a no-break one in drafts where it is in this share of the text's cases.
_LEAST_SHARE_BY_MARK, _LEAST_SHARE_BY_WORD = 0.15, 0.5
_FEWEST_BY_WORD = 3
_FEWEST_SENTENCE_GAPS = 10
_BEFORE_MARK = re.compile(rf"(?<=\S)([ {NO_BREAK_SPACES}])(?=([:;?!%–—»])(?!\w))")
_AFTER_WORD = re.compile(
    rf"(?<!\w)([^\W\d_]{{1,2}}|[\d{PLACEHOLDER}]+)([ {NO_BREAK_SPACES}])(?=\S)"
)
_ORDINAL = re.compile(r"\w \d{1,2}\. \w")
_FINAL_NUMBER = re.compile(r"\w \d{1,2}\.$", re.MULTILINE)
_NUMBER = "0"


@dataclass(frozen=True)
class Conventions:
    """Plain JSON, so that a model folder shows them."""

    accelerator_marks: str = ""
    brackets_accelerators: bool = False
    #: The opening and the closing mark, each with any space on its inner side; or none.
    quotes: Sequence[str] = ()
    apostrophe: str = "'"
    #: The kind of no-break space before a mark, and after a word in lower case or a number.
    before_marks: Mapping[str, str] = field(default_factory=dict)
    after_words: Mapping[str, str] = field(default_factory=dict)
    #: Whether it has one space between sentences, where it has several sentences in a line.
    has_single_spaces: bool = False
    #: Whether its sentences go on after a small number and a full stop, as in `am 3. Mai`.
    has_ordinal_stops: bool = False
    mean_length: float = 1.0  # of a line, in characters other than spaces
    #: The short form, without its apostrophe, of each word that is shortened before a vowel.
    elisions: Mapping[str, str] = field(default_factory=dict)
    #: Whether a space parts a placeholder from a word, where that is unusual.
    before_placeholders: Spacing = field(default_factory=dict)
    after_placeholders: Spacing = field(default_factory=dict)

    @classmethod
    def learn(cls, typed: Sequence[str], masked: Sequence[str], segmenter: str | None) -> Self:
        """Infer the conventions from lines as they were typed, and without their markup."""
        text = "\n".join(masked)
        before = Counter((mark, space) for space, mark in _BEFORE_MARK.findall(text))
        after = Counter((_word_key(word), space) for word, space in _AFTER_WORD.findall(text))
        before_marks = _no_break_spaces(before, _LEAST_SHARE_BY_MARK, 1)
        curly, straight = (len(re.findall(rf"\w{mark}\w", text)) for mark in "’'")
        brackets = prefers_brackets(typed)
        before_placeholders, after_placeholders = learn_spacing(
            line for line, bare in zip(typed, masked, strict=True) if PLACEHOLDER in bare
        )
        return cls(
            accelerator_marks=usual_marks(typed),
            brackets_accelerators=segmenter is not None if brackets is None else brackets,
            quotes=_usual_quotes(masked, before_marks.get("»", " ")),
            apostrophe="’" if curly > straight else "'",
            before_marks=_for_all_high_marks(before_marks),
            after_words=_no_break_spaces(after, _LEAST_SHARE_BY_WORD, _FEWEST_BY_WORD),
            has_single_spaces=text.count(". ") > _FEWEST_SENTENCE_GAPS + 2 * text.count(".  "),
            has_ordinal_stops=len(_ORDINAL.findall(text)) > 1 + len(_FINAL_NUMBER.findall(text)),
            mean_length=round((sum(map(len, text.split())) + 1) / (len(masked) + 1), 2),
            elisions=elisions_in(text),
            before_placeholders=before_placeholders,
            after_placeholders=after_placeholders,
        )

    def space_after(self, word: str) -> str | None:
        """Return the no-break space that follows this word, if one does."""
        return self.after_words.get(_word_key(word))


def _word_key(word: str) -> str:
    return _NUMBER if word[-1:].isdigit() or word == PLACEHOLDER else word.lower()


def _no_break_spaces(counts: Counter[tuple[str, str]], share: float, fewest: int) -> dict[str, str]:
    found = {}
    for key in sorted({key for key, space in counts if space != " "}):
        count = sum(counts[key, space] for space in NO_BREAK_SPACES)
        if count >= max(fewest, share * (count + counts[key, " "])):
            found[key] = max(NO_BREAK_SPACES, key=lambda space: counts[key, space])
    return found


def _for_all_high_marks(spaces: dict[str, str]) -> dict[str, str]:
    """French has one rule for `:;?!`, so a mark that the text seldom has follows the others."""
    known = [spaces[mark] for mark in "?!;:" if mark in spaces]
    return dict.fromkeys(":;?!", known[0]) | spaces if known else spaces


def _usual_quotes(lines: Sequence[str], inner_space: str) -> tuple[str, ...]:
    styles = Counter[tuple[str, str]]()
    for tokens in map(tokenize, filter(ANY_QUOTE.search, lines)):
        for opening, closing in quotation_pairs(tokens).items():
            space = inner_space * (tokens[opening] == "«")
            styles[plain(tokens[opening]) + space, space + plain(tokens[closing])] += 1
    return styles.most_common(1)[0][0] if styles else ()
