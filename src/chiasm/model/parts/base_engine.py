"""The pretrained translator of `train --base`. The model keeps only what identifies it."""

from dataclasses import asdict

from chiasm.execution.steps import excerpt
from chiasm.model.parts.part import Part
from chiasm.pretrained.files import EngineSource


def _given(source: EngineSource | None) -> EngineSource | None:
    return source


BASE_ENGINE = Part(
    excerpt("base", _given, "engine_source"),
    asdict,
    lambda tree: EngineSource(**tree),
    is_extra=True,
)
