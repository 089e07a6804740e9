"""The routes of all the protocols, put together."""

from dataclasses import asdict
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from chiasm.server import apy, corrections, files, libretranslate, opus_cat, page, page_files
from chiasm.server.access import Access
from chiasm.server.catalog import Catalog
from chiasm.server.following import Follower
from chiasm.server.gate import Gate, error_reply
from chiasm.server.parameters import Parameters
from chiasm.server.refusal import Refusal
from chiasm.server.request_queue import RequestLimits, RequestQueue
from chiasm.server.service import Service

_DESCRIPTION = """\
If the server has an API key, send it as `Authorization: Bearer KEY`, or in the protocol's own \
parameter. A request may have {request_bytes:,} bytes, {request_texts:,} texts and \
{request_characters:,} characters; more gets a 413. The queue holds {queue_requests:,} requests \
and {queue_characters:,} characters; more gets a 429. A request with a file may have \
{upload_bytes:,} bytes."""
_ERROR = {
    "description": "A refusal. `error` says why, or `responseDetails` in APy's protocol.",
    "content": {"application/json": {"schema": {"type": "object"}}},
}


def create_app(catalog: Catalog, access: Access, threads: int, limits: RequestLimits) -> ASGIApp:
    service = Service(catalog, access, RequestQueue(threads, limits))
    follower = Follower(catalog)

    async def follow_folders(request: Request) -> None:
        if request.scope["path"] != "/health":  # which waits for nothing
            await follower.catch_up()

    def max_bytes(path: str) -> int:
        is_large = path in (files.UPLOAD_PATH, page_files.OPEN_PATH, opus_cat.PRE_ORDER_PATH)
        return limits.upload_bytes if is_large else limits.request_bytes

    app = FastAPI(
        dependencies=[Depends(follow_folders)],
        title="chiasm",
        version=version("chiasm"),
        description=_DESCRIPTION.format(**asdict(limits)),
        responses={"4XX": _ERROR},
        # These two pages would load their scripts from other sites.
        docs_url=None,
        redoc_url=None,
    )

    @app.post(
        "/translate",
        summary="Translate one text or several",
        tags=["LibreTranslate"],
        openapi_extra=libretranslate.SCHEMA,
    )
    async def translate(request: Request) -> JSONResponse:
        """`translatedText` is a list if `q` is. With `langpair`, the request is taken as APy's."""
        given = await Parameters.of(request)
        protocol = apy.translate if "langpair" in given.values else libretranslate.translate
        return await protocol(service, request, given)

    for module in (libretranslate, apy, opus_cat, corrections, page):
        app.include_router(module.routes(service))
    app.include_router(files.routes(service, limits))
    app.include_router(page_files.routes(service, limits))

    @app.get("/health", summary="Check that the server is up", tags=["Server"])
    async def health() -> dict[str, Any]:
        """`status` is `ok`, and `queue` counts the requests in hand. It never waits for them."""
        return {"status": "ok", "queue": service.queue.requests}

    for kind in (Refusal, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Gate, access=access, max_bytes=max_bytes)
    return app


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors())
        return error_reply(Refusal(HTTPStatus.BAD_REQUEST, " ".join(faults)))
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    assert isinstance(error, Refusal)
    return error_reply(error)
