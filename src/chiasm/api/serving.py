"""What the server asks of a translator, beyond its public methods."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from chiasm.api.translator import Translator
from chiasm.execution.threads import thread_count as thread_count
from chiasm.explain.explanation import Node as Node
from chiasm.explain.explanation import roots_of as roots_of
from chiasm.formats.unit import Unit
from chiasm.jobs.drafting import TranslateAll, translate_fragments, translate_paragraphs
from chiasm.model.corrections import Correction
from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.text.language_codes import LanguageCode as LanguageCode
from chiasm.text.language_codes import parse_code as parse_code
from chiasm.text.markup.placeholders import compile_patterns
from chiasm.translation.corrections.pair_links import link_pair
from chiasm.translation.corrections.phrases import FEATURE as LEARNED
from chiasm.translation.paragraphs import ParagraphSplitter


def splitter_of(translator: Translator) -> ParagraphSplitter:
    """Return what splits its paragraphs. No sentence ends in protected text, or in a match."""
    patterns = compile_patterns(translator._options.protect)
    splitter = ParagraphSplitter.for_model(translator._drafter.model, patterns)
    return replace(splitter, is_known=translator.has_match)


def by_sentence(
    translator: Translator, texts: Sequence[str], translate: TranslateAll, html: bool = False
) -> list[str]:
    """Translate paragraphs or HTML, with `translate` for all their sentences at once."""
    split_and_join = translate_fragments if html else translate_paragraphs
    splitter = splitter_of(translator)
    if asks_server(translator):  # the engine reads whole paragraphs
        splitter = replace(splitter, is_known=lambda text: True)
    return split_and_join(texts, splitter, translate)


def version_of(translator: Translator) -> str:
    """Return what differs once a model has been trained or tuned again."""
    model = translator._drafter.model
    return hashlib.sha256(repr((model.weights, model.report)).encode()).hexdigest()[:12]


def completes(translator: Translator) -> bool:
    """Tell whether it can translate from a prefix."""
    return SYSTEMS[translator._drafter.model.system].can(Capability.BEAM_SEARCH)


def learns_phrases(translator: Translator) -> bool:
    """Tell whether a correction bears on other sentences than its own."""
    return SYSTEMS[translator._drafter.model.system].can(Capability.SENTENCE_RULES)


def is_learned(node: Node) -> bool:
    """Tell whether a step's rule is from a correction."""
    return LEARNED in node.rule.features


def correction_history(translator: Translator) -> list[tuple[Correction, bool]]:
    """List the corrections that were not undone, each with whether nothing has overruled it."""
    return translator._drafter.correction_history()


def warning_of_correction(translator: Translator, source: str, target: str) -> str | None:
    return translator._drafter.check(source, target)


def warm_up_aligner(translator: Translator) -> None:
    """Load or compile the kernels that link a correction's words. Nothing is learned."""
    link_pair(translator._drafter.model, ["qzx"], ["qzx"], lambda: np.zeros((1, 1)))


def asks_server(translator: Translator) -> bool:
    return translator._drafter.engine_lists is not None


def warm_up_grammar(translator: Translator) -> None:
    """Load or compile the kernels that draft. No engine is asked."""
    list(translator._drafter.own_drafts([Unit("One, two.")], 1))


def known_share(translator: Translator, text: str) -> float:
    """Return the share of a text's letters that are in source words of the model.

    Words are not counted, as models may cut the same text into different words.
    """
    side = translator._drafter.model.source
    tokens = side.language.prepare(text).tokens
    letters = [sum(map(str.isalpha, token)) for token in tokens]
    known = (n for n, token in zip(letters, tokens, strict=True) if token in side.vocabulary)
    return sum(known) / max(sum(letters), 1)
