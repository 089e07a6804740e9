"""Teaching from the page, which also says how far a correction takes effect."""

from chiasm.model.systems import SYSTEMS
from chiasm.model.systems.system import Capability
from chiasm.server.catalog import ServedModel
from chiasm.server.page_drafts import Json


def teach(model: ServedModel, source: str, target: str) -> Json:
    """Save a correction. `overridden_by` is the draft that the source gets instead, if any."""
    translator = model.translator
    id = translator.learn(source, target)
    draft = translator.translate(source)
    system = SYSTEMS[translator._drafter.model.system]
    return {
        "id": id,
        "warning": translator._drafter.check(source, target),
        "overridden_by": None if draft.origin == "learned" else draft.text,
        "learns_phrases": system.can(Capability.SENTENCE_RULES),
    }
