"""A target that translates some other source, as a model's word links show."""

from collections.abc import Iterator

from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.formats.unit import Unit

_NAMED_WORDS = 3


def unrelated(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    if knowledge.comparer is None or not (pair := knowledge.comparer.compare(unit)).is_unrelated:
        return
    lacking = sorted((w for w in pair.source if not w.has_counterpart), key=lambda w: w.evidence)
    spans = sorted(word.span for word in lacking[:_NAMED_WORDS])
    words = ", ".join(dict.fromkeys(quoted(unit.source[slice(*span)]) for span in spans))
    message = (
        f"The target seems to translate another text: it has nothing for {words or 'the source'}. "
        "Translate this source, or put the right target back."
    )
    yield Fault("warning", message, (0, len(unit.source)), (0, len(unit.target)))
