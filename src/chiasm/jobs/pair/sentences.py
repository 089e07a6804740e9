"""Pairing the sentences of a document with those of its translation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from typing_extensions import Self

from chiasm.alignment.sentences.pairing import Group, pair_sentences
from chiasm.errors import ChiasmError
from chiasm.formats.table import LINES, format_of
from chiasm.jobs.reading import INLINE_CODE, read_segments, without_codes
from chiasm.model.model import Model
from chiasm.model.parts.lexicon import LEXICON, LinkCounts
from chiasm.translation.paragraphs import ParagraphSplitter

_LEAST_LINK_PROBABILITY = 0.1
_NUMBER = re.compile(r"\d+")
_UNSPACED_STOPS = ("。", "！", "？")


class NothingToPair(ChiasmError):
    """Given alone, such files are refused. In folders they are named, and are no failure."""


@dataclass(frozen=True)
class DocumentSentences:
    #: With their inline codes.
    sentences: list[str]
    #: Each sentence's line, or else its place among the sentences, from 0.
    numbers: list[int]
    #: The sentences again, by paragraph and without codes.
    paragraphs: list[list[str]]

    @classmethod
    def read(cls, path: Path, encoding: str, format_name: str | None, language: str | None) -> Self:
        """Split a file as translating it would. In a file of lines, blank ones part paragraphs."""
        segments = read_segments(path, encoding, format_name)
        if format_of(path, format_name) is LINES:
            runs = groupby(map(str.strip, segments), bool)
            paragraphs = [list(lines) for is_text, lines in runs if is_text]
            numbers = [number for number, line in enumerate(segments) if line.strip()]
        else:
            paragraphs = [own for segment in segments if (own := _split(segment, language))]
            numbers = list(range(sum(map(len, paragraphs))))
        if not numbers:
            raise NothingToPair(f"{path} has no text to pair. Give a document and its translation.")
        plain = [list(map(without_codes, own)) for own in paragraphs]
        return cls([sentence for own in paragraphs for sentence in own], numbers, plain)

    def joined(self, span: range) -> str:
        own = self.sentences[span.start : span.stop]
        return "".join(s if s.endswith(_UNSPACED_STOPS) else s + " " for s in own).rstrip()


class Pair(NamedTuple):
    """The text of a group. That of an omission is empty on one side."""

    source: str
    target: str
    group: Group
    #: The numbers of its sentences, as in `[6]:[6, 7]`.
    link: str
    #: Its source file, within the folder that was paired.
    file: str = ""


def pair_documents(
    source: DocumentSentences, target: DocumentSentences, words: Iterable[tuple[str, str]] = ()
) -> Iterator[Pair]:
    for group in pair_sentences(source.paragraphs, target.paragraphs, words):
        texts = with_shared_codes(source.joined(group.source), target.joined(group.target))
        ours = [source.numbers[i] for i in group.source]
        yield Pair(*texts, group, f"{ours}:{[target.numbers[j] for j in group.target]}")


def _split(segment: str, language: str | None) -> list[str]:
    sentences = ParagraphSplitter(language).split(segment).sentences
    return [sentence for sentence in sentences if without_codes(sentence)]


def with_shared_codes(source: str, target: str) -> tuple[str, str]:
    """Keep the inline codes if both sides have as many of each kind, and otherwise drop them.

    Each file numbers its own, so the nth of a kind is taken to be the nth on the other side.
    """
    ours, theirs = _code_names(source), _code_names(target)
    if sorted(ours.values()) != sorted(theirs.values()):
        return without_codes(source), without_codes(target)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(ours.values()), 1)}

    def renumbered(text: str, names: dict[int, tuple[str, int]]) -> str:
        return INLINE_CODE.sub(
            lambda code: _NUMBER.sub(str(numbers[names[code.start()]]), code[0]), text
        )

    return renumbered(source, ours), renumbered(target, theirs)


def _code_names(text: str) -> dict[int, tuple[str, int]]:
    """Name each code, by its position, with its kind and its place among those of that kind."""
    names, opened, counts = {}, dict[str, tuple[str, int]](), Counter[str]()
    for code in INLINE_CODE.finditer(text):
        if code[0].startswith("</"):
            names[code.start()] = opened.get(code[0].replace("/", ""), ("unopened", 0))
        else:
            kind = code[0][1]
            counts[kind] += 1
            names[code.start()] = opened[code[0]] = kind, counts[kind]
    return names


def word_pairs(model: Model) -> Iterator[tuple[str, str]]:
    """Yield the words that the model's training text often links."""
    source, target = model.source, model.target
    if lexicon := LEXICON.of(model):
        counts = lexicon.words
    elif model.examples and len((examples := model.examples.unpacked()).links.links):
        sizes = len(source.vocabulary), len(target.vocabulary)
        counts = LinkCounts.count(examples.source, examples.target, examples, sizes)
    else:
        raise ChiasmError(
            "This model keeps no word links to pair by. Give one that `chiasm train` made, "
            "or leave out --model."
        )
    is_likely = np.minimum(counts.of_source, counts.of_target) >= _LEAST_LINK_PROBABILITY
    for key in counts.keys[is_likely].tolist():
        yield source.spell(key >> 32), target.spell(key & 0xFFFFFFFF)
