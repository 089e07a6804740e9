"""The protocol of the OPUS-CAT MT Engine, which its plug-ins for memoQ and Trados speak.

It follows `MachineTranslationController.cs` of github.com/Helsinki-NLP/OPUS-CAT. That is an
ASP.NET service, so the names of routes and parameters may come in any case.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial, wraps
from http import HTTPStatus

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse

from chiasm.server.catalog import ServedModel
from chiasm.server.opus_cat_pieces import Pieces, cut_at_markers, cut_at_words, has_markers
from chiasm.server.parameters import Parameters
from chiasm.server.refusal import Refusal
from chiasm.server.service import Service

_PREFIX = "/MtRestService/"
#: Trados sends all the new segments of a project at once.
PRE_ORDER_PATH = _PREFIX + "PreOrderBatch"
_ACTIONS = (
    "CheckModelStatus",
    "Customize",
    "GetLanguagePairModelTags",
    "ListSupportedLanguagePairs",
    "PreOrderBatch",
    "TranslateJson",
    "TranslatePost",
)
_PATHS = {(_PREFIX + action).lower(): _PREFIX + action for action in _ACTIONS}
#: What memoQ's plug-in, and no other, sends as `modelTag`.
_MEMOQ_TAG = '""'
_SENTENCE_PIECE = 1  # of OPUS-CAT's enum `SegmentationMethod`
_PARAMETERS = {
    "input": "The text.",
    "srcLangCode": "Its language.",
    "trgLangCode": "The language to translate into.",
    "tokenCode": "The API key, if the server has one.",
}
_SCHEMA = {
    "parameters": [
        {"name": name, "in": "query", "description": description, "schema": {"type": "string"}}
        for name, description in _PARAMETERS.items()
    ]
}

Route = Callable[[Request], Awaitable[JSONResponse]]


def usual_spelling(path: str) -> str:
    """Return the path of one of these routes as it is declared, and any other as it is."""
    return _PATHS.get(path.lower(), path)


def _refusing_in_a_string(route: Route) -> Route:
    """memoQ ignores the HTTP status, and would take an object for an empty translation."""

    @wraps(route)
    async def answer(request: Request) -> JSONResponse:
        try:
            return await route(request)
        except Refusal as refusal:
            return JSONResponse(refusal.message, refusal.status, refusal.headers)

    return answer


def _in_usual_case(given: Parameters) -> Parameters:
    names = {name.lower(): name for name in (*_PARAMETERS, "modelTag")}
    values = {names.get(name.lower(), name): value for name, value in given.values.items()}
    return replace(given, values=values)


def _model(service: Service, request: Request, given: Parameters) -> ServedModel:
    service.access.check_key(request.headers, *given.keys("tokenCode"))
    return service.catalog.find(given.text("srcLangCode"), given.text("trgLangCode"))


def _reply(pieces: Pieces) -> JSONResponse:
    links = sorted(pieces.places.items())
    return JSONResponse(
        {
            "translation": pieces.translation,
            "Translation": pieces.translation,
            "SegmentedSourceSentence": [piece.replace(" ", "▁") for piece in pieces.source],
            "SegmentedTranslation": [piece.replace(" ", "▁") for piece in pieces.target],
            "SegmentedAlignmentSourceToTarget": {i: [j] for i, j in links},
            "AlignmentString": " ".join(f"{i}-{j}" for i, j in links),
            "Segmentation": _SENTENCE_PIECE,
        }
    )


def routes(service: Service) -> APIRouter:
    router = APIRouter(prefix=_PREFIX.rstrip("/"), tags=["OPUS-CAT"])

    @router.get("/TranslateJson", summary="Translate a segment", openapi_extra=_SCHEMA)
    @router.post("/TranslatePost", summary="Translate a segment", openapi_extra=_SCHEMA)
    @_refusing_in_a_string
    async def translate(request: Request) -> JSONResponse:
        """The text is in `translation`. The other fields are for putting tags back."""
        given = _in_usual_case(await Parameters.of(request))
        model, text = _model(service, request, given), given.text("input", "")
        may_be_trados = request.method == "GET" and given.text("modelTag", "") != _MEMOQ_TAG
        cut = cut_at_markers if may_be_trados and has_markers(text) else cut_at_words
        return _reply(await service.queue.run([text], partial(cut, model.translator, text)))

    @router.get("/ListSupportedLanguagePairs", summary="List the language pairs")
    async def list_pairs() -> list[str]:
        """Each is like `en-de`. None has a region, since Trados splits it at every hyphen."""
        pairs = (f"{m.source.language}-{m.target.language}" for m in service.catalog.models)
        return list(dict.fromkeys(pairs))

    @router.get("/GetLanguagePairModelTags", summary="List the models' tags")
    async def list_tags() -> list[str]:
        """There are none: the languages choose the model."""
        return []

    @router.get("/CheckModelStatus", summary="Say which model answers")
    async def status(request: Request) -> str:
        """A sentence for people. It also says why none would."""
        try:
            model = _model(service, request, _in_usual_case(Parameters.of_address(request)))
        except Refusal as refusal:
            return refusal.message
        return f"chiasm's model for {model.source} to {model.target} will be used."

    @router.post("/PreOrderBatch", summary="Announce segments")
    @_refusing_in_a_string
    async def pre_order(request: Request) -> JSONResponse:
        """Nothing is drafted ahead, since a draft must have the latest corrections."""
        _model(service, request, _in_usual_case(Parameters.of_address(request)))
        return JSONResponse(None)

    @router.post("/Customize", include_in_schema=False)
    async def customize() -> JSONResponse:
        message = "There is no fine-tuning here. Export the memory, and use chiasm train --add."
        return JSONResponse(message, HTTPStatus.NOT_IMPLEMENTED)

    return router
