"""The web page's files, and what it asks of the server. Only the page may rely on these routes."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Request, Response

from chiasm.api import Translation
from chiasm.errors import ChiasmError
from chiasm.explain.display import is_right_to_left
from chiasm.explain.explanation import Node, roots_of
from chiasm.server.catalog import ServedModel
from chiasm.server.corrections import LangPair
from chiasm.server.languages import english_name
from chiasm.server.refusal import Refusal
from chiasm.server.service import Service
from chiasm.server.texts import paragraph_translator
from chiasm.server.words import pieces, unknown_places, unknown_words
from chiasm.translation.correction_phrases import FEATURE as LEARNED

Json = dict[str, Any]
Text = Annotated[str, Body(embed=True)]

_ALTERNATIVES = 5
_STATIC = Path(__file__).with_name("static")
_MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def _direction(text: str) -> str:
    return "rtl" if is_right_to_left(text.split()) else "ltr"


def _rule(node: Node, with_example: bool) -> Json:
    rule = node.rule
    return {
        "source": rule.source,
        "target": rule.target,
        "places": node.source.words,
        "cause": rule.cause if rule.is_copy else None,
        "is_learned": LEARNED in rule.features,
        "example": asdict(rule.example) if with_example and rule.example else None,
    }


def _draft(source: str, translation: Translation, with_examples: bool) -> Json:
    """Describe a sentence's translation, cut into pieces that the page can point at."""
    nodes = [node for root in roots_of(translation) for node in root.subtree()]
    writers = {place: index for index, node in enumerate(nodes) for place in node.target.words}
    unknown, text = unknown_places(translation), translation.text

    def word(place: int) -> Json:
        links = [i for i, j in translation.alignment if j == place]
        return {"rule": writers.get(place), "links": links, "unknown": place in unknown}

    words = translation.target_words if translation.origin == "decoder" else [text]
    return {
        "source": source,
        "text": text,
        "origin": translation.origin,
        "source_direction": _direction(source),
        "direction": _direction(text),
        "source_pieces": [
            {"text": piece, "place": place}
            for piece, place in pieces(source, translation.source_words)
        ],
        "pieces": [
            {"text": piece, "word": None if place is None else word(place)}
            for piece, place in pieces(text, words)
        ],
        "rules": [_rule(node, with_examples) for node in nodes],
        "unknown_words": unknown_words(translation),
    }


def _drafts(model: ServedModel, text: str, with_examples: bool) -> Json:
    drafts: list[Json] = []

    def sentences(lines: Sequence[str]) -> list[str]:
        found = model.translator.translate_batch(lines, 1)
        drafts.extend(_draft(*pair, with_examples) for pair in zip(lines, found, strict=True))
        return list(map(str, found))

    (whole,) = paragraph_translator(model, sentences)([text])
    return {"text": whole, "drafts": drafts}


def _alternatives(model: ServedModel, sentence: str, with_examples: bool) -> list[Json]:
    try:
        found = model.translator.nbest(sentence, _ALTERNATIVES)
    except ChiasmError:  # the greedy decoders keep no alternatives
        found = [model.translator.translate(sentence)]
    return [_draft(sentence, translation, with_examples) for translation in found]


def warm_up(model: ServedModel) -> None:
    """Load or compile the kernels, and import what a request would."""
    _drafts(model, "One, two. Three.", False)
    _alternatives(model, "One, two.", False)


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
            "models": [{"name": _name(m), "langpair": m.langpair} for m in service.catalog.models],
            "can_teach": access.has_private_routes,
            "needs_key": access.key is not None,
        }

    @router.post("/page/drafts", dependencies=[Depends(check_access)])
    async def drafts(text: Text, langpair: LangPair = None) -> Json:
        model = service.catalog.find_pair(langpair)
        work = partial(_drafts, model, text, access.has_private_routes)
        return await service.queue.run([text], work)

    @router.post("/page/alternatives", dependencies=[Depends(check_access)])
    async def alternatives(text: Text, langpair: LangPair = None) -> list[Json]:
        model = service.catalog.find_pair(langpair)
        work = partial(_alternatives, model, text, access.has_private_routes)
        return await service.queue.run([text], work)

    return router
