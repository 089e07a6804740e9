"""The base engine's translations of the sentence, cut into rules."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from typing_extensions import Self

from chiasm.engines.engine import Engine
from chiasm.kernels.arrays import Float64s
from chiasm.model.model import Model
from chiasm.model.parts.lexicon import LEXICON, Lexicon
from chiasm.model.parts.match_index import stem_of
from chiasm.model.rules import WrittenRule
from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.text.form.verbatim import keeps_verbatim
from chiasm.translation.base_engine.asking import EngineDraft, engine_drafts
from chiasm.translation.base_engine.cutting import Cut, cuts_of
from chiasm.translation.base_engine.opening import engine_of
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.fuzzy.match import nearness_of
from chiasm.translation.rule_sources.rule_source import Offer, RuleSource

_LONGEST_SPAN = 50
#: Before tuning, in nats of the language models. These add up over a rule's source words,
_OF_SOURCE_WORDS = {
    "engine_words": -0.2,
    "engine_doubt": -0.7,  # the negated log-probability of an average piece
    "engine_second": -0.05,  # the translation is not the engine's best
    "engine_share": -1.3,  # of the sentence; engines do worse on short strings
    "engine_rare": 0.9,  # 1 for a word that the memory lacks, and less the more it has it
    "engine_known": 1.0,  # how often the memory translates the word as the engine did
    "engine_against": -0.35,  # the log of the word's count, if the memory never does
    "engine_unlinked": -2.1,
    "engine_beside_match": -1.0,  # how near the memory's closest match is
}
#: and these over its target words.
_OF_TARGET_WORDS = {
    "engine_target_words": 0.0,
    "engine_new": -0.8,  # the language models have never seen it
    "engine_copied": -0.8,  # it was left in the source language
}
_PER_RULE = {"engine_rules": -1.0}
_SHORTEST_COPY = 4


def _lexical_values(lexicon: Lexicon, draft: EngineDraft) -> list[Float64s]:
    """Return `engine_rare`, `engine_known` and `engine_against`."""
    source, target, links = draft.pair
    ours = lexicon.source_stems.ids(list(map(stem_of, source)))
    theirs = lexicon.target_stems.ids(list(map(stem_of, target)))
    counts, known = lexicon.stems.source_counts[ours], np.zeros(len(source))
    shares = lexicon.stems.probabilities(ours, theirs)[0]
    for i, j in links:
        known[i] = max(known[i], shares[i, j])
    against = np.log1p(counts) * lexicon.stems.linked_sources[ours] ** 2 * (known < 0.02)
    return [1 / (1 + counts), known, against]


def _word_values(
    model: Model, draft: EngineDraft, rank: int, nearness: float
) -> tuple[Float64s, Float64s]:
    """Return the features of each source word, and of each target word."""
    (source, target, links), lexicon = draft.pair, LEXICON.of(model)
    ones, linked = np.ones(len(source)), {i for i, _ in links}
    lexical = _lexical_values(lexicon, draft) if lexicon else [0 * ones] * 3
    unlinked = [i not in linked and len(word) >= _SHORTEST_COPY for i, word in enumerate(source)]
    ours = [
        ones,
        -draft.log_prob * ones,
        min(rank, 1) * ones,
        ones / len(source),
        *lexical,
        unlinked,
        nearness * ones,
    ]
    lowered = {word.lower() for word in source if len(word) >= _SHORTEST_COPY and word.isalpha()}
    theirs = [(1, word not in model.target.vocabulary, word.lower() in lowered) for word in target]
    return np.column_stack(ours), np.array(theirs, np.float64)


def _rule(draft: EngineDraft, cut: Cut, values: tuple[Float64s, Float64s]) -> WrittenRule:
    ours, theirs = cut.places(0), cut.places(1)
    source, target = (
        tuple(1 if place is None else words[place] for place in places)
        for words, places in ((draft.pair.source, ours), (draft.pair.target, theirs))
    )
    rows, columns = ({p: n for n, p in enumerate(own) if p is not None} for own in (ours, theirs))
    links = tuple((rows[i], columns[j]) for i, j in draft.pair.links if i in rows and j in columns)
    sums = [*values[0][list(rows)].sum(axis=0), *values[1][list(columns)].sum(axis=0), 1.0]
    features = dict(
        zip([*_OF_SOURCE_WORDS, *_OF_TARGET_WORDS, *_PER_RULE], map(float, sums), strict=True)
    )
    return WrittenRule(source, target, features, links, origin="engine")


class BaseEngine(RuleSource):
    def __init__(self, model: Model, engine: Engine) -> None:
        weights = _OF_SOURCE_WORDS | _OF_TARGET_WORDS | _PER_RULE
        self.rule_features = {name: own * model.weight_of_fluency for name, own in weights.items()}
        self._model, self._has_gaps = model, SYSTEMS[model.system].can(Capability.GAPS)
        self.max_span = _LONGEST_SPAN if self._has_gaps else 0
        self._engine = engine

    @classmethod
    def open(cls, setup: Setup) -> Self | None:
        engine = engine_of(setup.model)
        return cls(setup.model, engine) if engine and not engine.reads_markup else None

    def offer(self, sentence: Segment) -> Offer:
        return self.offers([sentence])[0]

    def offers(self, sentences: Sequence[Segment]) -> list[Offer]:
        return list(
            map(self._offer, sentences, engine_drafts(self._model, self._engine, sentences))
        )

    def knows(self, word: str) -> bool:
        return True

    def _offer(self, segment: Segment, sentences: list[list[EngineDraft]]) -> Offer:
        rules: dict[object, WrittenRule] = {}
        for drafts in sentences:
            for rank, draft in enumerate(drafts):
                for rule in self._rules(draft, rank, nearness_of(segment.matches())):
                    rules.setdefault((rule.source, rule.target), rule)
        if not all(sentences):
            return Offer(list(rules.values()))
        best = [word for drafts in sentences for word in drafts[0].pair.target]
        return Offer(list(rules.values()), translation=best)

    def _rules(self, draft: EngineDraft, rank: int, nearness: float) -> Iterator[WrittenRule]:
        if not (draft.pair.links and math.isfinite(draft.log_prob)):
            return
        values = _word_values(self._model, draft, rank, nearness)
        for cut in dict.fromkeys(cuts_of(draft.pair)):
            if cut.gap is None or self._has_gaps:
                rule = _rule(draft, cut, values)
                if keeps_verbatim(rule.source, rule.target):
                    yield rule
