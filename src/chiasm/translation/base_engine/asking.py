"""Having the base engine translate segments, and linking its words to theirs.

The engine reads and writes plain text. A placeholder or a glossary term goes through it as a
*stand-in* such as `X1`, which engines copy as they would a name.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chiasm.engines.engine import Engine, Question, Reply
from chiasm.model.corrections import LinkedPair
from chiasm.model.model import Model
from chiasm.text.form.endings import bodies, body_length
from chiasm.text.markup.placeholders import PLACEHOLDER
from chiasm.text.tokenizer import join
from chiasm.translation.corrections.pair_links import link_pair
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.fuzzy.match import with_copies_linked

_STOPS = frozenset(".!?。！？")
_STAND_IN_LETTERS = "XYZQW"
_MOST_NEW_REPEATS = 3


class EngineDraft(NamedTuple):
    pair: LinkedPair  # in the model's tokens
    log_prob: float  # for each piece


class _Sentence(NamedTuple):
    """One sentence of a segment."""

    span: range
    text: str
    letter: str  # of its stand-ins
    hidden: list[int]  # the place in the span of what each stand-in stands for


def _sentence_spans(segment: Segment) -> list[range]:
    """Engines are trained on single sentences, and drop parts of a paragraph."""
    words = segment.surfaces
    cuts = [
        place
        for place in range(2, len(segment.body))
        if words[place - 1] in _STOPS
        and len(words[place - 2]) > 1
        and not words[place][0].islower()
        and words[place][0].isalpha()
    ]
    return [range(*bounds) for bounds in pairwise([0, *cuts, len(words)])]


def _sentence(segment: Segment, span: range) -> _Sentence:
    words, spaces = segment.surfaces[span.start : span.stop], segment.spaces[span.start : span.stop]
    typed = " ".join(words)
    letter = next((own for own in _STAND_IN_LETTERS if not re.search(rf"{own}\d", typed)), "X")
    hidden = [p - span.start for p in span if p in segment.placeholders or p in segment.terms]
    for number, place in enumerate(hidden, 1):
        words[place] = f"{letter}{number}"
        spaces[place] |= place > 0 and words[place - 1][-1].isalnum()
        if place + 1 < len(words):
            spaces[place + 1] |= words[place + 1][0].isalnum() or place + 1 in hidden
    return _Sentence(span, join(words, spaces).strip(), letter, hidden)


def _draft(model: Model, segment: Segment, sentence: _Sentence, reply: Reply) -> EngineDraft:
    names = {f"{sentence.letter}{n}": place for n, place in enumerate(sentence.hidden, 1)}
    origins: list[int] = []

    def masked(found: re.Match[str]) -> str:
        if found[0] not in names:
            return found[0]
        origins.append(names[found[0]])
        return PLACEHOLDER

    text = re.sub(rf"\b{sentence.letter}\d+\b", masked, reply.text.replace(PLACEHOLDER, ""))
    source = segment.tokens[sentence.span.start : sentence.span.stop]
    target = model.target.language.prepare(text).tokens
    if segment.final_count and sentence.span.stop == len(segment.tokens):
        source, target = source[: body_length(source)], target[bodies(source, target)[1]]
    slots = [place for place, token in enumerate(target) if token == PLACEHOLDER]
    links = link_pair(model, source, target, lambda: np.zeros((len(source), len(target))))
    pair = with_copies_linked(LinkedPair(tuple(source), tuple(target), links))
    kept = [(i, j) for i, j in pair.links if i not in sentence.hidden and j not in slots]
    links = tuple(sorted([*kept, *zip(origins, slots, strict=False)]))
    return EngineDraft(pair._replace(links=links), reply.log_prob or 0.0)


def _is_plausible(draft: EngineDraft) -> bool:
    """An engine that is at a loss repeats a word or a mark until it is stopped."""
    source, target, _ = draft.pair
    repeats = [max(Counter(side).values(), default=0) for side in (source, target)]
    has_words = any(map(str.isalpha, "".join(target)))
    return has_words and repeats[1] <= repeats[0] + _MOST_NEW_REPEATS + len(source) // 5


def _drafts(
    model: Model, segment: Segment, sentence: _Sentence, replies: list[Reply]
) -> list[EngineDraft]:
    drafts = (_draft(model, segment, sentence, reply) for reply in replies if not reply.is_cut)
    return list(filter(_is_plausible, drafts))


def engine_drafts(
    model: Model, engine: Engine, segments: Sequence[Segment]
) -> list[list[list[EngineDraft]]]:
    """Return for each segment, and each of its sentences, the engine's translations, best first."""
    sentences = [
        [_sentence(segment, span) for span in _sentence_spans(segment)]
        if any(map(str.isalpha, "".join(segment.body)))
        else []
        for segment in segments
    ]
    answers = iter(engine.translate([Question(one.text) for own in sentences for one in own]))
    return [
        [_drafts(model, segment, one, next(answers)) for one in own]
        for segment, own in zip(segments, sentences, strict=True)
    ]
