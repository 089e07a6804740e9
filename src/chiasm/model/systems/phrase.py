"""The phrase-based system (Koehn, Och and Marcu 2003)."""

from dataclasses import replace

from chiasm.model.settings import Settings
from chiasm.model.systems.extracted_rules import extract_rules
from chiasm.model.systems.system import Capability, Preset, System
from chiasm.search.reordering import ORIENTATION_FEATURES
from chiasm.search.stack.decoder import StackDecoder

#: All consistent phrase pairs of up to 7 words a side.
_PHARAOH = Settings(
    max_initial_words=None,
    max_phrase_words=7,
    max_target_symbols=7,
    max_gaps=0,
    max_unaligned_edges=12,
    fractional_counts=False,
    max_span=None,
    distortion_limit=4,
    pop_limit=400,
    x_cell_size=None,
    s_cell_size=None,
    stack_size=100,
    beam_threshold=1e-5,
)
_PAPER = Preset(
    _PHARAOH,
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
)
_BEST = Preset(
    replace(
        _PHARAOH,
        skip_copies=True,
        smooth_rules=True,
        count_features=True,
        unaligned_features=True,
        lexical_reordering=True,
        max_rules_per_source=50,
        max_rules="compact",
        pack_rules_from=20_000,
        lm_order=5,
        suffix_lm=True,
        distortion_limit=6,
        pop_limit=200,
        rule_limit=30,
        stack_size=None,
        guided_search=True,
        beam_threshold=0.0,
        tuning_method="mira",
        fuzzy_matches=True,
        word_guesses=True,
        wording_reranker=True,
        coverage_reranker=True,
    ),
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
            Capability.CORPUS_FEATURES,
        }
    ),
)
