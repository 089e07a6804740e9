"""From a client's texts, which may be paragraphs or HTML, to sentences and back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from chiasm.api import Translation
from chiasm.documents.html import rewrite_html
from chiasm.documents.segments import Translate, in_one_batch
from chiasm.documents.sentences import ParagraphTranslator
from chiasm.server.catalog import ServedModel
from chiasm.server.request_queue import RequestQueue


def paragraph_translator(model: ServedModel, translate: Translate) -> ParagraphTranslator:
    translator = model.translator
    paragraphs = ParagraphTranslator.for_model(translate, translator._drafter.model, model.patterns)
    return replace(paragraphs, is_known=translator.has_match)


async def translate_texts(
    queue: RequestQueue,
    model: ServedModel,
    texts: Sequence[str],
    *,
    html: bool = False,
    spell: Callable[[Translation], str] = str,
) -> list[str]:
    """Translate a request's texts, with all their sentences in one batch on the queue."""

    def sentences(lines: Sequence[str]) -> list[str]:
        found = model.translator.translate_batch(lines, queue.threads_per_request)
        return list(map(spell, found))

    paragraphs = paragraph_translator(model, sentences)

    def pages() -> list[str]:
        return in_one_batch(lambda one: [rewrite_html(text, one) for text in texts], paragraphs)

    return await queue.run(texts, pages if html else partial(paragraphs, texts))
