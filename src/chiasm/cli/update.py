from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from chiasm.cli.parameters import (
    Base,
    BaseModel,
    Encoding,
    Glossary,
    MinConfidence,
    Threads,
    corpus_paths,
)


def update(
    folder: Annotated[Path, Argument(help="A project, or the folder of its translations.")],
    source_lang: Annotated[str, Option(metavar="L", help="The language of its sources.")] = "en",
    target_lang: Annotated[
        list[str] | None,
        Option(metavar="L", help="Update or start only this language. May be repeated."),
    ] = None,
    check: Annotated[
        bool, Option("--check", help="Write and train nothing. Exit 1 if there is work to do.")
    ] = False,
    redraft: Annotated[
        bool, Option("--redraft", help="Also replace stale and fuzzy translations, and old drafts.")
    ] = False,
    corpora: Annotated[
        list[str] | None,
        Option("--corpus", metavar="PATH", help="Learn from these too, as from /usr/share/locale."),
    ] = None,
    base: Base = None,
    base_model: BaseModel = None,
    glossary: Glossary = None,
    min_confidence: MinConfidence = 0.0,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Bring all of a project's translations up to date, and draft what they lack."""
    options: dict[str, Any] = dict(
        locals(), target_lang=target_lang or ()
    )  # named as in `chiasm.update`
    options["corpora"] = list(map(corpus_paths, corpora or []))
    from chiasm.api.updating import raise_failures, update_each

    report = update_each(**options)
    print(report)
    raise_failures(report)
    raise Exit(check and report.has_work)
