"""The table of rule sources."""

from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.translation.decoding.setup import Setup
from chiasm.translation.rule_sources.amounts import Amounts
from chiasm.translation.rule_sources.base_engine import BaseEngine
from chiasm.translation.rule_sources.constituents import Constituents
from chiasm.translation.rule_sources.copied_tokens import CopiedTokens
from chiasm.translation.rule_sources.corrections import Corrections
from chiasm.translation.rule_sources.far_reordering import FarReordering
from chiasm.translation.rule_sources.fuzzy_matches import FuzzyMatches
from chiasm.translation.rule_sources.glossary_terms import GlossaryTerms
from chiasm.translation.rule_sources.held_together import HeldTogether
from chiasm.translation.rule_sources.length_limit import LengthLimit
from chiasm.translation.rule_sources.notation_rules import NotationRules
from chiasm.translation.rule_sources.rule_source import RuleSource
from chiasm.translation.rule_sources.source_context import SourceContext
from chiasm.translation.rule_sources.word_guesses import WordGuesses

RULE_SOURCES: list[type[RuleSource]] = [
    LengthLimit,
    Corrections,
    GlossaryTerms,
    Constituents,
    FuzzyMatches,
    WordGuesses,
    HeldTogether,
    NotationRules,
    Amounts,
    FarReordering,
    CopiedTokens,
    SourceContext,
    BaseEngine,
]


def open_sources(setup: Setup) -> list[RuleSource]:
    """Return the sources that have something to offer, and that the model's system can use."""
    takes_rules = SYSTEMS[setup.model.system].can(Capability.SENTENCE_RULES)
    opened = (kind.open(setup) for kind in RULE_SOURCES)
    return [source for source in opened if source and (takes_rules or not source.rule_features)]
