"""Teaching from the page, which also says how far a correction takes effect."""

from chiasm.api.serving import learns_phrases, warning_of_correction
from chiasm.server.catalog import ServedModel
from chiasm.server.page_drafts import Json


def teach(model: ServedModel, source: str, target: str) -> Json:
    """Save a correction. `overridden_by` is the draft that the source gets instead, if any."""
    translator = model.translator
    id = translator.learn(source, target)
    draft = translator.translate(source)
    return {
        "id": id,
        "warning": warning_of_correction(translator, source, target),
        "overridden_by": None if draft.origin == "learned" else draft.text,
        "learns_phrases": learns_phrases(translator),
    }
