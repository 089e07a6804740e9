"""The settings of a model that did not record them: an imported one, or an earlier release's."""

from typing import Any

from chiasm.model.model import Model
from chiasm.model.parts.lexicon import LEXICON
from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.model.parts.source_context import SOURCE_CONTEXT
from chiasm.model.settings import Settings
from chiasm.model.systems import SYSTEMS, settings_for
from chiasm.search.beam import UNLIMITED

#: They leave no mark on a model, and its preset has not changed them since.
_OF_THE_PRESET = (
    *("max_sentence_length", "max_initial_words", "max_phrase_words", "max_source_symbols"),
    *("max_target_symbols", "max_gaps", "min_gap_words", "max_unaligned_edges"),
    *("fractional_counts", "smooth_rules", "min_support_two_gaps", "max_rules_per_source"),
    *("max_rules", "pack_rules_from"),
)
_BEFORE_FORMAT_3: dict[str, Any] = {
    "max_rules": "large",
    "pack_rules_from": 8_000_000,
    "max_ngrams": 9_000_000,
    "max_class_ngrams": 6_000_000,
    "word_classes": 120,
}


def search_settings(model: Model) -> dict[str, Any]:
    """Return the settings that any model shows by how it searches."""
    beam, components = model.beam, model.components
    lms = components.language_models
    limits = {
        "pop_limit": beam.pop_limit,
        "rule_limit": beam.rule_limit,
        "x_cell_size": beam.x_size,
        "s_cell_size" if components.distortion_limit is None else "stack_size": beam.s_size,
        "max_span": components.max_span,
        "distortion_limit": components.distortion_limit,
    }
    return {
        **({"lm_order": int(lms[0].automaton.entries[-1]["length"])} if lms else {}),
        **{name: None if limit == UNLIMITED else limit for name, limit in limits.items()},
        "guided_search": beam.guided,
        "beam_threshold": beam.threshold,
        "tuning_method": model.tuning_method,
    }


def _parts_settings(model: Model) -> dict[str, Any]:
    features, components = model.components.feature_names, model.components
    has_index, has_lexicon = (part.of(model) is not None for part in (MATCH_INDEX, LEXICON))
    return {
        "count_features": "seen_once" in features,
        "gap_features": "gaps" in features,
        "unaligned_features": "unaligned_source_words" in features,
        "lexical_reordering": any(len(grammar.orientations) for grammar in components.grammars),
        "source_context": SOURCE_CONTEXT.of(model) is not None,
        "class_lm": "class_lm" in features,
        "suffix_lm": "suffix_lm" in features,
        **dict.fromkeys(["reread_unknown", "drop_foreign"], model.rereads_unknown),
        **dict.fromkeys(["fuzzy_matches", "span_penalties", "wording_reranker"], has_index),
        **dict.fromkeys(["word_guesses", "coverage_reranker"], has_lexicon),
        **dict.fromkeys(
            ["faithful_rules", "held_together"], model.source.language.conventions is not None
        ),
    }


def inferred_settings(model: Model, format_version: int) -> Settings:
    values = _parts_settings(model) | search_settings(model)
    if (name := model.options.get("preset")) in tuple(SYSTEMS[model.system].presets):
        preset = settings_for(model.system, name, model.source.language.settings()["mode"])
        values |= {own: getattr(preset, own) for own in (*_OF_THE_PRESET, "lm_order")}
        values |= _BEFORE_FORMAT_3 if format_version < 3 else {}
    return Settings(**values)
