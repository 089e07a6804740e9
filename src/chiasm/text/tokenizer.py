"""Reversible tokenising by Unicode classes.

A token is a word (letters, digits, combining marks and joiners; a whole number, URL or e-mail
address) or a mark (punctuation, a symbol, an emoji sequence). Where no space parts two tokens, the
mark carries `JOINER` on that side, so a word has one spelling wherever it stands:

    “Wait!” he said.    →    “￭  Wait  ￭!  ￭”  he  said  ￭.

Marks before the first word of a run lean right and all others lean left, so a mark's spelling does
not depend on the marks beside it. In Chinese and Japanese, those scripts' own words and marks
carry no joiner: they never take a space.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain, pairwise
from typing import Any

from chiasm.text.segmentation import UNSPACED_LETTERS, UNSPACED_MARKS, load_segmenter

JOINER = "￭"
# Stands for a typed joiner. No text gives this token, since `<` is a token by itself.
_TYPED_JOINER = "<joiner>"

_CACHED_RUNS = 1 << 12
_DIGIT_SPACES = "\u00a0\u2009\u202f"
_HAS_DIGIT_SPACE = re.compile(f"[{_DIGIT_SPACES}]")
_RUN = re.compile(rf"(?:\S|(?<=\d)[{_DIGIT_SPACES}](?=\d{{3}}(?!\d)))+")

# Repeats that can fail are bounded, which keeps the time linear in the length of a line.
_TOKEN = rf"""
    (?P<word>
        (?i:[a-z]{{2,10}}://|www\.)
        (?: [.,;:!?'*]{{0,8}} (?: [\w/#@%&=+~$|-] | \([\w%.,-]{{0,100}}\) ) )+
      | \w[\w.+%-]{{0,63}} @ [\w-]{{1,63}} (?:\.[\w-]+)+
      | (?:[\p{{Lu}}\p{{Ll}}]\.){{2,8}} (?!\w)                         # U.S., e.g.
      | (?!\p{{Extended_Pictographic}}) [\p{{L}}\p{{N}}_]
        (?: [\p{{L}}\p{{N}}\p{{M}}_]
          | (?!\u200b) \p{{Cf}}                                         # not a zero-width space
          | (?<=\d) [.,:{_DIGIT_SPACES}] (?=\d)
        )*
    )
  | (?P<mark> \.{{2,}} | -{{2,}} | \p{{Regional_Indicator}}{{2}} | \X )
"""


@cache
def _token_pattern() -> Any:
    import regex

    return regex.compile(_TOKEN, regex.VERBOSE)


@cache
def _unspaced_pattern() -> re.Pattern[str]:
    return re.compile(f"([{UNSPACED_LETTERS}]+)|(…+|—+|[{UNSPACED_MARKS}])")


def split_on_spaces(line: str) -> list[str]:
    """Split a line at ASCII white space only, so that a no-break space stays in its token."""
    return line.split() if line.isprintable() else re.findall(r"\S+", line, re.ASCII)


def tokenize(line: str, segmenter: str | None = None) -> list[str]:
    """Return the tokens of the line in NFC, with their joiners."""
    return _split_line(unicodedata.normalize("NFC", line), segmenter)


def as_typed(line: str, tokens: list[str], segmenter: str | None) -> list[str]:
    """Return the line's tokens without normalisation, unless it was needed to find their
    boundaries.
    """
    if unicodedata.is_normalized("NFC", line):
        return tokens
    typed = _split_line(line, segmenter)
    return typed if [unicodedata.normalize("NFC", token) for token in typed] == tokens else tokens


def _split_line(line: str, segmenter: str | None) -> list[str]:
    runs = _RUN.findall(line) if _HAS_DIGIT_SPACE.search(line) else line.split()
    if segmenter is None:
        return list(chain.from_iterable(map(_split_run, runs)))
    return [token for run in runs for token in _segment_run(run, segmenter)]


def plain(token: str) -> str:
    """Return the token as it was typed."""
    return token.strip(JOINER).replace(_TYPED_JOINER, JOINER)


def spaces_before(tokens: Sequence[str], segmenter: str | None) -> list[bool]:
    """Return, for each token, whether a space precedes it."""
    if segmenter is not None:
        is_unspaced = _unspaced_pattern().match
        tokens = [JOINER + token + JOINER if is_unspaced(token) else token for token in tokens]
    return [
        left[-1:] != JOINER and right[:1] != JOINER for left, right in pairwise([JOINER, *tokens])
    ]


def join(texts: Iterable[str], spaces: Iterable[bool]) -> str:
    return "".join([" " * space + text for text, space in zip(texts, spaces, strict=True)])


def as_letters(tokens: Iterable[str]) -> str:
    """Return the tokens as one text in lower case, for comparing letter by letter."""
    return " ".join(tokens).replace(JOINER + " ", "").replace(" " + JOINER, "").lower()


def with_explicit_joiners(token: str) -> str:
    """Respell a token of Chinese or Japanese text so that it can stand among words that take
    spaces.
    """
    if not re.match(f"[{UNSPACED_MARKS}]", token):
        return token
    opens = unicodedata.category(token[0]) in ("Ps", "Pi")
    return token + JOINER if opens else JOINER + token


def _split_run(run: str) -> tuple[str, ...]:
    """Split text that holds no space into tokens."""
    return (run,) if run.isalpha() else _split_mixed_run(run)


@lru_cache(_CACHED_RUNS)
def _split_mixed_run(run: str) -> tuple[str, ...]:
    pieces: list[tuple[str, str]] = _token_pattern().findall(run)
    is_word = [bool(word) for word, _ in pieces] + [False]
    first_word = is_word.index(True) if any(is_word) else 0
    tokens = []
    for place, (word, mark) in enumerate(pieces):
        leans_left = place > first_word and (not word or is_word[place - 1])
        leans_right = not word and (place < first_word or is_word[place + 1])
        text = (word or mark).replace(JOINER, _TYPED_JOINER)
        tokens.append(JOINER * leans_left + text + JOINER * leans_right)
    return tuple(tokens)


def _segment_run(run: str, segmenter: str) -> list[str]:
    segment = load_segmenter(segmenter)
    tokens: list[str] = []
    done = 0
    for match in _unspaced_pattern().finditer(run):
        tokens += _split_run(run[done : match.start()])
        tokens += segment(match[1]) if match[1] else [match[2]]
        done = match.end()
    return [*tokens, *_split_run(run[done:])]
