"""A decoder with the weights and the features that a user chose, whose names are checked."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import get_close_matches

from chiasm.errors import ChiasmError
from chiasm.execution.workers import Workers
from chiasm.model.folder import HEAVIEST_WEIGHT
from chiasm.model.model import Model
from chiasm.translation.corrections import phrases as correction_phrases
from chiasm.translation.decoding.line_decoder import LineDecoder
from chiasm.translation.decoding.setup import set_up
from chiasm.translation.options import TranslateOptions


def weighted_line_decoder(
    model: Model, options: TranslateOptions, weights: Mapping[str, float]
) -> LineDecoder:
    """The weights go into the decoder's model, so that tuning starts from them and moves on."""
    setup = set_up(model, options, Workers())
    plain = LineDecoder(replace(setup, features={}, rule_values=None))
    added = [*options.features, *options.rule_features]
    if not (added or weights):
        return plain
    own = list(
        dict.fromkeys([*plain.model.weights, *plain.feature_names, correction_phrases.FEATURE])
    )
    _check_added(added, own)
    _check_weights(weights, [*own, *added])
    chosen = plain.model.weights | {name: float(weight) for name, weight in weights.items()}
    return LineDecoder(replace(setup, model=replace(plain.model, weights=chosen)))


def _check_added(added: list[str], own: Collection[str]) -> None:
    for name in added:
        if name in own:
            raise ChiasmError(f"The model has a feature `{name}` already. Give yours another name.")
        if added.count(name) > 1:
            raise ChiasmError(f"`{name}` is in both features and rule_features. Rename one.")


def _check_weights(weights: Mapping[str, float], names: list[str]) -> None:
    for name, weight in weights.items():
        if name not in names:
            guess = "".join(f" Did you mean `{own}`?" for own in get_close_matches(name, names, 1))
            raise ChiasmError(
                f"There is a weight for `{name}`, but no such feature.{guess} "
                f"The features are {', '.join(names)}."
            )
        if not abs(weight) <= HEAVIEST_WEIGHT:
            raise ChiasmError(
                f"The weight of `{name}` is {weight}. Give a finite number of ordinary size."
            )
