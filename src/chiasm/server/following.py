"""Keeping the catalog's models as their folders have them."""

import asyncio
import logging

from chiasm.api.basics import ChiasmError
from chiasm.api.held_translator import HeldTranslator
from chiasm.server.catalog import Catalog

_LOGGER = logging.getLogger("chiasm")


class Follower:
    """Only the event loop calls it. A request in hand ends with the model that it began with."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._lock = catalog, asyncio.Lock()

    async def catch_up(self) -> None:
        """Open each folder that has changed. No news costs one stat for each model."""
        async with self._lock:
            for model in self._catalog.models:
                if isinstance(model.translator, HeldTranslator) and model.translator.is_outdated():
                    await self._reopen(model.folder, model.translator)

    async def _reopen(self, folder: str, old: HeldTranslator) -> None:
        earlier_fault = old.fault
        try:
            new = await asyncio.to_thread(old.reopened)
        except ChiasmError:
            pass  # `old.fault` has it
        else:
            try:
                self._catalog.replace(folder, new)
                return _LOGGER.info(f"{folder} has changed, and its new model answers.")
            except ChiasmError as error:
                old.reject(error)
        if old.fault != earlier_fault:
            _LOGGER.warning(f"{old.fault} Meanwhile, the model that was in {folder} answers.")
