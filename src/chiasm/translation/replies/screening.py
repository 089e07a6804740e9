"""Telling a translation from what else a language model writes, in any language.

No list of phrases is kept. A reply is compared with its source, with the grammar's own draft, and
with what the memory knows of lengths and words.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from rapidfuzz.distance import Indel

from chiasm.checks.comparison import Comparison
from chiasm.model.model import Model
from chiasm.text.form.accelerators import MARKS
from chiasm.translation.comparing.words import folded, length_of

_THOUGHTS = re.compile(r"<think>.*?</think>", re.DOTALL)
_FENCED = re.compile(r"```(?:[\w-]*\n)?(.*)```", re.DOTALL)
_WRAPPINGS = ('""', "“”", "„“", "«»", "»«", "「」", "``", "**")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
#: Where a preamble may end, and where a note may start. Each kind of seam is counted apart.
_SEAMS = tuple(
    map(re.compile, (r"[:：](?!\w)|：", r"[.!?]\s|[。！？]", r"[(（\[]", r"\s[-–—/|=]\s|→|[-=]>"))
)
_MOST_SEAMS = 3  # of a kind, that are tried from each end
#: Of a piece's characters, the share by which dropping it must bring the reply nearer to the draft.
_FOREIGN_SHARE = 0.6
#: In standard deviations of the lengths of the memory's own translations.
_LONGEST, _SHORTEST = 4.0, -5.0
_MOST_NEW_REPEATS = 2
#: Of a reply's words, the share that may be of the source language and yet not from the source.
_STRAY_SHARE = 0.3
_WORD = re.compile(r"[^\W\d_]{2,}")
_SLACK = 4  # characters, added to each length


def unwrapped(reply: str, source: str) -> str:
    """Take off reasoning, and a fence or quotation marks around all of it that the source lacks."""
    text, source = reply.strip(), source.strip()
    if "<think>" not in source and (thoughts := _THOUGHTS.match(text)):
        text = text[thoughts.end() :].strip()
    if "```" not in source and (fenced := _FENCED.fullmatch(text)):
        text = fenced[1].strip()
    for opening, closing in _WRAPPINGS if source[:1].isalnum() or source[:1] in MARKS else ():
        inner = text.lstrip(opening).rstrip(closing)
        is_wrapped = text.startswith(opening) and text.endswith(closing)
        if is_wrapped and opening not in inner and closing not in inner:
            return inner.strip()
    return text


def is_echo(text: str, source: str) -> bool:
    return folded(text) == folded(source)


def is_loop(text: str, source: str) -> bool:
    """Say whether a word, a mark or a phrase comes again and again."""

    def repeats(words: list[str]) -> tuple[int, int]:
        in_a_row = max((len(list(run)) for _, run in groupby(words)), default=0)
        phrases = Counter(zip(words, words[1:], words[2:], words[3:], strict=False))
        return in_a_row, max(phrases.values(), default=0)

    ours, theirs = repeats(source.split()), repeats(text.split())
    allowed = ours[0] + _MOST_NEW_REPEATS - 1, ours[1] + _MOST_NEW_REPEATS + len(source) // 200
    is_endless = length_of(text) > 5 * length_of(source) + 40
    return theirs[0] > allowed[0] or theirs[1] > allowed[1] or (is_endless and " " not in text)


def is_chatter(text: str, source: str, own: str, model: Model) -> bool:
    """Say whether a reply holds anything but a translation. `own` is the grammar's draft."""
    return (
        length_of(text) > 5 * length_of(source) + 40
        or _has_more_lines(text, source)
        or _has_codes(text, source)
        or _repeats_source(text, source, own)
        or _has_aside(text, source, own, model)
        or _is_in_source_language(text, source, model)
    )


def is_too_long(comparison: Comparison) -> bool:
    return comparison.excess > _LONGEST * comparison.spread or comparison.added() is not None


def is_too_short(comparison: Comparison) -> bool:
    return comparison.excess < _SHORTEST * comparison.spread or comparison.omitted() is not None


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


def _has_aside(text: str, source: str, own: str, model: Model) -> bool:
    """Say whether the reply is better without its first or last piece, by length and by letters."""
    ours, theirs = model.source.language.conventions, model.target.language.conventions
    expected = len(source.strip()) * (
        theirs.mean_length / ours.mean_length if ours and theirs else 1
    )

    def misfit(candidate: str) -> float:
        return abs(math.log((len(candidate) + _SLACK) / (expected + _SLACK)))

    def distance(candidate: str) -> int:
        return Indel.distance(candidate.lower(), own.strip().lower())

    return any(
        misfit(rest) < misfit(text)
        and distance(text) - distance(rest) >= _FOREIGN_SHARE * (len(text) - len(rest))
        for rest in _shortened(text, source)
    )


def _shortened(text: str, source: str) -> Iterator[str]:
    """Yield the text without some words at one end, cut at a seam that the source has not."""
    for seam in _SEAMS:
        found = list(seam.finditer(text))
        if len(found) > len(seam.findall(source.strip())):
            for cut in found[:_MOST_SEAMS]:
                if _WORD.search(text, 0, cut.start()):
                    yield text[cut.end() :].strip()
            for cut in found[-_MOST_SEAMS:]:
                if _WORD.search(text, cut.end()):
                    yield text[: cut.start()].strip()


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
