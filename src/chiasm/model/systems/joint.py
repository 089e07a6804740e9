"""The joint phrase system (Marcu and Wong 2002), with its greedy decoder."""

from collections.abc import Mapping
from dataclasses import replace

from chiasm.execution.workers import Workers
from chiasm.model.model import Examples
from chiasm.model.systems.system import (
    GREEDY,
    Capability,
    LearnedGrammar,
    Preset,
    RuleSettings,
    System,
)
from chiasm.search.beam import UNLIMITED, Beam
from chiasm.search.features import Components
from chiasm.search.greedy.phrase_decoder import GreedyPhraseDecoder

_BEST = Preset(
    replace(GREEDY, max_rules_per_source=20, tuning_method="mira"),
    weights={
        "lm": 0.13,
        "p_source_given_target": 0.12,
        "p_target_given_source": 0.12,
        "log_support": 0.12,
        "words": 0.1,
        "rules": 0.3,
        "distortion": 0.065,
        "copied": -1.0,
    },
    fixed_weights=("copied",),
)


def _learn_rules(examples: Examples, settings: RuleSettings, workers: Workers) -> LearnedGrammar:
    from chiasm.model.systems.joint_rules import joint_grammar

    grammar = joint_grammar(examples, settings, workers)
    return LearnedGrammar(Components((grammar,), distortion_limit=UNLIMITED))


def _new_decoder(
    components: Components, weights: Mapping[str, float], _: Beam
) -> GreedyPhraseDecoder:
    return GreedyPhraseDecoder(components, weights)


JOINT = System(
    name="joint",
    presets={"best": _BEST},
    learn_rules=_learn_rules,
    new_decoder=_new_decoder,
    capabilities=frozenset(
        {Capability.PHRASE_COPIES, Capability.GIVEN_LINKS, Capability.JOINT_OPTIONS}
    ),
)
