"""The settings that a model shows by what it holds. An imported one has recorded no others."""

from typing import Any

from chiasm.model.model import Model
from chiasm.model.parts.lexicon import LEXICON
from chiasm.model.parts.match_index import MATCH_INDEX
from chiasm.model.parts.source_context import SOURCE_CONTEXT
from chiasm.search.beam import UNLIMITED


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


def parts_settings(model: Model) -> dict[str, Any]:
    """Return the settings that a model shows by its features and parts."""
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
