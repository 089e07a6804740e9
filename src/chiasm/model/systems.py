"""Which options apply to which systems. Importing this does not import Numba."""

from chiasm.errors import ChiasmError

_BEAM_SEARCHED = ("hiero", "phrase")

#: An option or a command, as it is typed, and its systems. Whatever is not listed applies to all.
APPLIES_TO: dict[str, tuple[str, ...]] = {
    "--preset chiang2005": _BEAM_SEARCHED,
    "--pop-limit": _BEAM_SEARCHED,
    "--chart": _BEAM_SEARCHED,
    "learned phrases": _BEAM_SEARCHED,
    "export": _BEAM_SEARCHED,
    "--nbest": (*_BEAM_SEARCHED, "ibm4", "joint"),
    "tune": (*_BEAM_SEARCHED, "ibm4", "joint"),
    "--trees": ("hiero",),
    "--alignment": (*_BEAM_SEARCHED, "joint"),
    "--joint-training": ("joint",),
    "--joint-stop": ("joint",),
    "--joint-distortion": ("joint",),
}


def applies(system: str, option: str) -> bool:
    return system in APPLIES_TO.get(option, (system,))


def check_applies(system: str, option: str) -> None:
    if not applies(system, option):
        raise ChiasmError(
            f"`{option}` does not apply to the system {system}. "
            f"It needs a model trained with --system {' or '.join(APPLIES_TO[option])}."
        )
