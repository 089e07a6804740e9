"""The closest units of the memory and the corrections, repaired to fit the sentence."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from typing_extensions import Self

from chiasm.grammar.grouping import group, row_keys
from chiasm.kernels.arrays import Array, Float64s, Int64s
from chiasm.model.corrections import LinkedPair
from chiasm.model.model import Model
from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.model.rules import Example, WrittenRule
from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.text.form.accelerators import MARKS
from chiasm.text.form.verbatim import keeps_verbatim, spelt_numbers
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.fuzzy.match import LinkedMatch
from chiasm.translation.fuzzy.repair import Repairs, repairs
from chiasm.translation.rule_sources.rule_arrays import RuleArrays, spelt_side
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource
from chiasm.translation.trace import Trace

#: The unit differs from the sentence in form alone. Its weight is so large that its rule wins.
_SAME_WORDS = "match_same_words"
#: The confidence in such a draft. Held-out text has none, so it cannot tell. One word in another
#: case is often another word.
_WITH_SAME_WORDS, _WITH_SAME_WORD = 0.93, 0.85

_LONGEST_SPAN = 50
_LONGEST_REPAIRED = 250  # words; comparing two sentences takes quadratic time
_LEAST_SIMILARITY, _NEAR = 0.4, 0.6
_FEWEST_WORDS = 2  # of a rule that is only a part of its match: the grammar has shorter ones

_NUMBER_PHRASE = 3  # tokens, as in `2 . Stock`

_Side = tuple[str | int, ...]


class _Row(NamedTuple):
    """A match to repair."""

    sentence: int
    words: tuple[str, ...]
    match: LinkedMatch
    is_same: bool  # it is the best match, and has just these words


class FuzzyMatches(RuleSource):
    rule_features = MappingProxyType(
        {
            "match_rules": -0.2,
            "match_words": -0.045,  # of the source side
            "match_target_words": 0.0,
            "match_closeness": 0.085,  # its words times its match's similarity
            "match_whole": 0.05,
            "match_near": 0.15,  # a whole match's similarity beyond `_NEAR`, from 0 to 1
            "match_kinship": 0.03,
            "match_doubts": -0.135,
            _SAME_WORDS: 50.0,
        }
    )
    fixed_features = (_SAME_WORDS,)

    def __init__(self, model: Model) -> None:
        self._has_gaps = SYSTEMS[model.system].can(Capability.GAPS)
        self.max_span = _LONGEST_SPAN if self._has_gaps else 0

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        model = setup.model
        return cls(model) if model.settings.fuzzy_matches and MATCH_INDEX.of(model) else None

    def offer(self, sentence: Segment) -> Offer:
        return Offer()

    def rule_arrays(self, sentences: Sequence[Segment]) -> RuleArrays | None:
        rows = [row for n, sentence in enumerate(sentences) for row in _worth_repair(n, sentence)]
        if not rows:
            return None
        found = repairs([row.words for row in rows], [row.match.pair for row in rows])
        owners = np.array([row.sentence for row in rows])[found.rules["match"]]
        usable = self._usable(found, rows)
        keys = row_keys(found.sources.words, found.sources.starts, owners)
        keys = row_keys(found.targets.words, found.targets.starts, keys)
        kept = usable[group(keys[usable]).first_rows]
        sides = found.sources.select(kept), found.targets.select(kept), found.links.select(kept)
        found = Repairs(found.rules[kept], found.words, *sides)
        features = _features(found.rules, rows)
        written = partial(_written, found, features, rows)
        names = list(self.rule_features)
        return RuleArrays(owners[kept], found.words, *sides, names, features, written)

    def _usable(self, found: Repairs, rows: Sequence[_Row]) -> Int64s:
        rules = found.rules
        is_usable = rules["is_whole"] | (rules["source_words"] >= _FEWEST_WORDS)
        if not self._has_gaps:
            is_usable &= rules["source_words"] == found.sources.lengths()
        doubtful = np.flatnonzero(is_usable & ~rules["keeps_verbatim"])
        is_usable[doubtful] = False
        spelt = cache(lambda match: spelt_numbers(*rows[match].match.pair[:2]))
        for rule, match in zip(doubtful.tolist(), rules["match"][doubtful].tolist(), strict=True):
            if numbers := spelt(match):
                is_usable[rule] = _spells_numbers(found, rule, rows[match].match.pair, numbers)
        return np.flatnonzero(is_usable)


def _worth_repair(number: int, sentence: Segment) -> Iterator[_Row]:
    words = tuple(sentence.body)
    if len(words) <= _LONGEST_REPAIRED and any(map(str.isalpha, "".join(words))):
        for rank, match in enumerate(sentence.matches()):
            source = match.pair.source
            if match.similarity >= _LEAST_SIMILARITY and len(source) <= _LONGEST_REPAIRED:
                yield _Row(number, words, match, rank == 0 and words == source)


def _sides(found: Repairs, rule: int) -> tuple[_Side, _Side]:
    words = found.words
    return spelt_side(found.sources[rule], words), spelt_side(found.targets[rule], words)


def _written(found: Repairs, features: Float64s, rows: Sequence[_Row], rule: int) -> WrittenRule:
    match = rows[found.rules["match"][rule]].match
    typed = match.read_typed()
    values = dict(zip(FuzzyMatches.rule_features, features[rule].tolist(), strict=True))
    example = Example(match.line, typed.source, typed.target)
    return WrittenRule(*_sides(found, rule), values, tuple(found.links[rule]), 1, example)


def _spells_numbers(found: Repairs, rule: int, pair: LinkedPair, spelt: set[str]) -> bool:
    """Say whether a rule keeps its numbers and marks, but for those that become their words."""
    source, _ = sides = _sides(found, rule)
    if source != pair.source:
        is_whole, linked = found.rules["is_whole"][rule], {source[i] for i, _ in found.links[rule]}
        spelt = {n for n in spelt if (is_whole or n in linked) and _has_its_word(*sides, pair, n)}
    return keeps_verbatim(*([symbol for symbol in side if symbol not in spelt] for side in sides))


def _has_its_word(source: _Side, target: _Side, pair: LinkedPair, number: str) -> bool:
    """Say whether a rule has a source number with the words after it, and all that they link to."""
    if pair.source.count(number) != 1 or number not in source:
        return False
    ours, theirs = source.index(number), pair.source.index(number)
    phrase = pair.source[theirs : theirs + _NUMBER_PHRASE]
    linked = {pair.target[j] for i, j in pair.links if theirs <= i < theirs + len(phrase)}
    return source[ours : ours + len(phrase)] == phrase and linked <= set(target)


def same_words_confidence(draft: Trace) -> float | None:
    """Return the confidence in a draft whose match differs only in form, or else None."""
    if not draft.features.get(_SAME_WORDS):
        return None
    first, *others = (word for word in draft.source_words if word[0].isalnum())
    typed = draft.match.source.translate(dict.fromkeys(map(ord, MARKS))) if draft.match else ""
    return _WITH_SAME_WORDS if others or first in typed else _WITH_SAME_WORD


def _features(rules: Array, rows: Sequence[_Row]) -> Float64s:
    by_match = [(r.match.similarity, r.match.kinship, r.is_same * len(r.words)) for r in rows]
    similarity, kinship, same_size = np.array(by_match)[rules["match"]].T
    size, is_whole = rules["source_words"], rules["is_whole"]
    columns = {
        "match_rules": np.ones(len(rules)),
        "match_words": size,
        "match_target_words": rules["target_words"],
        "match_closeness": size * similarity,
        "match_whole": is_whole,
        "match_near": is_whole * np.maximum(similarity - _NEAR, 0) / (1 - _NEAR),
        "match_kinship": kinship,
        "match_doubts": rules["doubts"],
        _SAME_WORDS: size == same_size,
    }
    return np.array([columns[name] for name in FuzzyMatches.rule_features]).T
