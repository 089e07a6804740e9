"""The protocol of Apertium APy, which OmegaT and Weblate speak."""

from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse

from chiasm.api.words import with_unknown_marked
from chiasm.server.parameters import Parameters
from chiasm.server.refusal import Refusal
from chiasm.server.service import Service
from chiasm.server.texts import translate_texts

_PARAMETERS = {
    "q": "The text.",
    "langpair": "Two language codes, as in en|de or eng|deu.",
    "markUnknown": "yes, the default, puts * before each unknown word. no does not.",
    "key": "The API key, if the server has one.",
}
_SCHEMA = {
    "parameters": [
        {
            "name": name,
            "in": "query",
            "description": description,
            "required": name in ("q", "langpair"),
            "schema": {"type": "string"},
        }
        for name, description in _PARAMETERS.items()
    ]
}


def _reply(data: Any) -> JSONResponse:
    return JSONResponse({"responseData": data, "responseDetails": None, "responseStatus": 200})


def _error_reply(refusal: Refusal, status: HTTPStatus) -> JSONResponse:
    body = {
        "status": "error",
        "code": refusal.status,
        "message": refusal.status.phrase,
        "explanation": refusal.message,
        "responseData": None,
        "responseDetails": refusal.message,
        "responseStatus": refusal.status,
    }
    return JSONResponse(body, status, refusal.headers)


def _is_from_omegat(request: Request) -> bool:
    """Recognise OmegaT, which takes any HTTP error for an unreachable server.

    It sends both of these parameters, even when it has no key.
    """
    return {"key", "markUnknown"} <= request.query_params.keys()


async def translate(service: Service, request: Request, given: Parameters) -> JSONResponse:
    try:
        service.access.check_key(request.headers, *given.keys("key"))
        model, texts = service.catalog.find_pair(given.text("langpair")), [given.text("q")]
        marks = given.text("markUnknown", "yes").lower() in ("yes", "true", "1")
        spell = with_unknown_marked if marks else str
        (text,) = await translate_texts(service.queue, model, texts, spell=spell)
    except Refusal as refusal:
        return _error_reply(refusal, HTTPStatus.OK if _is_from_omegat(request) else refusal.status)
    return _reply({"translatedText": text})


def routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["Apertium APy"])

    @router.get("/translate", summary="Translate a text", openapi_extra=_SCHEMA)
    async def translate_query(request: Request) -> JSONResponse:
        """The translation is in `responseData.translatedText`."""
        return await translate(service, request, Parameters.of_address(request))

    @router.get("/listPairs", summary="List the language pairs")
    async def list_pairs() -> JSONResponse:
        """`responseData` has a `sourceLanguage` and a `targetLanguage` for each pair."""
        pairs = [
            [str(code).replace("-", "_") for code in p] for p in service.catalog.listed_pairs()
        ]
        return _reply([{"sourceLanguage": s, "targetLanguage": t} for s, t in pairs])

    return router
