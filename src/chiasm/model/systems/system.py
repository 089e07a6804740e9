"""The `System` extension point: a kind of translation model, and its recipes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Protocol

from chiasm.alignment.options import JointOptions
from chiasm.execution.workers import Workers
from chiasm.grammar.options import GrammarOptions
from chiasm.model.model import Examples
from chiasm.search.batch import Batch
from chiasm.search.beam import Beam
from chiasm.search.features import Components
from chiasm.search.hypotheses import Hypotheses


class Capability(Enum):
    BEAM_SEARCH = auto()  # it has a pop limit, and a chart or stacks to show
    SENTENCE_RULES = auto()  # its decoder takes the rules that a rule source offers
    GAPS = auto()  # its rules nest, and glue joins them
    PHRASE_COPIES = auto()  # a copied word may become several, and never merges with a neighbour
    EXPORT = auto()
    GIVEN_LINKS = auto()  # it learns from word links, so the user may give them
    JOINT_OPTIONS = auto()


@dataclass(frozen=True)
class Preset:
    """A recipe: `chiang2005` is the paper, and `best` is whatever translates best."""

    lm_order: int
    max_span: int  # in decoding
    beam: Beam
    tuning_method: str
    weights: dict[str, float]  # before tuning
    fixed_weights: tuple[str, ...] = ()
    grammar: GrammarOptions | None = None  # for rules that are extracted from word links
    distortion_limit: int | None = None  # of a phrase-based system
    word_classes: int = 0  # for a second language model
    reads_context: bool = False  # see `rescoring/source_context.py`; it needs word classes
    rereads_unknown: bool = False
    #: The first weights that differ for raw text. With them, its model also learns what helps a
    #: small memory: an index of fuzzy matches, a lexicon, and a language model of suffixes.
    raw_text_weights: dict[str, float] | None = None

    @property
    def refines_raw_text(self) -> bool:
        return self.raw_text_weights is not None


@dataclass(frozen=True)
class RuleSettings:
    """All that a rule learner reads besides the aligned pairs."""

    preset: Preset
    joint: JointOptions
    seed: int


@dataclass(frozen=True)
class LearnedGrammar:
    components: Components  # one grammar, and no language models
    pruning: dict[str, Any] = field(default_factory=dict)  # what was dropped, for the report


class Searcher(Protocol):
    """One thread's decoder."""

    def search(self, batch: Batch, k: int = 1) -> Hypotheses: ...


@dataclass(frozen=True)
class System:
    name: str
    presets: Mapping[str, Preset]
    learn_rules: Callable[[Examples, RuleSettings, Workers], LearnedGrammar]
    new_decoder: Callable[[Components, Mapping[str, float], Beam], Searcher]
    capabilities: frozenset[Capability]

    def can(self, capability: Capability) -> bool:
        return capability in self.capabilities
