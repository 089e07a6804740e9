"""Telling a translation from what else a language model writes, in any language.

No list of phrases is kept. A reply is compared with its source, with the grammar's own draft, and
with what the memory knows of lengths and words.
"""

import re
import unicodedata
from collections import Counter
from itertools import groupby

from rapidfuzz.distance import Indel

from chiasm.checks.comparison import Comparison
from chiasm.model.model import Model
from chiasm.text.form.accelerators import MARKS
from chiasm.translation.comparing.words import folded, length_of
from chiasm.translation.result import Translation

_THOUGHTS = re.compile(r"<think>.*?</think>", re.DOTALL)
_FENCED = re.compile(r"```(?:[\w-]*\n)?(.*)```", re.DOTALL)
_WRAPPINGS = ('""', "“”", "„“", "«»", "»«", "「」", "``", "**")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_EXCLAMATION = re.compile(r"!(?![\w=])|！")
#: In standard deviations of the lengths of the memory's own translations.
_LONGEST, _SHORTEST = 4.0, -5.0
#: The evidence for a pair, under which it is no free translation either.
_LEAST_FIT = -4.0
#: A reply with this share of the length that a close match or the grammar gives is not cut short.
_FULL, _CLOSE = 0.8, 0.6
_MOST_NEW_REPEATS = 2
_LONGEST_DOUBLED = 6  # letters
#: Of a reply's words, the share that may be of the source language and yet not from the source.
_STRAY_SHARE = 0.3
_WORD = re.compile(r"[^\W\d_]{2,}")


def unwrapped(reply: str, source: str) -> str:
    """Take off reasoning, and a fence or quotation marks around all of it that the source lacks."""
    text, source = reply.strip(), source.strip()
    if "<think>" not in source and (thoughts := _THOUGHTS.match(text)):
        text = text[thoughts.end() :].strip()
    if "```" not in source and (fenced := _FENCED.fullmatch(text)):
        text = fenced[1].strip()
    for marks in _WRAPPINGS if source[:1].isalnum() or source[:1] in MARKS else ():
        opening, closing = marks[0], marks[1]
        inner = text.lstrip(opening).rstrip(closing)
        is_wrapped = text.startswith(opening) and text.endswith(closing)
        if is_wrapped and opening not in inner and closing not in inner:
            return inner.strip()
    return text


def is_echo(text: str, source: str, own: Translation, model: Model) -> bool:
    """A copy may be right, as `Position` is in German, if the grammar's draft is much the same."""
    if _words(text) != _words(source):
        return False
    if own.errors:
        return True
    is_known = all(map(model.target.language.knows, _words(text)))
    likeness = Indel.normalized_similarity(folded(text), folded(own.text))
    return likeness < (_CLOSE if is_known else 1)


def _words(text: str) -> list[str]:
    return [word for word in map(folded, text.split()) if word]


def is_loop(text: str, source: str) -> bool:
    """Say whether a word, a mark or a phrase comes again and again."""

    leaders = {word for word, run in groupby(source.split()) if len(list(run)) > 2}  # . . . .

    def repeats(own: str) -> tuple[int, int]:
        words = [word for word in own.split() if word not in leaders]
        in_a_row = max((len(list(run)) for _, run in groupby(words)), default=0)
        phrases = Counter(zip(words, words[1:], words[2:], words[3:], strict=False))
        return in_a_row, max(phrases.values(), default=0)

    ours, theirs = repeats(source), repeats(text)
    allowed = ours[0] + _MOST_NEW_REPEATS - 1, ours[1] + _MOST_NEW_REPEATS + len(source) // 200
    return (
        theirs[0] > allowed[0]
        or theirs[1] > allowed[1]
        or (_is_doubled(text) and not _is_doubled(source))
    )


def _is_doubled(text: str) -> bool:
    """Words that a language doubles, such as `Bye bye`, are short."""
    words = _words(text)
    half = len(words) // 2
    return words[:half] == words[half:] and len("".join(words)) > 2 * _LONGEST_DOUBLED


def is_chatter(text: str, source: str, own: str, model: Model) -> bool:
    """Say whether a reply plainly holds more than a translation. `own` is the grammar's draft."""
    return (
        length_of(text) > 5 * length_of(source) + 40
        or bool(_EXCLAMATION.search(text) and not _EXCLAMATION.search(source + own))
        or _has_more_lines(text, source)
        or _has_codes(text, source)
        or _repeats_source(text, source, own)
        or _is_in_source_language(text, source, model)
    )


def says_more(comparison: Comparison) -> bool:
    """Say whether the memory's word links show that a reply adds much, or is about another text."""
    return (
        comparison.excess > _LONGEST * comparison.spread
        or comparison.added() is not None
        or (comparison.is_unrelated and comparison.fit < _LEAST_FIT)
    )


def is_cut_short(text: str, source: str, own: Translation, comparison: Comparison | None) -> bool:
    text, source, match = text.strip(), source.strip(), own.match
    has_lost_its_end = text[-1].isalnum() and {source[-1], own.text.strip()[-1:]} <= set(
        ".?!。？！"
    )
    if has_lost_its_end and len(text) < _FULL * len(own.text):
        return True
    if (
        match
        and match.similarity > _CLOSE
        and len(text) * len(match.source) > _FULL * len(source) * len(match.target)
    ):
        return False
    return comparison is not None and (
        comparison.excess < _SHORTEST * comparison.spread or comparison.omitted() is not None
    )


def _has_more_lines(text: str, source: str) -> bool:
    def counts(own: str) -> tuple[int, int]:
        return len(own.splitlines()), len(_PARAGRAPH_BREAK.findall(own))

    return any(a > b for a, b in zip(counts(text), counts(source.strip()), strict=True))


def _has_codes(text: str, source: str) -> bool:
    """Look for half a fence, a chat template's token, and characters that no file should get."""
    new = set(text).difference(source)
    return any(code in text and code not in source for code in ("```", "<|", "\ufffd")) or any(
        unicodedata.category(character) in ("Cc", "Cs", "Co") for character in new
    )


def _repeats_source(text: str, source: str, own: str) -> bool:
    """Say whether it quotes a source of several words, as in `Open file = Datei öffnen`."""
    letters = folded(source)
    is_quoted = letters in folded(text) and letters not in folded(own)
    return is_quoted and len(source.split()) > 1 and len(folded(text)) > 1.7 * len(letters)


def _is_in_source_language(text: str, source: str, model: Model) -> bool:
    """Say whether it answers the source, or declines it, in that language."""
    words, typed = _WORD.findall(text), folded(source)
    stray = sum(
        model.source.language.knows(word)
        and not model.target.language.knows(word)
        and folded(word) not in typed
        for word in words
    )
    return stray > max(1, _STRAY_SHARE * len(words))
