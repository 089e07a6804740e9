"""The hierarchical phrase-based system (Chiang 2005)."""

from chiasm.model.settings import Settings
from chiasm.model.systems.extracted_rules import extract_rules
from chiasm.model.systems.system import Capability, Preset, System
from chiasm.search.chart.decoder import ChartDecoder

_PAPER = Preset(
    Settings(),
    weights={
        "lm": 0.2,
        "p_source_given_target": 0.1,
        "lex_source_given_target": 0.08,
        "p_target_given_source": 0.12,
        "lex_target_given_source": 0.05,
        "words": 0.3,
        "rules": -0.1,
        "glue": -0.05,
        "copied": -100.0,
    },
    fixed_weights=("copied",),
)
_BEST = Preset(
    Settings(
        skip_copies=True,
        max_phrase_words=7,
        max_target_symbols=12,
        min_gap_words=1,
        max_unaligned_edges=3,
        smooth_rules=True,
        count_features=True,
        gap_features=True,
        unaligned_features=True,
        source_context=True,
        min_support_two_gaps=2,
        max_rules_per_source=50,
        max_rules="compact",
        pack_rules_from=20_000,
        lm_order=5,
        class_lm=True,
        suffix_lm=True,
        max_span=20,
        pop_limit=135,
        rule_limit=30,
        x_cell_size=None,
        s_cell_size=None,
        guided_search=True,
        beam_threshold=0.0,
        tuning_method="mira",
        reread_unknown=True,
        drop_foreign=True,
        fuzzy_matches=True,
        word_guesses=True,
        span_penalties=True,
        wording_reranker=True,
        coverage_reranker=True,
    ),
    weights={
        "lm": 0.067,
        "class_lm": 0.043,
        "p_source_given_target": 0.05,
        "lex_source_given_target": 0.045,
        "p_target_given_source": 0.068,
        "lex_target_given_source": 0.013,
        "words": 0.25,
        "rules": 0.02,
        "glue": -0.015,
        "copied": -1.0,
        "log_support": 0.0,
        "seen_once": -0.06,
        "gaps": -0.01,
        "swaps_gaps": -0.05,
        "unaligned_source_words": 0.06,
        "unaligned_target_words": -0.025,
    },
    raw_text_weights={
        "lm": 0.04,
        "class_lm": 0.027,
        "suffix_lm": 0.02,
        "p_source_given_target": 0.037,
        "lex_source_given_target": 0.036,
        "p_target_given_source": 0.05,
        "words": 0.115,
        "glue": -0.015,
        "rules": -0.03,
        "seen_once": -0.025,
        "swaps_gaps": -0.12,
        "unaligned_source_words": -0.035,
        "unaligned_target_words": -0.04,
    },
    fixed_weights=("copied",),
)

HIERO = System(
    name="hiero",
    presets={"best": _BEST, "chiang2005": _PAPER},
    learn_rules=extract_rules,
    new_decoder=ChartDecoder,
    capabilities=frozenset(
        {
            Capability.BEAM_SEARCH,
            Capability.SENTENCE_RULES,
            Capability.PHRASE_COPIES,
            Capability.EXPORT,
            Capability.GIVEN_LINKS,
            Capability.GAPS,
        }
    ),
)
