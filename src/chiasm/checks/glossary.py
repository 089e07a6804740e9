"""Each term of the glossary has its translation, in any inflected form."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.formats.unit import Unit
from chiasm.text.form.accelerators import MARKS
from chiasm.text.glossary import Term, TermFinder

_IGNORED = re.compile(f"[\u0300-\u036f\u00ad{MARKS}]")
#: A short word loses its last letter to an ending only if it is one of these.
_ENDINGS = tuple("aeoyаяоеиыь")
_LONG_WORD, _SHORTEST_STEM = 6, 3


def check_glossary(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    for term in knowledge.missing_terms(unit) if knowledge.missing_terms else ():
        found = re.search(re.escape(term.source), unit.source, re.IGNORECASE)
        message = (
            f"The glossary translates {quoted(term.source)} as {quoted(term.target)}. Use that."
        )
        yield Fault("warning", message, found.span() if found else None)


def missing_terms(
    finder: TermFinder, unit: Unit, other_forms: Callable[[Term], Sequence[str]] = lambda _: ()
) -> list[Term]:
    """Return the source's terms of which the target has neither a known form nor the stems."""
    terms = dict.fromkeys(found.term for found in finder.occurrences(unit.source))
    target = _folded(unit.target) if terms else ""

    def is_there(form: str) -> bool:
        return all(re.search(_inflections(word), target) for word in _folded(form).split())

    return [t for t in terms if not is_there(t.target) and not any(map(is_there, other_forms(t)))]


def _folded(text: str) -> str:
    """Drop case, accelerators and accents, which change in `Kanal` and `Kanäle`."""
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).replace("’", "'").replace("-", " ")


def _inflections(word: str) -> str:
    """Return a pattern for a word in a compound, or for its stem with another ending."""
    if len(word) <= _SHORTEST_STEM:
        return rf"(?<![a-z]){re.escape(word)}(?![a-z]{{4}})" if word.isascii() else re.escape(word)
    cut = 2 if len(word) > _LONG_WORD else int(len(word) == _LONG_WORD or word.endswith(_ENDINGS))
    return rf"{re.escape(word)}|{re.escape(word[: len(word) - cut])}\w{{0,4}}\b"
