"""The pretrained translator of `train --base`. The model keeps only what identifies it."""

from dataclasses import asdict

from chiasm.engines.files import EngineSource
from chiasm.execution.steps import excerpt
from chiasm.model.parts.part import Part


def _given(source: EngineSource | None) -> EngineSource | None:
    return source


BASE_ENGINE = Part(
    excerpt("base", _given, "engine_source"),
    asdict,
    lambda tree: EngineSource(**tree),
    is_extra=True,
)
