"""From what `--base` names to an engine: one on this machine, or one on a chat server."""

from chiasm.engines.chat.address import is_url
from chiasm.engines.chat.consent import ServerSource
from chiasm.engines.chat.engine import ChatEngine, find_server
from chiasm.engines.engine import Engine
from chiasm.engines.families import Languages
from chiasm.engines.files import EngineSource, find_engine
from chiasm.engines.runner import runner_of

#: What a model keeps of its engine.
Source = EngineSource | ServerSource


def find_source(base: str, base_model: str | None) -> Source:
    """`base` must come from the user, and not from a model folder: text may then go there."""
    return find_server(base, base_model) if is_url(base) else find_engine(base)


def open_engine(source: Source, languages: Languages) -> Engine:
    if isinstance(source, ServerSource):
        return ChatEngine(source, languages)
    return runner_of(source, languages)
