"""The `System` extension point: a kind of translation model, and its recipes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Protocol

from chiasm.alignment.options import JointOptions
from chiasm.execution.workers import Workers
from chiasm.grammar.options import GrammarOptions
from chiasm.model.model import Examples
from chiasm.model.settings import Settings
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
    CORPUS_FEATURES = auto()  # its rules can say which corpus they are from


@dataclass(frozen=True)
class Preset:
    """A recipe: `chiang2005` is the paper, and `best` is whatever translates best."""

    settings: Settings
    weights: dict[str, float]  # before tuning
    fixed_weights: tuple[str, ...] = ()
    raw_text_weights: dict[str, float] = field(default_factory=dict)  # where they differ
    #: Raw text has more rules and language models to weigh, so each candidate costs more.
    raw_text_pop_limit: int | None = None


#: What the presets of the greedy systems start from. They have no beam, and extract no rules.
GREEDY = Settings(
    skip_copies=True,
    pop_limit=None,
    rule_limit=None,
    x_cell_size=None,
    s_cell_size=None,
    beam_threshold=0.0,
    faithful_rules=False,
)


@dataclass(frozen=True)
class RuleSettings:
    """All that a rule learner reads besides the aligned pairs."""

    grammar: GrammarOptions
    max_span: int  # in decoding
    distortion_limit: int | None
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
