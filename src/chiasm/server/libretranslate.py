"""The protocol of LibreTranslate, which Weblate and many other programs speak."""

from collections.abc import Sequence
from functools import partial
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from chiasm.api.serving import parse_code
from chiasm.server.catalog import AUTO, ServedModel
from chiasm.server.detection import detect
from chiasm.server.languages import english_name
from chiasm.server.parameters import Parameters
from chiasm.server.refusal import Refusal
from chiasm.server.service import Service
from chiasm.server.texts import alternatives_of, translate_texts

#: Weblate asks for this, whatever is listed, and saves no settings until it succeeds.
_WEBLATE_PROBE = ("en", "de", ["test"])
_MOST_ALTERNATIVES = 10

Json = dict[str, Any]

_TEXT = {"type": "string"}
_MEDIA = ("application/json", "application/x-www-form-urlencoded", "multipart/form-data")


def described(description: str) -> Json:
    """Return the OpenAPI schema of a string."""
    return _TEXT | {"description": description}


def body_schema(properties: Json, required: list[str], media: Sequence[str] = _MEDIA) -> Json:
    body = {"type": "object", "required": required, "properties": properties}
    return {"requestBody": {"required": True, "content": {m: {"schema": body} for m in media}}}


LANGUAGES_AND_KEY = {
    "source": described("A language code, or auto."),
    "target": described("A language code."),
    "api_key": described("The API key, if the server has one."),
}
SCHEMA = body_schema(
    {
        "q": {
            "anyOf": [_TEXT, {"type": "array", "items": _TEXT}],
            "description": "A text, or a list of texts.",
        },
        **LANGUAGES_AND_KEY,
        "format": described("text, the default, or html.") | {"enum": ["text", "html"]},
        "alternatives": {
            "type": "integer",
            "maximum": _MOST_ALTERNATIVES,
            "description": "How many other translations to give. HTML gets none.",
        },
    },
    required=["q", "source", "target"],
)
_SUGGESTION_SCHEMA = body_schema(
    {"q": described("A sentence."), "s": described("Its right translation."), **LANGUAGES_AND_KEY},
    required=["q", "s", "source", "target"],
)


class ListedLanguage(BaseModel):
    code: str
    name: str
    targets: list[str]


async def _model_for(
    service: Service, given: Parameters, texts: Sequence[str]
) -> tuple[ServedModel, Json | None]:
    """Return the request's model and, if the source is `auto`, what was detected."""
    models = service.catalog.candidates(given.text("source"), given.text("target"))
    if parse_code(given.text("source")) != AUTO:
        return models[0], None
    model, confidence = await service.queue.run(texts, partial(detect, models, texts))
    return model, {"confidence": confidence, "language": str(model.source)}


async def _columns(service: Service, given: Parameters) -> dict[str, list[Any]]:
    """Return each field of the reply, with an item for each text."""
    texts, form = given.texts("q"), given.text("format", "text")
    if form not in ("text", "html"):
        raise Refusal(HTTPStatus.BAD_REQUEST, "The parameter format must be text or html.")
    count, languages = given.count("alternatives", _MOST_ALTERNATIVES), ("source", "target")
    try:
        model, detected = await _model_for(service, given, texts)
    except Refusal:
        if (*map(given.text, languages), texts) != _WEBLATE_PROBE:
            raise
        return {"translatedText": texts}
    drafts = await translate_texts(service.queue, model, texts, html=form == "html")
    columns: dict[str, list[Any]] = {"translatedText": drafts}
    if detected:
        columns["detectedLanguage"] = [detected] * len(texts)
    if count and form == "html":
        columns["alternatives"] = [[] for _ in texts]
    elif count:
        work = partial(alternatives_of, model, texts, drafts, count)
        columns["alternatives"] = await service.queue.run(texts, work)
    return columns


async def translate(service: Service, request: Request, given: Parameters) -> JSONResponse:
    service.access.check_key(request.headers, *given.keys("api_key"))
    columns = await _columns(service, given)
    is_list = isinstance(given.values["q"], list)
    return JSONResponse({name: items if is_list else items[0] for name, items in columns.items()})


def routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["LibreTranslate"])

    @router.get("/languages", summary="List the languages")
    async def languages() -> list[ListedLanguage]:
        """Each has a `code`, a `name`, and the `targets` that it can be translated into."""
        pairs = service.catalog.listed_pairs()
        return [
            ListedLanguage(
                code=str(code),
                name=english_name(code),
                targets=[str(t) for s, t in pairs if s == code],
            )
            for code in dict.fromkeys(code for pair in pairs for code in pair)
        ]

    @router.post("/suggest", summary="Teach a correction", openapi_extra=_SUGGESTION_SCHEMA)
    async def suggest(request: Request) -> dict[str, bool]:
        """It is in use at once, as after `POST /corrections`, and has the same rules of access."""
        given = await Parameters.of(request)
        service.access.check_private(request.headers, *given.keys("api_key"))
        pair = given.text("q"), given.text("s")
        model, _ = await _model_for(service, given, pair[:1])
        await service.queue.run(pair, partial(model.translator.learn, *pair))
        return {"success": True}

    return router
