"""The table of systems."""

from collections.abc import Callable
from dataclasses import replace

from chiasm.errors import ChiasmError
from chiasm.model.settings import Settings
from chiasm.model.systems.hiero import HIERO
from chiasm.model.systems.ibm4 import IBM4
from chiasm.model.systems.joint import JOINT
from chiasm.model.systems.phrase import PHRASE
from chiasm.model.systems.system import Capability, Preset, System

SYSTEMS: dict[str, System] = {system.name: system for system in (HIERO, PHRASE, IBM4, JOINT)}
#: With characters as tokens: a long sentence, which still aligns in reasonable time.
_LONGEST_PAIR_OF_CHARACTERS = 300


def _require(name: str, is_suited: Callable[[System], bool], option: str) -> None:
    if not is_suited(SYSTEMS[name]):
        suited = " or ".join(system.name for system in SYSTEMS.values() if is_suited(system))
        raise ChiasmError(
            f"`{option}` does not apply to the system {name}. "
            f"It needs a model trained with --system {suited}."
        )


def require(name: str, capability: Capability, option: str) -> None:
    """Refuse the user's `option`, unless the named system has the capability that it needs."""
    _require(name, lambda system: system.can(capability), option)


def preset_of(name: str, preset: str) -> Preset:
    """Return a system's preset, or refuse one that it lacks."""
    _require(name, lambda system: preset in system.presets, f"--preset {preset}")
    return SYSTEMS[name].presets[preset]


def settings_for(name: str, preset: str, tokenize: str) -> Settings:
    """Return a preset's settings, as they are for tokens, raw text or characters."""
    chosen = preset_of(name, preset)
    settings = chosen.settings
    if tokenize == "none":
        return settings
    if tokenize == "auto":
        pop_limit = chosen.raw_text_pop_limit or settings.pop_limit
        return replace(settings, drop_foreign=False, pop_limit=pop_limit)
    return replace(
        settings,
        max_sentence_length=_LONGEST_PAIR_OF_CHARACTERS,
        skip_copies=False,
        reread_unknown=False,
        drop_foreign=False,
    )
