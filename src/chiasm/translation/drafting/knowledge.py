"""What the checks may know of a model, and of the user's options."""

from chiasm.checks.knowledge import Knowledge
from chiasm.translation.decoding.setup import Setup


def knowledge_of(setup: Setup) -> Knowledge:
    """Return what is quick enough to apply to every draft."""
    source, target = setup.model.source.language, setup.model.target.language
    marks = source.conventions.accelerator_marks if source.conventions else ""
    patterns = setup.constraints.patterns + source.copied.patterns + source.copied.value_patterns
    return Knowledge(source.code, target.code, patterns, marks)
