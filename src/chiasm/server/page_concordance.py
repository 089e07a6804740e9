"""The concordance as the page shows it."""

from chiasm.server.catalog import ServedModel
from chiasm.server.page_drafts import Json

_MOST_UNITS = 20
_MOST_TRANSLATIONS = 10


def _cut(text: str, span: tuple[int, int] | None) -> list[str]:
    """Return the text before, in and after the span. JavaScript counts characters differently."""
    start, end = span or (0, 0)
    return [text[:start], text[start:end], text[end:]]


def search(model: ServedModel, phrase: str) -> Json:
    found = model.translator.search(phrase, _MOST_UNITS)
    return {
        "count": found.count,
        "translations": found.translations[:_MOST_TRANSLATIONS],
        "hits": [
            {
                "source": _cut(hit.source, hit.source_span),
                "target": _cut(hit.target, hit.target_span),
                "line": hit.line,
            }
            for hit in found.hits
        ],
    }
