"""The phrase-based system (Koehn, Och and Marcu 2003)."""

from chiasm.grammar.options import BEST_PHRASES, PHARAOH
from chiasm.model.systems.extracted_rules import extract_rules
from chiasm.model.systems.system import Capability, Preset, System
from chiasm.search.beam import Beam
from chiasm.search.reordering import ORIENTATION_FEATURES
from chiasm.search.stack.decoder import StackDecoder

_PAPER = Preset(
    grammar=PHARAOH,
    lm_order=3,
    max_span=PHARAOH.max_span,
    beam=Beam(pop_limit=400, rule_limit=100, s_size=100, threshold=1e-5),
    tuning_method="mert",
    weights={
        "lm": 0.2,
        "p_source_given_target": 0.1,
        "lex_source_given_target": 0.08,
        "p_target_given_source": 0.12,
        "lex_target_given_source": 0.05,
        "words": 0.3,
        "rules": -0.05,
        "distortion": 0.1,
        "copied": -100.0,
    },
    fixed_weights=("copied",),
    distortion_limit=4,
)
_BEST = Preset(
    grammar=BEST_PHRASES,
    lm_order=5,
    max_span=BEST_PHRASES.max_span,
    beam=Beam(pop_limit=200, rule_limit=30, guided=True),
    tuning_method="mira",
    weights={
        "lm": 0.1,
        "p_source_given_target": 0.05,
        "lex_source_given_target": 0.04,
        "p_target_given_source": 0.06,
        "lex_target_given_source": 0.02,
        "words": 0.17,
        "rules": 0.0,
        "copied": -1.0,
        "log_support": 0.0,
        "seen_once": -0.04,
        "unaligned_source_words": -0.02,
        "unaligned_target_words": -0.03,
        "distortion": 0.02,
        **dict.fromkeys(ORIENTATION_FEATURES, 0.05),
    },
    fixed_weights=("copied",),
    distortion_limit=6,
    raw_text_weights={"lm": 0.06, "suffix_lm": 0.025, "words": 0.12},
)

PHRASE = System(
    name="phrase",
    presets={"best": _BEST, "chiang2005": _PAPER},
    learn_rules=extract_rules,
    new_decoder=StackDecoder,
    capabilities=frozenset(
        {
            Capability.BEAM_SEARCH,
            Capability.SENTENCE_RULES,
            Capability.PHRASE_COPIES,
            Capability.EXPORT,
            Capability.GIVEN_LINKS,
        }
    ),
)
