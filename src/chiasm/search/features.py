"""The log-linear model: what a decoder scores with, and where each feature sits in the vector."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import cast

import numpy as np

from chiasm.alignment.textbook.fertility_tables import FERTILITY_FEATURES, FertilityTables
from chiasm.grammar.table import LONGEST_PACKED_SIDE, RuleTable
from chiasm.kernels.arrays import Bytes, Float32s, Float64s, Int32s
from chiasm.kernels.struct import Struct
from chiasm.lm.automaton import Automaton
from chiasm.lm.fragments import FragmentScorer
from chiasm.search.link_features import LINK_FEATURES
from chiasm.search.reordering import DISTORTION, ORIENTATION_FEATURES

#: Counts that every decoder keeps, at the head of the feature vector.
COUNT_FEATURES = ("words", "rules", "glue", "copied", "lm_unknown")
WORDS, RULES, GLUE, COPIED, LM_UNKNOWN = range(len(COUNT_FEATURES))


@dataclass(frozen=True)
class SearchGrammar:
    table: RuleTable
    feature_names: tuple[str, ...]
    max_span: int  # source words that one rule may cover, gaps included
    #: What ranking needs to know of each rule's target side. See `estimates.py`.
    estimates: Bytes | None = None
    #: For lexicalised reordering: each rule's values of `ORIENTATION_FEATURES`. Otherwise empty.
    orientations: Float32s = field(default_factory=lambda: np.empty(0, np.float32))
    #: The table is empty, and each batch brings its own. Only the last grammar may be such.
    is_per_sentence: bool = False


@dataclass(frozen=True)
class SearchLanguageModel:
    name: str
    automaton: Automaton
    #: The model's word for each target word, if it is not a model of the words themselves.
    classes: Int32s = field(default_factory=lambda: np.empty(0, np.int32))


@dataclass(frozen=True)
class Components:
    """Everything that scores a translation, without the weights."""

    grammars: tuple[SearchGrammar, ...]
    language_models: tuple[SearchLanguageModel, ...] = ()
    span_features: tuple[str, ...] = ()  # each batch brings their values
    has_link_features: bool = False  # likewise
    copy_any_word: bool = False  # or only those without a rule of their own
    #: The longest jump between phrases. Only a phrase-based model has one.
    distortion_limit: int | None = None
    #: IBM Model 4's fertilities and distortions.
    fertility: FertilityTables | None = None

    @property
    def reordering_features(self) -> tuple[str, ...]:
        if self.fertility is not None:
            return FERTILITY_FEATURES
        if self.distortion_limit is None:
            return ()
        lexicalised = any(len(grammar.orientations) for grammar in self.grammars)
        return (DISTORTION, *ORIENTATION_FEATURES) if lexicalised else (DISTORTION,)

    @property
    def link_features(self) -> tuple[str, ...]:
        return LINK_FEATURES if self.has_link_features else ()

    @property
    def feature_names(self) -> tuple[str, ...]:
        names = [*COUNT_FEATURES, *(model.name for model in self.language_models)]
        names += [name for grammar in self.grammars for name in grammar.feature_names]
        names += [*self.reordering_features, *self.span_features, *self.link_features]
        return tuple(dict.fromkeys(names))

    @property
    def max_span(self) -> int:
        return max((grammar.max_span for grammar in self.grammars), default=1)


class ScoredGrammar(Struct):
    table: RuleTable
    columns: Int32s  # the place of each of the table's features in the vector
    estimates: Bytes
    orientations: Float32s
    max_span: int
    is_per_sentence: int


class Scorer(Struct):
    """`Components` and weights, as one thread's kernels read them."""

    weights: Float64s
    grammars: tuple[ScoredGrammar, ...]
    lms: tuple[FragmentScorer, ...]
    lm_weights: Float64s  # the part of `weights` that follows the counts
    span_columns: Int32s
    link_columns: Int32s
    reordering_columns: Int32s
    max_span: int
    copy_any_word: int
    side_buffer: Int32s  # holds the packed target side that was read last

    @classmethod
    def create(cls, components: Components, weights: Mapping[str, float]) -> "Scorer":
        """Build it from grammars that have their estimates. A missing weight counts as 0."""
        names = components.feature_names
        vector = np.array([weights.get(name, 0.0) for name in names], np.float64)
        models = components.language_models

        def columns(features: tuple[str, ...]) -> Int32s:
            return np.array([names.index(feature) for feature in features], np.int32)

        return cls(
            weights=vector,
            grammars=tuple(
                ScoredGrammar(
                    table=g.table,
                    columns=columns(g.feature_names),
                    estimates=cast(Bytes, g.estimates),
                    orientations=g.orientations,
                    max_span=g.max_span,
                    is_per_sentence=g.is_per_sentence,
                )
                for g in components.grammars
            ),
            lms=tuple(FragmentScorer.create(model.automaton, model.classes) for model in models),
            lm_weights=vector[len(COUNT_FEATURES) :][: len(models)],
            span_columns=columns(components.span_features),
            link_columns=columns(components.link_features),
            reordering_columns=columns(components.reordering_features),
            max_span=components.max_span,
            copy_any_word=components.copy_any_word,
            side_buffer=np.empty(LONGEST_PACKED_SIDE, np.int32),
        )
