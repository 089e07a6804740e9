"""Warning of a glossary that will never change a translation."""

import logging
from collections.abc import Sequence
from pathlib import Path

from chiasm.model.model import Model, Side
from chiasm.text.glossary import Term, TermFinder

#: Fewer terms than this may all be new to a model by chance.
_MANY = 20


def warn_if_useless(path: Path, terms: Sequence[Term], finder: TermFinder, model: Model) -> None:
    if cause := _why_useless(terms, finder, model):
        logging.getLogger("chiasm").warning(
            f"{path}: no term is likely to apply, since {cause}. The first is "
            f"{terms[0].source!r:.60} → {terms[0].target!r:.60}. Head the right two columns "
            "`source` and `target`."
        )


def _why_useless(terms: Sequence[Term], finder: TermFinder, model: Model) -> str | None:
    """A term that the model has never seen is no fault: that is what a glossary is for."""
    worded = (term.source for term in terms if any(map(str.isalpha, term.source)))
    if not any(map(finder.occurrences, worded)):
        return "each is a number, a sign or a placeholder"
    if any(any(_known(model.source, term.source)) for term in terms):
        return None
    translated = (term for term in terms if term.source.casefold() != term.target.casefold())
    if any(_knows(model.target, t.source) and _knows(model.source, t.target) for t in translated):
        return "it seems to run from the target language to the source language"
    return "the model has seen no word of any of them" if len(terms) >= _MANY else None


def _known(side: Side, text: str) -> list[bool]:
    """Tell for each word whether training saw it."""
    tokens = side.language.prepare(text).tokens
    return [token in side.vocabulary for token in tokens if any(map(str.isalpha, token))]


def _knows(side: Side, text: str) -> bool:
    return all(_known(side, text) or [False])
