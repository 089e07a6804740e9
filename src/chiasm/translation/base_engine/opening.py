"""Opening the engine that a model names. The rest of translation knows only its protocol."""

from chiasm.engines.engine import Engine
from chiasm.engines.sources import open_engine
from chiasm.model.model import Model
from chiasm.model.parts.base_engine import BASE_ENGINE


def engine_of(model: Model) -> Engine | None:
    """Return the model's engine, unless it has none or has turned it down."""
    source = BASE_ENGINE.in_use(model)
    languages = model.source.language.code, model.target.language.code
    return open_engine(source, languages) if source else None
