"""`chiasm.count`."""

import re
from collections.abc import Sequence

from chiasm.api.checking import checked
from chiasm.api.translator import Translator
from chiasm.jobs.count.report import Count
from chiasm.training.parallel_text import FilePath


@checked
def count(
    model: FilePath,
    path: FilePath,
    *,
    glossary: FilePath | None = None,
    protect: str | Sequence[str | re.Pattern[str]] = (),
    format: str | None = None,
    redraft: bool = False,
    encoding: str = "utf-8",
    threads: int | None = None,
) -> Count:
    """Open a model, and count a file or folder as `Translator.count` does."""
    translator = Translator(model, glossary=glossary, protect=protect, encoding=encoding)
    return translator.count(
        path, format=format, redraft=redraft, encoding=encoding, threads=threads
    )
