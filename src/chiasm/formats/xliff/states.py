"""How far a translation has come, as XLIFF 1.2, XLIFF 2 and Trados each record it."""

from enum import Enum, auto

from chiasm.formats.xml.parsing import Element

TRADOS = "http://sdl.com/FileTypes/SdlXliff/1.0"


class Stage(Enum):
    #: Awaits translation. Its target may be a copy of the source.
    NEW = auto()
    #: Awaits review, or has failed it.
    DRAFT = auto()
    TRANSLATED = auto()
    APPROVED = auto()
    LOCKED = auto()


_APPROVED = ("final", "signed-off", "reviewed")
_NEW = ("new", "needs-translation", "initial")
UNREVIEWED_QUALIFIERS = ("mt-suggestion", "tm-suggestion", "rejected-")
#: Trados leaves `conf` out for a segment that is not translated.
_CONFIRMATION_LEVELS = {
    "Draft": Stage.DRAFT,
    "RejectedTranslation": Stage.DRAFT,
    "RejectedSignOff": Stage.DRAFT,
    "Translated": Stage.TRANSLATED,
    "ApprovedTranslation": Stage.APPROVED,
    "ApprovedSignOff": Stage.APPROVED,
}


def stage_of(unit: Element) -> Stage:
    """Return the stage of a `trans-unit` or a `segment`. One without a state is translated."""
    target = next(unit.iterchildren("{*}target"), unit)
    state = target.get("state") or unit.get("state", "")
    if unit.get("approved") == "yes" or state in _APPROVED:
        return Stage.APPROVED
    if state in _NEW:
        return Stage.DRAFT if unit.get("subState", "").startswith("chiasm:") else Stage.NEW
    is_unreviewed = target.get("state-qualifier", "").startswith(UNREVIEWED_QUALIFIERS)
    return Stage.DRAFT if is_unreviewed or state.startswith("needs-") else Stage.TRANSLATED


def trados_stage(definition: Element | None) -> Stage:
    """Return the stage that an `sdl:seg` element records."""
    if definition is None:
        return Stage.NEW
    if definition.get("locked", "").lower() in ("true", "1"):
        return Stage.LOCKED
    stage = _CONFIRMATION_LEVELS.get(definition.get("conf", ""), Stage.NEW)
    is_untouched = stage is Stage.DRAFT and definition.get("origin") == "not-translated"
    return Stage.NEW if is_untouched else stage


def is_from_trados(root: Element) -> bool:
    """Tell whether a file is SDLXLIFF, whatever its suffix."""
    definitions = root.iter(f"{{{TRADOS}}}seg-defs")
    return f"{{{TRADOS}}}version" in root.attrib or next(definitions, None) is not None


def trados_id(marker: Element) -> str:
    """Return the id of a marker's `sdl:seg`. The halves of a split segment have a space in it."""
    return marker.get("mid", "").replace("_x0020_", " ")


def awaits_work(state: str) -> bool:
    """Tell whether the value of a `state` asks for translation or for review."""
    return state in _NEW or state.startswith("needs-")
