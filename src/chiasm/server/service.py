"""What the routes of every protocol work with."""

from dataclasses import dataclass

from chiasm.server.access import Access
from chiasm.server.catalog import Catalog
from chiasm.server.request_queue import RequestQueue


@dataclass(frozen=True)
class Service:
    catalog: Catalog
    access: Access
    queue: RequestQueue
