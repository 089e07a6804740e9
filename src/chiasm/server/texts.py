"""From a client's texts, which may be paragraphs or HTML, to sentences and back."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from chiasm.api.basics import ChiasmError, ServerError
from chiasm.api.serving import by_sentence
from chiasm.api.translator import Translation
from chiasm.server.catalog import ServedModel
from chiasm.server.request_queue import RequestQueue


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

    return await queue.run(texts, partial(by_sentence, model.translator, texts, sentences, html))


def alternatives_of(
    model: ServedModel, texts: Sequence[str], drafts: Sequence[str], count: int
) -> list[list[str]]:
    """Return up to `count` translations of each text that differ from its draft.

    The nth has each sentence's nth alternative, or its best translation if it has fewer.
    """

    @cache
    def ranked(sentence: str) -> list[str]:
        try:
            return list(map(str, model.translator.nbest(sentence, count + 1)))
        except ServerError:
            raise
        except ChiasmError:  # the greedy decoders keep no alternatives
            return [model.translator.translate(sentence).text]

    def at_rank(rank: int, lines: Sequence[str]) -> list[str]:
        return [found[rank if rank < len(found) else 0] for found in map(ranked, lines)]

    ranks = [by_sentence(model.translator, texts, partial(at_rank, n)) for n in range(count + 1)]
    return [
        [text for text in dict.fromkeys(found) if text != draft][:count]
        for draft, *found in zip(drafts, *ranks, strict=True)
    ]
