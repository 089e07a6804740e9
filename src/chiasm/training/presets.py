"""Each system's recipes: `chiang2005` is the paper, and `best` is whatever translates best."""

from dataclasses import dataclass

from chiasm.alignment.joint.candidates import MAX_WORDS
from chiasm.grammar.options import BEST, BEST_PHRASES, CHIANG2005, PHARAOH, GrammarOptions
from chiasm.rescoring.learning import NetworkOptions
from chiasm.search.beam import UNLIMITED, Beam
from chiasm.search.reordering import ORIENTATION_FEATURES
from chiasm.training.options import PresetName, System


@dataclass(frozen=True)
class Preset:
    grammar: GrammarOptions | None  # None where rules are not extracted from word links
    lm_order: int
    max_span: int  # in decoding
    beam: Beam
    tuning_method: str
    weights: dict[str, float]  # before tuning
    fixed_weights: tuple[str, ...] = ()
    distortion_limit: int | None = None  # of a phrase-based system
    word_classes: int = 0  # for a second language model
    networks: NetworkOptions | None = None  # for rescoring
    mends_unknown_words: bool = False


PRESETS: dict[tuple[System, PresetName], Preset] = {
    ("hiero", "chiang2005"): Preset(
        grammar=CHIANG2005,
        lm_order=3,
        max_span=10,
        beam=Beam(pop_limit=200, rule_limit=100, x_size=40, s_size=15, threshold=0.1),
        tuning_method="mert",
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
    ),
    ("hiero", "best"): Preset(
        grammar=BEST,
        lm_order=5,
        max_span=20,
        beam=Beam(pop_limit=150, rule_limit=30, guided=True),
        tuning_method="mira",
        weights={
            "lm": 0.075,
            "class_lm": 0.035,
            "p_source_given_target": 0.06,
            "lex_source_given_target": 0.05,
            "p_target_given_source": 0.07,
            "lex_target_given_source": 0.01,
            "words": 0.16,
            "rules": -0.04,
            "glue": -0.04,
            "copied": -1.0,
            "log_support": 0.0,
            "seen_once": -0.06,
            "gaps": -0.01,
            "swaps_gaps": -0.08,
            "unaligned_source_words": -0.02,
            "unaligned_target_words": -0.04,
        },
        word_classes=120,
        networks=NetworkOptions(),
        mends_unknown_words=True,
        fixed_weights=("copied",),
    ),
    ("phrase", "chiang2005"): Preset(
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
    ),
    ("phrase", "best"): Preset(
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
    ),
    ("joint", "best"): Preset(
        grammar=None,
        lm_order=3,
        max_span=MAX_WORDS,
        beam=Beam(),
        tuning_method="mira",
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
        distortion_limit=UNLIMITED,
    ),
    ("ibm4", "best"): Preset(
        grammar=None,
        lm_order=3,
        max_span=1,
        beam=Beam(),
        tuning_method="mert",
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
    ),
}
