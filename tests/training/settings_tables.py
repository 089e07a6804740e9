"""The tables of `docs/settings.md`. Run this file to write them there."""

from itertools import groupby
from pathlib import Path

from chiasm.model.setting_values import written
from chiasm.model.settings import SETTINGS
from chiasm.model.systems import SYSTEMS

PAGE = Path(__file__).parents[2] / "docs" / "settings.md"
_START = "<!-- tests/training/settings_tables.py writes what follows. -->\n"


def _values(name, preset):
    """Give the first system's value, and then those of the systems that differ."""
    systems = [SYSTEMS[own] for own in SETTINGS[name].systems or SYSTEMS]
    values = {
        system.name: written(getattr(system.presets[preset].settings, name))
        for system in systems
        if preset in system.presets
    }
    first = next(iter(values.values()))
    return "; ".join(
        [first, *(f"{own}: {value}" for own, value in values.items() if value != first)]
    )


def _row(name):
    setting = SETTINGS[name]
    systems = ", ".join(setting.systems) or "all"
    values = (_values(name, preset) for preset in ("best", "chiang2005"))
    return " | ".join(["", f"`{name}`", setting.meaning, str(setting.kind), systems, *values, ""])


def page():
    lines = []
    for topic, names in groupby(SETTINGS, lambda name: SETTINGS[name].topic):
        header = "| Setting | Meaning | Takes | Systems | `best` | `chiang2005` |"
        lines += [
            "",
            f"## {topic}",
            "",
            header,
            "|---" * 6 + "|",
            *map(str.strip, map(_row, names)),
        ]
    return PAGE.read_text("utf-8").partition(_START)[0] + _START + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
