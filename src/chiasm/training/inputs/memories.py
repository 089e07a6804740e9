"""The pairs of one or several memories, each once for its context and plural form."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from chiasm.errors import ChiasmError
from chiasm.formats.language_pair import LanguagePair, choose_pair
from chiasm.formats.unit import State, Unit
from chiasm.formats.variants import MemoryFile, VariantSet
from chiasm.model.parts.memory import Identity, identity, match_key
from chiasm.text.display import first_few
from chiasm.training.inputs.verses import RANGE_CAUSE, has_range_mark

DUPLICATE = "a duplicate"
_SURROGATE = re.compile("[\ud800-\udfff]")
_CAUSES = {
    State.LOCKED: "a lock",
    State.UNREVIEWED: "a fuzzy or unreviewed translation",
    State.OUR_DRAFT: "a draft by chiasm that nobody has changed or approved",
    State.STALE: "a stale translation",
}


@dataclass(frozen=True)
class Memories:
    languages: LanguagePair
    pairs: list[Unit]  # the oldest first
    skipped: dict[str, int]  # by cause
    #: How often a unit came again, if it did, and if no unit of its source has a date.
    repeats: Mapping[Identity, int]
    unnamed_files: tuple[str, ...]  # those that name no language
    text_files: tuple[str, ...] = ()  # those of the pairs' files that are plain text


def merged(files: Sequence[MemoryFile], name: str, asked: LanguagePair) -> Memories:
    """Merge the files' usable units, and warn of the others. `name` stands for all the files."""
    languages = choose_pair([file for file in files if file.units], asked)
    pairs: dict[Identity, Unit] = {}
    dates: dict[Identity, str] = {}
    repeats = Counter[Identity]()
    skipped: dict[str, list[str]] = {}
    for file in files:
        for found, unit in zip(file.units, languages.units_of(file), strict=True):
            texts = unit.source.strip(), unit.target.strip(), unit.context, unit.plural_form
            if cause := _fault(unit.state, *texts[:2]):
                skipped.setdefault(cause, []).append(f"line {unit.line} of {unit.file}")
                continue
            if pairs.pop(key := identity(unit), None):
                repeats[key] += 1
            pairs[key] = Unit(*texts, file=unit.file, line=unit.line)
            if isinstance(found, VariantSet) and found.date:
                dates[key] = max(found.date, dates.get(key, ""))
    counts = {cause: len(places) for cause, places in skipped.items()}
    counts |= {DUPLICATE: repeats.total()} if repeats else {}
    if not pairs:
        causes = "; ".join(f"{count:,} with {cause}" for cause, count in counts.items())
        raise ChiasmError(
            f"There are no translated units in {name} ({causes or 'no unit at all'}). "
            "Give a memory that holds finished translations."
        )
    for cause, places in skipped.items():
        units = f"{len(places):,} unit{'s' * (len(places) > 1)}"
        logging.getLogger("chiasm").warning(f"Skipped {units} with {cause}: {first_few(places)}")
    dated = {source for source, *_ in dates}
    return Memories(
        languages,
        ranked(list(pairs.values()), [dates.get(key) for key in pairs]),
        counts,
        {key: count for key, count in repeats.items() if key[0] not in dated},
        tuple(file.name for file in files if not any(file.languages)),
    )


def every_unit(files: Sequence[MemoryFile], languages: LanguagePair) -> list[Unit]:
    """Return all units in the files' order, with no text in those that `merged` skips."""
    return [
        Unit("", "") if _fault(unit.state, unit.source.strip(), unit.target.strip()) else unit
        for file in files
        for unit in languages.units_of(file)
    ]


def ranked(units: Sequence[Unit], ranks: Sequence[Any]) -> list[Unit]:
    """Let the units of each source change places, so that the highest rank is last, and answers.

    A unit whose rank is None stays where it is.
    """
    places, ordered = defaultdict(list), list(units)
    for place, unit in enumerate(units):
        if ranks[place] is not None:
            places[match_key(unit.source)].append(place)
    for own in places.values():
        for place, earlier in zip(own, sorted(own, key=ranks.__getitem__), strict=True):
            ordered[place] = units[earlier]
    return ordered


def _fault(state: State, source: str, target: str) -> str | None:
    """Return why a unit is not learned from, if it is not."""
    if not source or not target:
        return "no translation" if source else "no source"
    if has_range_mark((source, target)):
        return RANGE_CAUSE
    return _CAUSES.get(state, "a broken character" if _SURROGATE.search(source + target) else None)
