"""The word-based system: IBM Model 4 (Brown et al. 1993) with a greedy decoder."""

from collections.abc import Mapping
from dataclasses import replace

from chiasm.execution.workers import Workers
from chiasm.model.model import Examples
from chiasm.model.systems.system import GREEDY, LearnedGrammar, Preset, RuleSettings, System
from chiasm.search.beam import Beam
from chiasm.search.features import Components
from chiasm.search.greedy.word_decoder import WordDecoder

_BEST = Preset(
    replace(GREEDY, max_rules_per_source=15),
    weights={
        "lm": 1.0,
        "p_source_given_target": 1.0,
        "fertility": 1.0,
        "distortion": 1.0,
        "null": 1.0,
        "words": 0.0,
        "copied": 0.0,
    },
    fixed_weights=("copied",),
)


def _learn_rules(examples: Examples, settings: RuleSettings, workers: Workers) -> LearnedGrammar:
    from chiasm.model.systems.ibm4_rules import noisy_channel

    return LearnedGrammar(noisy_channel(examples, settings.grammar.max_rules_per_source, workers))


def _new_decoder(components: Components, weights: Mapping[str, float], _: Beam) -> WordDecoder:
    assert components.fertility is not None
    return WordDecoder(components, components.fertility, weights)


IBM4 = System(
    name="ibm4",
    presets={"best": _BEST},
    learn_rules=_learn_rules,
    new_decoder=_new_decoder,
    capabilities=frozenset(),
)
