"""What an engine is told of a unit."""

from collections.abc import Sequence

from chiasm.engines.engine import Question
from chiasm.formats.messages.plurals import plural_rule
from chiasm.formats.unit import Unit
from chiasm.translation.decoding.line_decoder import LineDecoder

_MATCHES, _EXAMPLE_NUMBERS = 3, 3


def question_of(unit: Unit, sentences: Sequence[str], line_decoder: LineDecoder) -> Question:
    """The memory is indexed by sentence, so each sentence's closest match comes before a second."""
    segments = line_decoder.read(sentences, contexts=[unit.context] * len(sentences))
    ranked = [(rank, m.unit) for own in segments for rank, m in enumerate(own.matches())]
    ranked.sort(key=lambda row: (row[0], -row[1].similarity))
    matches = dict.fromkeys((match.source, match.target) for _, match in ranked)
    finder = line_decoder.setup.constraints.terms
    terms = dict.fromkeys(found.term for found in finder.occurrences(unit.source)) if finder else ()
    notes = unit.context, _plural_note(unit.plural_form, line_decoder.model.target.language.code)
    return Question(
        unit.source,
        tuple(matches)[:_MATCHES],
        tuple((term.source, term.target) for term in terms),
        "; ".join(filter(None, notes)),
    )


def _plural_note(form: int | None, language: str | None) -> str:
    if form is None:
        return ""
    rule = plural_rule(language)
    served = [numbers for numbers in rule.numbers.values() if numbers] if rule else []
    if form >= len(served):
        return f"plural form {form + 1}"
    return f"the form for a count of {', '.join(map(str, sorted(served[form])[:_EXAMPLE_NUMBERS]))}"
