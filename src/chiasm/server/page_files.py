"""The editor's routes. Each answers with the rows that have changed since the page last asked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import PureWindowsPath
from typing import Annotated, TypeVar

from fastapi import APIRouter, Body, Depends, Request, Response
from pydantic import BaseModel

from chiasm.api.basics import ChiasmError
from chiasm.api.editing import (
    Edit,
    NotOpen,
    OpenFile,
    OpenFiles,
    Outdated,
    Row,
    RowState,
    without_options,
    word_count,
)
from chiasm.api.uploads import Upload, translated_name
from chiasm.server.catalog import ServedModel
from chiasm.server.corrections import LangPair
from chiasm.server.downloads import attachment
from chiasm.server.page_drafts import Json
from chiasm.server.page_teaching import teach
from chiasm.server.refusal import Refusal
from chiasm.server.request_queue import RequestLimits, RequestQueue
from chiasm.server.service import Service

OPEN_PATH = "/page/files"

Result = TypeVar("Result")
Text = Annotated[str, Body(embed=True)]


class EditRequest(BaseModel):
    id: int
    revision: int
    target: str
    state: RowState = "edited"

    def edit(self) -> Edit:
        return Edit(self.id, self.revision, self.target, self.state)


def _row(file: OpenFile, row: Row) -> Json:
    context, form = file.context_of(row)
    return vars(row) | {"context": context, "plural_form": form, "words": word_count(row.source)}


def _changes(file: OpenFile, model: ServedModel, since: int) -> Json:
    """With `is_whole`, `rows` are all the file's rows, in order, and those set aside are last."""
    with file.lock:
        is_whole = since < file.arranged_at or since > file.revision
        answer: Json = {
            "id": file.stored.id,
            "revision": file.revision,
            "due": file.due_count,
            "model": model.version,
            "is_whole": is_whole,
            "rows": [_row(file, row) for row in file.rows if is_whole or row.revision > since],
        }
        if is_whole:
            text = None if file.stored.name else file.stored.content.decode()
            answer |= {"name": file.stored.name, "text": text, "warnings": file.warnings}
        return answer


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except NotOpen as error:
        raise Refusal(HTTPStatus.NOT_FOUND, str(error)) from None
    except Outdated as error:
        raise Refusal(HTTPStatus.CONFLICT, str(error)) from None


def routes(service: Service, limits: RequestLimits) -> APIRouter:
    access, by_folder = service.access, dict[str, OpenFiles]()
    # Saving an edit waits neither for drafts nor for another file to be read.
    saving, reading = RequestQueue(1, limits), RequestQueue(1, limits)

    async def check_access(request: Request) -> None:
        access.check_origin(request.headers)
        access.check_key(request.headers)

    router = APIRouter(
        prefix=OPEN_PATH, include_in_schema=False, dependencies=[Depends(check_access)]
    )

    async def served(langpair: LangPair = None) -> ServedModel:
        model = service.catalog.find_pair(langpair)
        if model.folder not in by_folder:
            by_folder[model.folder] = OpenFiles(model.translator, access.has_private_routes)
        return model

    Model = Annotated[ServedModel, Depends(served)]

    async def on_file(
        queue: RequestQueue,
        model: ServedModel,
        id: str,
        texts: list[str],
        work: Callable[[OpenFile], Result],
    ) -> Result:
        def run() -> Result:
            with _refusing():
                return work(by_folder[model.folder].get(model.translator, id))

        return await queue.run(texts, run)

    async def changing(
        queue: RequestQueue,
        model: ServedModel,
        id: str,
        since: int,
        texts: list[str],
        work: Callable[[OpenFile], object],
    ) -> Json:
        def run(file: OpenFile) -> Json:
            work(file)
            return _changes(file, model, since)

        return await on_file(queue, model, id, texts, run)

    @router.get("")
    async def names(model: Model) -> list[Json]:
        found = await saving.run((), by_folder[model.folder].names)
        return [{"id": id, "name": name, "text": start} for id, name, start in found]

    @router.post("")
    async def open_file(
        request: Request, model: Model, name: str = "", encoding: str = "utf-8"
    ) -> Json:
        """The body is the file's bytes. Without a name, it is pasted text."""
        upload = Upload(
            PureWindowsPath(name).name, await request.body(), None, encoding if name else "utf-8"
        )

        def run() -> Json:
            try:
                return _changes(by_folder[model.folder].open(model.translator, upload), model, 0)
            except ChiasmError as error:
                needs_encoding = "--encoding" in str(error)
                status = (
                    HTTPStatus.UNSUPPORTED_MEDIA_TYPE if needs_encoding else HTTPStatus.BAD_REQUEST
                )
                raise Refusal(status, without_options(str(error))) from None

        return await reading.run([] if name else [upload.content.decode(errors="replace")], run)

    @router.get("/{id}")
    async def changes(id: str, model: Model, since: int = 0) -> Json:
        return await changing(saving if since else reading, model, id, since, [], lambda _: None)

    @router.delete("/{id}")
    async def discard(id: str, model: Model) -> Json:
        await saving.run((), lambda: by_folder[model.folder].discard(id))
        return {}

    @router.post("/{id}/text")
    async def replace_text(
        id: str, text: Text, model: Model, since: int, after_caret: Text = ""
    ) -> Json:
        def replace(file: OpenFile) -> None:
            if file.stored.name:
                raise ChiasmError("Only pasted text can be changed.")
            file.replace_text(text, since, after_caret)

        return await changing(reading, model, id, since, [text], replace)

    @router.delete("/{id}/aside/{row}")
    async def discard_aside(id: str, row: int, model: Model, since: int) -> Json:
        return await changing(reading, model, id, since, [], lambda file: file.discard_aside(row))

    @router.post("/{id}/redraft")
    async def draft_again(id: str, model: Model, since: int) -> Json:
        return await changing(saving, model, id, since, [], OpenFile.draft_again)

    @router.post("/{id}/draft")
    async def draft(id: str, model: Model, since: int, start: int = 0) -> Json:
        return await changing(service.queue, model, id, since, [], lambda file: file.draft(start))

    @router.post("/{id}/edits")
    async def edit(id: str, edits: list[EditRequest], model: Model, since: int) -> Json:
        own = [one.edit() for one in edits]
        return await changing(
            saving, model, id, since, [e.target for e in own], lambda f: f.edit(own)
        )

    @router.post("/{id}/confirm")
    async def confirm(id: str, edit: EditRequest, model: Model, since: int) -> Json:
        """`taught` is as `teach` gives it, or else `not_taught` says why."""

        def run(file: OpenFile) -> Json:
            row = file.confirm(edit.edit())
            return _taught(file, model, row, access.has_private_routes) | _changes(
                file, model, since
            )

        return await on_file(saving, model, id, [edit.target], run)

    @router.get("/{id}/download")
    async def download(id: str, model: Model, revision: int) -> Response:
        def run(file: OpenFile) -> Response:
            name = translated_name(file.stored.name or "text.txt", str(model.target))
            return attachment(name, file.content(revision))

        return await on_file(reading, model, id, [], run)

    return router


def _taught(file: OpenFile, model: ServedModel, row: Row, may_teach: bool) -> Json:
    if row.state != "confirmed" or not may_teach:
        return {"taught": None, "not_taught": None}
    if file.is_one_of_several_forms(row):
        return {"taught": None, "not_taught": "A correction would answer for every plural form."}
    try:
        taught = teach(model, row.source, row.target)
    except ChiasmError as error:
        return {"taught": None, "not_taught": str(error)}
    file.draft_again(after=row)
    return {"taught": taught, "not_taught": None}
