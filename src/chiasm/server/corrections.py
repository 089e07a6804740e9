"""Teaching a model, listing what it was taught, and undoing it."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request
from pydantic import BaseModel, Field

from chiasm.api.basics import ChiasmError
from chiasm.api.serving import correction_history
from chiasm.server.refusal import Refusal
from chiasm.server.service import Service

LangPair = Annotated[
    str | None, Query(description="The model, as in en|de. A lone model need not be named.")
]


class CorrectionRequest(BaseModel):
    source: str = Field(description="A source sentence.")
    target: str = Field(description="Its right translation.")


class CorrectionReply(CorrectionRequest):
    id: int
    in_force: bool = Field(
        default=True, description="False if a later correction, or training, has overruled it."
    )


def routes(service: Service) -> APIRouter:
    async def check_access(request: Request) -> None:
        service.access.check_private(request.headers)

    router = APIRouter(tags=["Corrections"], dependencies=[Depends(check_access)])

    @router.post("/corrections", summary="Teach a correction", status_code=HTTPStatus.CREATED)
    async def learn(pair: CorrectionRequest, langpair: LangPair = None) -> CorrectionReply:
        """When the reply comes, with the correction's `id`, it is on disk and in use."""
        translator = service.catalog.find_pair(langpair).translator
        texts = pair.source, pair.target
        number = await service.queue.run(texts, lambda: translator.learn(*texts))
        return CorrectionReply(id=number, source=pair.source, target=pair.target)

    @router.get("/corrections", summary="List the corrections")
    async def learned(langpair: LangPair = None) -> list[CorrectionReply]:
        """Oldest first. Each has an `id`, a `source`, a `target` and `in_force`."""
        translator = service.catalog.find_pair(langpair).translator
        found = await service.queue.run((), lambda: correction_history(translator))
        return [CorrectionReply(**c._asdict(), in_force=in_force) for c, in_force in found]

    @router.delete("/corrections/{id}", summary="Undo one", status_code=HTTPStatus.NO_CONTENT)
    async def undo(
        id: Annotated[int, Path(description="The correction's id.")], langpair: LangPair = None
    ) -> None:
        translator = service.catalog.find_pair(langpair).translator

        def work() -> None:
            try:
                translator.undo(id)
            except ChiasmError:
                if all(correction.id != id for correction, _ in correction_history(translator)):
                    raise Refusal(HTTPStatus.NOT_FOUND, f"There is no correction {id}.") from None
                raise

        await service.queue.run((), work)

    return router
