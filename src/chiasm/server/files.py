"""LibreTranslate's routes for files: one takes a file, and the other gives its translation."""

from dataclasses import replace
from http import HTTPStatus
from pathlib import PureWindowsPath

from fastapi import APIRouter, Request, Response
from starlette.datastructures import UploadFile

from chiasm.api.uploads import Upload
from chiasm.server.detection import detect
from chiasm.server.downloads import Downloads, NamedFile, attachment
from chiasm.server.libretranslate import LANGUAGES_AND_KEY, body_schema, described
from chiasm.server.parameters import Parameters
from chiasm.server.refusal import Refusal
from chiasm.server.request_queue import RequestLimits, RequestQueue
from chiasm.server.service import Service

UPLOAD_PATH = "/translate_file"

_SCHEMA = body_schema(
    {
        "file": described("The file. Its suffix gives its format.") | {"format": "binary"},
        **LANGUAGES_AND_KEY,
        "format": described("A format's name, if the suffix does not give it."),
        "encoding": described("Of a text file that declares none. The default is utf-8."),
    },
    required=["file", "source", "target"],
    media=["multipart/form-data"],
)


async def _file_of(value: object) -> NamedFile:
    if not isinstance(value, UploadFile) or not value.filename:
        message = "The parameter file is missing. Send a named file, as multipart/form-data."
        raise Refusal(HTTPStatus.BAD_REQUEST, message)
    # This kind of path ends a folder at either kind of slash.
    return NamedFile(PureWindowsPath(value.filename).name, await value.read())


def routes(service: Service, limits: RequestLimits) -> APIRouter:
    router, downloads = APIRouter(tags=["LibreTranslate"]), Downloads(limits)
    # A file may take minutes, and no sentence should wait behind it.
    queue = RequestQueue(1, replace(limits, queue_requests=limits.queue_files))

    @router.post(UPLOAD_PATH, summary="Translate a file", openapi_extra=_SCHEMA)
    async def translate_file(request: Request) -> dict[str, str]:
        """`translatedFileUrl` is where to get the translation."""
        async with request.form(max_files=1) as form:
            given = Parameters.of_address(request).updated(form.multi_items())
            service.access.check_key(request.headers, *given.keys("api_key"))
            file = await _file_of(form.get("file"))
        models = service.catalog.candidates(given.text("source"), given.text("target"))
        upload = Upload(*file, given.text("format", "") or None, given.text("encoding", "utf-8"))

        def work() -> NamedFile:
            model = detect(models, upload.texts()).model if len(models) > 1 else models[0]
            threads = service.queue.threads_per_request
            return NamedFile(*upload.translated(model.translator, str(model.target), threads))

        ticket = downloads.add(await queue.run((), work))
        return {"translatedFileUrl": str(request.url_for("download_file", ticket=ticket))}

    @router.get("/download_file/{ticket}", summary="Get a translated file", response_class=Response)
    async def download_file(ticket: str, request: Request) -> Response:
        """If the server has a key, send it here too: as a bearer token, or as `api_key`."""
        service.access.check_key(request.headers, *Parameters.of_address(request).keys("api_key"))
        return attachment(*downloads.get(ticket))

    return router
