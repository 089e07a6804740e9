"""The closest units of the memory and the corrections, repaired to fit the sentence."""

from collections.abc import Iterator
from types import MappingProxyType

from typing_extensions import Self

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
from chiasm.translation.fuzzy.repair import Repair, repairs
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource
from chiasm.translation.trace import Trace

#: The unit differs from the sentence in form alone. Its weight is so large that its rule wins.
_SAME_WORDS = "match_same_words"
#: The confidence in such a draft. Held-out text has none, so it cannot tell. One word in another
#: case is often another word.
_WITH_SAME_WORDS, _WITH_SAME_WORD = 0.93, 0.85

_LONGEST_SPAN = 50
_LEAST_SIMILARITY, _NEAR = 0.4, 0.6
_FEWEST_WORDS = 2  # of a rule that is only a part of its match: the grammar has shorter ones

_NUMBER_PHRASE = 3  # tokens, as in `2 . Stock`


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
        rules: dict[object, WrittenRule] = {}
        for rank, match in enumerate(sentence.matches()):
            for rule in self._rules(sentence.body, match, rank):
                rules.setdefault((rule.source, rule.target), rule)
        return Offer(list(rules.values()))

    def _rules(self, words: list[str], match: LinkedMatch, rank: int) -> Iterator[WrittenRule]:
        if match.unit.similarity < _LEAST_SIMILARITY or not any(map(str.isalpha, "".join(words))):
            return
        example = Example(match.line, match.unit.source, match.unit.target)
        for repair in repairs(words, match.pair):
            size = sum(isinstance(symbol, str) for symbol in repair.source)
            is_wanted = repair.is_whole or size >= _FEWEST_WORDS
            is_usable = self._has_gaps or size == len(repair.source)
            if is_wanted and is_usable and _is_faithful(repair, match.pair):
                features = _features(repair, match, size)
                features[_SAME_WORDS] = float(
                    rank == 0 and tuple(words) == match.pair.source == repair.source
                )
                yield WrittenRule(repair.source, repair.target, features, repair.links, 1, example)


def _is_faithful(repair: Repair, pair: LinkedPair) -> bool:
    """Say whether a rule keeps its numbers and marks. A number may become its word."""
    if keeps_verbatim(repair.source, repair.target):
        return True
    spelt = spelt_numbers(pair.source, pair.target)
    if repair.source != pair.source:
        spelt = {word for word in spelt if _has_its_word(repair, pair, word)}
    sides = repair.source, repair.target
    return keeps_verbatim(*([symbol for symbol in side if symbol not in spelt] for side in sides))


def _has_its_word(repair: Repair, pair: LinkedPair, number: str) -> bool:
    """Say whether a rule has a source number with the words after it, and all that they link to."""
    if pair.source.count(number) != 1 or number not in repair.source:
        return False
    ours, theirs = repair.source.index(number), pair.source.index(number)
    phrase = pair.source[theirs : theirs + _NUMBER_PHRASE]
    linked = {pair.target[j] for i, j in pair.links if theirs <= i < theirs + len(phrase)}
    is_kept = repair.source[ours : ours + len(phrase)] == phrase and linked <= set(repair.target)
    return is_kept and (repair.is_whole or any(i == ours for i, _ in repair.links))


def same_words_confidence(draft: Trace) -> float | None:
    """Return the confidence in a draft whose match differs only in form, or else None."""
    if not draft.features.get(_SAME_WORDS):
        return None
    first, *others = (word for word in draft.source_words if word[0].isalnum())
    typed = draft.match.source.translate(dict.fromkeys(map(ord, MARKS))) if draft.match else ""
    return _WITH_SAME_WORDS if others or first in typed else _WITH_SAME_WORD


def _features(repair: Repair, match: LinkedMatch, size: int) -> dict[str, float]:
    return {
        "match_rules": 1.0,
        "match_words": size,
        "match_target_words": sum(isinstance(symbol, str) for symbol in repair.target),
        "match_closeness": size * match.unit.similarity,
        "match_whole": repair.is_whole,
        "match_near": repair.is_whole * max(match.unit.similarity - _NEAR, 0) / (1 - _NEAR),
        "match_kinship": match.kinship,
        "match_doubts": repair.doubts,
    }
