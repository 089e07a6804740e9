from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from chiasm.api.basics import ChiasmError, TranslateOptions, install_advice
from chiasm.cli.parameters import BaseUrl, Glossary, Protect, Threads

_EXTRA = ("fastapi", "python_multipart", "uvicorn")


def serve(
    folders: Annotated[
        list[Path], Argument(metavar="MODEL...", help="Model folders, one for each language pair.")
    ],
    host: Annotated[
        str, Option(metavar="ADDRESS", help="0.0.0.0 lets other machines connect.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 picks a free one.")] = 2737,
    api_key: Annotated[
        str | None,
        Option(metavar="KEY", envvar="CHIASM_API_KEY", help="A key that clients must send."),
    ] = None,
    glossary: Glossary = None,
    protect: Protect = None,
    base: BaseUrl = None,
    threads: Threads = None,
) -> None:
    """Serve models to OmegaT, Weblate and a web page."""
    if not all(map(find_spec, _EXTRA)):
        raise ChiasmError(f"The server is not installed. {install_advice('serve')}")
    if api_key is not None and not (api_key and all("!" <= c <= "~" for c in api_key)):
        raise ChiasmError(
            "The API key is empty, or holds what cannot go in an HTTP header. "
            "Use ASCII letters, digits and punctuation."
        )
    from chiasm.api.held_translator import HeldTranslator
    from chiasm.api.serving import thread_count
    from chiasm.server import listening
    from chiasm.server.catalog import Catalog

    options = TranslateOptions(glossary=glossary, protect=protect or [], base=base)
    # The catalog alone refers to a translator, so that its memory is freed when it is replaced.
    catalog = Catalog([(str(f), HeldTranslator(f, options)) for f in folders])
    with suppress(KeyboardInterrupt):
        listening.serve(catalog, host, port, api_key, thread_count(threads))
