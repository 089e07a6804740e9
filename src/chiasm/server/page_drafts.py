"""Drafts as the page shows them: cut into words to point at."""

from dataclasses import asdict
from typing import Any

from chiasm.api.basics import ChiasmError, ServerError
from chiasm.api.serving import Node, is_learned, roots_of
from chiasm.api.translator import Translation
from chiasm.api.words import pieces, unknown_places, unknown_words
from chiasm.server.catalog import ServedModel

Json = dict[str, Any]

_ALTERNATIVES = 5
_CAUSES = {
    "unknown": "No rule has this word, so it is copied.",
    "placeholder": "A placeholder, which is copied.",
    "glossary": "A term of the glossary.",
    "ending": "The final mark, which follows the source's.",
}


def _cause(node: Node, with_example: bool) -> str | None:
    """Say where a rule is from, unless a training sentence, a correction or the engine does."""
    rule = node.rule
    if rule.is_copy:
        return _CAUSES[rule.origin]
    if (with_example and rule.example) or rule.is_from_engine or is_learned(node):
        return None
    return "One of the model's rules, with no training sentence to show."


def _rule(node: Node, with_example: bool) -> Json:
    rule = node.rule
    return {
        "source": rule.source,
        "target": rule.target,
        "places": node.source.words,
        "cause": _cause(node, with_example),
        "is_learned": is_learned(node),
        "is_from_engine": rule.is_from_engine,
        "example": asdict(rule.example) if with_example and rule.example else None,
    }


def _draft(source: str, translation: Translation, with_memory: bool) -> Json:
    """Describe a sentence's translation. Training text is quoted only `with_memory`."""
    nodes = [node for root in roots_of(translation) for node in root.subtree()]
    writers = {place: index for index, node in enumerate(nodes) for place in node.target.words}
    unknown, text = unknown_places(translation), translation.text.strip() or source
    is_decoded = translation.origin in ("decoder", "engine")
    match = translation.match if with_memory and is_decoded else None

    def word(place: int) -> Json:
        links = [i for i, j in translation.alignment if j == place]
        return {"rule": writers.get(place), "links": links, "unknown": place in unknown}

    return {
        "source": source,
        "text": text,
        "origin": translation.origin,
        "confidence": translation.confidence,
        "match": asdict(match) if match else None,
        "source_pieces": [
            {"text": piece, "place": place}
            for piece, place in pieces(source, translation.source_words)
        ],
        "pieces": [
            {"text": piece, "word": None if place is None else word(place)}
            for piece, place in pieces(text, translation.target_words if is_decoded else [text])
        ],
        "rules": [_rule(node, with_memory) for node in nodes],
        "unknown_words": unknown_words(translation),
    }


def alternative_drafts(model: ServedModel, sentence: str, with_memory: bool) -> list[Json]:
    try:
        found = model.translator.nbest(sentence, _ALTERNATIVES)
    except ServerError:
        raise
    except ChiasmError:  # the greedy decoders keep no alternatives
        found = [model.translator.translate(sentence)]
    return [_draft(sentence, translation, with_memory) for translation in found]


def completion(model: ServedModel, sentence: str, prefix: str) -> Json:
    return {"text": model.translator.translate(sentence, prefix=prefix).text}
