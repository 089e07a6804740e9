"""From a client's texts, which may be paragraphs or HTML, to sentences and back."""

from collections.abc import Callable, Sequence
from functools import partial

from chiasm.api import Translation, Translator
from chiasm.documents.html import rewrite_html
from chiasm.documents.segments import Translate, in_one_batch
from chiasm.documents.sentences import BySentence
from chiasm.server.workers import Workers


def by_sentence(translator: Translator, translate: Translate) -> BySentence:
    return BySentence(translate, *translator.languages, is_known=translator.has_match)


async def translate_texts(
    workers: Workers,
    translator: Translator,
    texts: Sequence[str],
    *,
    html: bool = False,
    spell: Callable[[Translation], str] = str,
) -> list[str]:
    """All the sentences of a request are one batch, and one job for a worker."""

    def sentences(lines: Sequence[str]) -> list[str]:
        return list(map(spell, translator.translate_batch(lines, workers.threads_per_request)))

    paragraphs = by_sentence(translator, sentences)

    def pages() -> list[str]:
        return in_one_batch(lambda one: [rewrite_html(text, one) for text in texts], paragraphs)

    return await workers.run(texts, pages if html else partial(paragraphs, texts))
