"""Telling which model's source language a text is in, by the words that each model knows."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from chiasm.api.serving import known_share
from chiasm.server.catalog import ServedModel

_SAMPLE_CHARACTERS = 5000
_TAG = re.compile(r"<[^<>]*>")


class Detection(NamedTuple):
    model: ServedModel
    #: The percentage of the text's letters that are in words known to the model.
    confidence: float


def detect(models: Sequence[ServedModel], texts: Sequence[str]) -> Detection:
    """Return the first of the models that know most of the texts' beginning."""
    sample = " ".join(_TAG.sub(" ", " ".join(texts)).split())[:_SAMPLE_CHARACTERS]
    found = (
        Detection(model, round(100 * known_share(model.translator, sample), 1)) for model in models
    )
    return max(found, key=lambda detection: detection.confidence)
