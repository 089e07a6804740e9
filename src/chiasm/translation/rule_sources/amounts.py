"""Amounts whose scale the target language lacks: `600万` is `6 million`.

The grammar would copy the digits and translate the scale, which changes the value.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from types import MappingProxyType

from typing_extensions import Self

from chiasm.model.model import Model
from chiasm.model.parts.lexicon import LEXICON, Lexicon
from chiasm.model.rules import WrittenRule
from chiasm.text.amounts import Amount, amounts_in, likeliest_value, spellings_of
from chiasm.text.scales import language_of_scales, locale_of
from chiasm.text.tokenizer import join, plain
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource

_FEATURE = "keeps_amount"  # for each source word


class Amounts(RuleSource):
    """Offers a rule for the whole amount, which only a training sentence's own rule outweighs."""

    rule_features = MappingProxyType({_FEATURE: 3.0})
    fixed_features = (_FEATURE,)

    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        self._model, self._lexicon = model, lexicon

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        lexicon = LEXICON.of(setup.model)
        return cls(setup.model, lexicon) if lexicon else None

    @cached_property
    def _language(self) -> str | None:
        """The target's language. If it has no code, its words for scales tell."""
        target = self._model.target
        code = target.language.code
        return code if locale_of(code) else language_of_scales(target.vocabulary)

    def offer(self, sentence: Segment) -> Offer:
        text = join(sentence.surfaces, sentence.spaces)
        amounts = amounts_in(text, self._model.source.language.code)
        scaled = [amount for amount in amounts if amount.is_scaled]
        if not scaled:
            return Offer()
        ends = list(accumulate(map(int.__add__, map(len, sentence.surfaces), sentence.spaces)))
        return Offer([rule for own in scaled for rule in self._rules(sentence, text, ends, own)])

    def _rules(
        self, sentence: Segment, text: str, ends: list[int], amount: Amount
    ) -> Iterator[WrittenRule]:
        start, end = amount.span
        first, last = bisect_right(ends, start), bisect_left(ends, end)
        places = range(first, last + 1)
        if any(place in sentence.placeholders or place in sentence.terms for place in places):
            return
        before = text[ends[first] - len(sentence.surfaces[first]) : start]
        after = self._translation_of_rest(sentence.tokens[last], text[end : ends[last]])
        is_abbreviated = re.search(r" [^\W\d]{2,3}\.$", text[start : end + 1]) is not None
        source = tuple(sentence.body[first : last + 1 + is_abbreviated])
        is_known = sentence.tokens[last] in self._model.source.vocabulary
        for spelling in self._spellings(text[start:end], amount, is_known):
            target = (*self._model.target.language.prepare(before + spelling).tokens, *after)
            links = {(min(j, len(source) - 1), j) for j in range(len(target))}
            links |= {(i, min(i, len(target) - 1)) for i in range(len(source))}
            yield WrittenRule(source, target, {_FEATURE: len(source)}, tuple(sorted(links)))

    def _spellings(self, typed: str, amount: Amount, is_known: bool) -> list[str]:
        """Return none if the digits stay, and the grammar knows the scale: it inflects better."""
        value = likeliest_value(amount, typed, self._model.source.language.code)
        spellings = spellings_of(value, self._language)
        if _digits(spellings[0]) == _digits(typed):
            return [] if is_known else spellings[:1]
        return [typed] if amount.is_rough else spellings

    def _translation_of_rest(self, token: str, rest: str) -> tuple[str, ...]:
        """Translate what follows an amount in its last token, such as the currency of `万元`."""
        if not rest:
            return ()
        source, target = self._model.source.vocabulary, self._model.target.vocabulary
        linked = [
            (ours * theirs, target.word(id))
            for word in (token, rest)
            for id, ours, theirs in self._lexicon.words.translations(source.id(word))
        ]
        words = (word for _, word in sorted(linked, reverse=True) if plain(word).isalpha())
        return (next((word for word in words if not self._is_scale(word)), rest),)

    def _is_scale(self, word: str) -> bool:
        return amounts_in(f"2 {plain(word)}", self._language)[0].values != {Decimal(2)}


def _digits(text: str) -> list[int]:
    return [int(character) for character in text if character.isdecimal()]
