"""The protocol of LibreTranslate, which Weblate and many other programs speak."""

from http import HTTPStatus

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from chiasm.server.languages import english_name
from chiasm.server.parameters import Parameters
from chiasm.server.refusal import Refusal
from chiasm.server.service import Service
from chiasm.server.texts import translate_texts

#: Weblate asks for this, whatever is listed, and saves no settings until it succeeds.
_WEBLATE_PROBE = ("en", "de", ["test"])

_TEXT = {"type": "string"}
_BODY = {
    "type": "object",
    "required": ["q", "source", "target"],
    "properties": {
        "q": {
            "anyOf": [_TEXT, {"type": "array", "items": _TEXT}],
            "description": "A text, or a list of texts.",
        },
        "source": _TEXT | {"description": "A language code, or auto if only one would fit."},
        "target": _TEXT | {"description": "A language code."},
        "format": _TEXT | {"enum": ["text", "html"], "description": "text, the default, or html."},
        "api_key": _TEXT | {"description": "The API key, if the server has one."},
    },
}
_MEDIA = ("application/json", "application/x-www-form-urlencoded", "multipart/form-data")
SCHEMA = {"requestBody": {"required": True, "content": {m: {"schema": _BODY} for m in _MEDIA}}}


class ListedLanguage(BaseModel):
    code: str
    name: str
    targets: list[str]


async def translate(service: Service, request: Request, given: Parameters) -> JSONResponse:
    service.access.check_key(request.headers, given.values.get("api_key"))
    texts, source, target = given.texts("q"), given.text("source"), given.text("target")
    form = given.text("format", "text")
    if form not in ("text", "html"):
        raise Refusal(HTTPStatus.BAD_REQUEST, "The parameter format must be text or html.")
    try:
        model = service.catalog.find(source, target)
    except Refusal:
        if (source, target, texts) != _WEBLATE_PROBE:
            raise
    else:
        texts = await translate_texts(service.queue, model, texts, html=form == "html")
    is_list = isinstance(given.values["q"], list)
    return JSONResponse({"translatedText": texts if is_list else texts[0]})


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

    return router
