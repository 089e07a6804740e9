"""From a client's texts, which may be paragraphs or HTML, to sentences and back."""

from collections.abc import Callable, Sequence
from functools import partial

from chiasm.api import Translation
from chiasm.documents.html import rewrite_html
from chiasm.documents.segments import Translate, in_one_batch
from chiasm.documents.sentences import BySentence
from chiasm.server.catalog import Served
from chiasm.server.request_queue import RequestQueue


def by_sentence(model: Served, translate: Translate) -> BySentence:
    translator = model.translator
    return BySentence(translate, *translator.languages, model.patterns, translator.has_match)


async def translate_texts(
    workers: RequestQueue,
    model: Served,
    texts: Sequence[str],
    *,
    html: bool = False,
    spell: Callable[[Translation], str] = str,
) -> list[str]:
    """All the sentences of a request are one batch, and one job for a worker."""

    def sentences(lines: Sequence[str]) -> list[str]:
        found = model.translator.translate_batch(lines, workers.threads_per_request)
        return list(map(spell, found))

    paragraphs = by_sentence(model, sentences)

    def pages() -> list[str]:
        return in_one_batch(lambda one: [rewrite_html(text, one) for text in texts], paragraphs)

    return await workers.run(texts, pages if html else partial(paragraphs, texts))
