"""Telling which model's source language a text is in, by the words that each model knows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from chiasm.server.catalog import ServedModel

_SAMPLE_CHARACTERS = 5000
_TAG = re.compile(r"<[^<>]*>")


class Detection(NamedTuple):
    model: ServedModel
    #: The percentage of the text's letters that are in words known to the model.
    confidence: float


def _known_share(model: ServedModel, text: str) -> float:
    """Count letters and not words, as models may cut the same text into different words."""
    side = model.translator._drafter.model.source
    tokens = side.language.prepare(text).tokens
    letters = [sum(map(str.isalpha, token)) for token in tokens]
    known = (n for n, token in zip(letters, tokens, strict=True) if token in side.vocabulary)
    return sum(known) / max(sum(letters), 1)


def detect(models: Sequence[ServedModel], texts: Sequence[str]) -> Detection:
    """Return the first of the models that know most of the texts' beginning."""
    sample = " ".join(_TAG.sub(" ", " ".join(texts)).split())[:_SAMPLE_CHARACTERS]
    found = (Detection(model, round(100 * _known_share(model, sample), 1)) for model in models)
    return max(found, key=lambda detection: detection.confidence)
