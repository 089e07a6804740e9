"""A preset's weights before tuning, fitted to the features that the settings give a model."""

from chiasm.grammar.options import DICTIONARY_FEATURE, corpus_feature
from chiasm.model.systems.system import Preset
from chiasm.search.features import COUNT_FEATURES, Components
from chiasm.search.reordering import ORIENTATION_FEATURES

#: For what a preset lacks, as shares of its language models' weight. Any other feature starts at 0.
_SHARES = {
    "class_lm": 0.6,
    "suffix_lm": 0.35,
    "main_lm": 0.6,
    corpus_feature(1): 0.3,
    DICTIONARY_FEATURE: 0.5,
    **dict.fromkeys(ORIENTATION_FEATURES, 0.5),
}
_LANGUAGE_MODELS = ("lm", "class_lm", "suffix_lm")


def first_weights(preset: Preset, components: Components, is_raw: bool) -> dict[str, float]:
    """The language models always weigh the same together: the weight of `words` is set for that."""
    usual = preset.weights | (preset.raw_text_weights if is_raw else {})
    fluency = sum(usual.get(name, 0.0) for name in _LANGUAGE_MODELS)
    names = components.feature_names
    weights = {name: weight for name, weight in usual.items() if name in names}
    for name in names[len(COUNT_FEATURES) :]:
        weights.setdefault(name, fluency * _SHARES.get(name, 0.0))
    lms = [lm.name for lm in components.language_models]
    scale = fluency / sum(weights[name] for name in lms)
    return weights | {name: scale * weights[name] for name in lms}
