"""From a client's texts, which may be paragraphs or HTML, to sentences and back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from chiasm.api import Translation
from chiasm.errors import ChiasmError
from chiasm.jobs.drafting import translate_fragments, translate_paragraphs
from chiasm.server.catalog import ServedModel
from chiasm.server.request_queue import RequestQueue
from chiasm.translation.paragraphs import ParagraphSplitter


def splitter_of(model: ServedModel) -> ParagraphSplitter:
    translator = model.translator
    splitter = ParagraphSplitter.for_model(translator._drafter.model, model.patterns)
    return replace(splitter, is_known=translator.has_match)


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

    translate = translate_fragments if html else translate_paragraphs
    return await queue.run(texts, partial(translate, texts, splitter_of(model), sentences))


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
        except ChiasmError:  # the greedy decoders keep no alternatives
            return [model.translator.translate(sentence).text]

    def at_rank(rank: int, lines: Sequence[str]) -> list[str]:
        return [found[rank if rank < len(found) else 0] for found in map(ranked, lines)]

    ranks = [
        translate_paragraphs(texts, splitter_of(model), partial(at_rank, n))
        for n in range(count + 1)
    ]
    return [
        [text for text in dict.fromkeys(found) if text != draft][:count]
        for draft, *found in zip(drafts, *ranks, strict=True)
    ]
