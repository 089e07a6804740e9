"""The settings of an earlier release's model, which recorded only the name of its preset."""

from typing import Any

from chiasm.model.model import Model
from chiasm.model.shown_settings import search_settings as search_settings
from chiasm.model.systems import SYSTEMS, settings_for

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


def preset_settings(model: Model, format_version: int) -> dict[str, Any]:
    """Return the settings that follow from the model's preset. An imported model has none."""
    if (name := model.options.get("preset")) not in tuple(SYSTEMS[model.system].presets):
        return {}
    preset = settings_for(model.system, name, model.source.language.settings()["mode"])
    values = {own: getattr(preset, own) for own in (*_OF_THE_PRESET, "lm_order")}
    return values | (_BEFORE_FORMAT_3 if format_version < 3 else {})
