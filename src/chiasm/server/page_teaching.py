"""Teaching from the page, which also says how far a correction takes effect."""

from chiasm.api.serving import learns_phrases, warning_of_correction
from chiasm.server.catalog import ServedModel
from chiasm.server.page_drafts import Json


def teach(model: ServedModel, source: str, target: str) -> Json:
    """Save a correction. `overridden_by` is the draft that the source gets instead, if any.

    A pair that is in force already is not saved again, and has no `id`: there is nothing to undo.
    """
    translator = model.translator
    latest = [own.target for own in translator.learned() if own.source == source][-1:]
    is_known = latest == [target] and translator.translate(source).text == target
    id = None if is_known else translator.learn(source, target)
    draft = translator.translate(source)
    return {
        "id": id,
        "warning": warning_of_correction(translator, source, target),
        "overridden_by": None if draft.origin == "learned" else draft.text,
        "learns_phrases": learns_phrases(translator),
    }
