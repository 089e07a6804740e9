"""The engine of `train --base`. The model keeps only what identifies it."""

import logging
from dataclasses import asdict, replace

from chiasm.engines.chat.address import checked_url
from chiasm.engines.chat.consent import ServerSource, stored_server
from chiasm.engines.files import EngineSource
from chiasm.engines.sources import Source
from chiasm.execution.steps import excerpt
from chiasm.model.model import Model
from chiasm.model.parts.part import Part
from chiasm.storage.manifest import Tree


def _given(source: Source | None) -> Source | None:
    return source


def _to_tree(source: Source) -> Tree:
    if isinstance(source, ServerSource):
        return {"url": source.url, "model": source.model}
    return asdict(source)


def _from_tree(tree: Tree) -> Source:
    return stored_server(tree["url"], tree["model"]) if "url" in tree else EngineSource(**tree)


BASE_ENGINE = Part(excerpt("base", _given, "engine_source"), _to_tree, _from_tree, is_extra=True)


def server_of(model: Model) -> ServerSource | None:
    source = BASE_ENGINE.of(model)
    return source if isinstance(source, ServerSource) else None


def at_server(model: Model, url: str | None) -> Model:
    """Return the model with its engine at a URL that the user has named, if they have."""
    if url is None:
        return model
    url = checked_url(url)
    if server := server_of(model):
        return replace(model, parts=model.parts | {"base": replace(server, named_url=url)})
    logging.getLogger("chiasm").warning(
        "--base is not used for a model that was trained without a server. "
        "To give it one: chiasm train --add --base URL -o MODEL"
    )
    return model
