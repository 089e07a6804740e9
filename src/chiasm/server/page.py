"""The web page's files, and what it asks of the server. Only the page may rely on these routes."""

from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Depends, Request, Response

from chiasm.api.editing import warm_up_editor
from chiasm.api.serving import asks_server, completes, warm_up_aligner, warm_up_grammar
from chiasm.server.catalog import ServedModel
from chiasm.server.corrections import LangPair
from chiasm.server.languages import english_name
from chiasm.server.page_concordance import search
from chiasm.server.page_drafts import Json, alternative_drafts, completion
from chiasm.server.refusal import Refusal
from chiasm.server.service import Service

Text = Annotated[str, Body(embed=True)]

_STATIC = Path(__file__).with_name("static")
_MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def warm_up(model: ServedModel) -> None:
    """Load or compile the kernels, and import what a request would."""
    warm_up_aligner(model.translator)
    if asks_server(model.translator):
        return warm_up_grammar(model.translator)
    warm_up_editor(model.translator)
    alternative_drafts(model, "One, two.", False)
    if completes(model.translator):
        completion(model, "One, two.", "qzx qzx")  # which no rule writes, and so takes every step


def _name(model: ServedModel) -> str:
    if not model.has_codes:
        return "Source → target"
    return f"{english_name(model.source)} → {english_name(model.target)}"


def routes(service: Service) -> APIRouter:
    router, access = APIRouter(include_in_schema=False), service.access
    files = {path.name: path for path in _STATIC.iterdir()}

    async def check_access(request: Request) -> None:
        access.check_origin(request.headers)
        access.check_key(request.headers)

    async def check_private(request: Request) -> None:
        access.check_private(request.headers)

    @router.get("/static/{name}")
    def static(name: str) -> Response:
        if name not in files:
            raise Refusal(HTTPStatus.NOT_FOUND, "Not Found")
        return Response(files[name].read_bytes(), media_type=_MEDIA[files[name].suffix])

    @router.get("/")
    def index() -> Response:
        return static("index.html")

    @router.get("/docs")
    def docs() -> Response:
        return static("docs.html")

    @router.get("/page/settings")
    async def settings() -> Json:
        return {
            "models": [
                {
                    "name": _name(model),
                    "langpair": model.langpair,
                    "completes": completes(model.translator),
                }
                for model in service.catalog.models
            ],
            "can_teach": access.has_private_routes,
            "needs_key": access.key is not None,
        }

    @router.post("/page/alternatives", dependencies=[Depends(check_access)])
    async def alternatives(text: Text, langpair: LangPair = None) -> list[Json]:
        model = service.catalog.find_pair(langpair)
        work = partial(alternative_drafts, model, text, access.has_private_routes)
        return await service.queue.run([text], work)

    @router.post("/page/completion", dependencies=[Depends(check_access)])
    async def complete(text: Text, prefix: Text, langpair: LangPair = None) -> Json:
        model = service.catalog.find_pair(langpair)
        return await service.queue.run([text, prefix], partial(completion, model, text, prefix))

    @router.post("/page/concordance", dependencies=[Depends(check_private)])
    async def concordance(text: Text, langpair: LangPair = None) -> Json:
        model = service.catalog.find_pair(langpair)
        return await service.queue.run([text], partial(search, model, text))

    return router
