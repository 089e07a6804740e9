"""Opening the port and the models, and serving until the process is told to stop."""

import errno
import logging
import socket
import threading

import uvicorn
from starlette.types import ASGIApp

from chiasm.api.basics import ChiasmError
from chiasm.server.access import Access, is_loopback
from chiasm.server.app import create_app
from chiasm.server.catalog import Catalog
from chiasm.server.connection import connection_class
from chiasm.server.page import warm_up
from chiasm.server.request_queue import RequestLimits

_SECONDS_TO_FINISH = 10

logger = logging.getLogger("chiasm")


def bind(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ChiasmError(
                f"Port {port} is in use, perhaps by another chiasm serve. "
                "Stop that program, or choose another --port."
            ) from None
        raise ChiasmError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        ) from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def new_server(app: ASGIApp, limits: RequestLimits) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http=connection_class(limits.stall_seconds),
        ws="none",
        lifespan="off",
        # APy's text and key are in the address, so it can be long, and must not be logged.
        h11_max_incomplete_event_size=limits.request_bytes,
        access_log=False,
        log_level="error",
        server_header=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)


def serve(catalog: Catalog, host: str, port: int, key: str | None, threads: int) -> None:
    bind(host, port).close()  # to refuse a bad address before the wait for the compiler
    warm_up_all(catalog)
    with bind(host, port) as listener:
        access, limits = Access(is_loopback(listener.getsockname()[0]), key), RequestLimits()
        server = new_server(create_app(catalog, access, threads, limits), limits)
        _announce(catalog, access, address_of(listener))
        logger.addFilter(_is_own)
        try:
            server.run([listener])
        finally:
            logger.removeFilter(_is_own)


def warm_up_all(catalog: Catalog) -> None:
    """Apart from `serve`, whose variables would keep a model in memory after it is replaced."""
    for model in catalog.models:
        warm_up(model)


def _is_own(record: logging.LogRecord) -> bool:
    """Keep only the main thread's log records, since translation's may quote a client's text."""
    return record.thread == threading.main_thread().ident


def _announce(catalog: Catalog, access: Access, address: str) -> None:
    for model in catalog.models:
        if model.has_codes:
            logger.info(f"{model.folder}: {model.source} to {model.target}")
        else:
            logger.warning(
                f"{model.folder} has no language codes, so it answers for any pair. "
                "Weblate needs them: train with --source-lang and --target-lang."
            )
    if not access.has_private_routes:
        logger.warning(
            "Anybody who can reach this address can translate. "
            "Corrections and training sentences are off until you give --api-key."
        )
    logger.info(f"Listening on {address} (Ctrl-C stops it)")
