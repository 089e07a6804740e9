"""One translation's file during an update: what it lacks, what it teaches, and how it ends."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from rapidfuzz.distance import Indel
from rapidfuzz.process import extractOne

from chiasm.formats.draft import Draft
from chiasm.formats.table import format_of
from chiasm.formats.unit import State, Unit
from chiasm.jobs.drafting import awaiting_drafts
from chiasm.jobs.fill.places import check_output
from chiasm.jobs.fill.route import Route
from chiasm.jobs.fill.suitability import check_bilingual
from chiasm.jobs.fill.updating import TargetUpdate
from chiasm.text.reading import read_bytes

#: Of a new source, to one that is gone, for it to count as that one changed.
_LEAST_LIKENESS = 0.6


class TargetFile:
    """Reading it writes nothing, and needs no model."""

    def __init__(self, route: Route) -> None:
        self.route, format = route, format_of(route.file)
        check_output(route, format)
        source = format.read(read_bytes(route.file), route.name, route.read_options)
        if route.is_in_place:
            check_bilingual(route, source, route.file, is_filled=True)
        self._update = update = TargetUpdate(route, format, source, not route.is_in_place)
        self.file, self.units, self.record = update.file, update.units, update.record
        self.exists = route.is_in_place or update.target is not None

    @cached_property
    def wanted(self) -> list[Unit]:
        """The units to draft. Drafts that still suit their sources stay, to keep the diff small."""
        outdated = self.record.outdated(self.units)
        units = awaiting_drafts(self._update.open_units, self.route.redraft)
        return [
            unit
            for unit in units
            if (self.route.redraft or unit.state is State.EMPTY or unit.id in outdated)
            and unit.id not in self._gone
        ]

    @property
    def has_work(self) -> bool:
        wanted = (u for u in self.wanted if not (self.route.redraft and u.state is State.OUR_DRAFT))
        return any(wanted) or self._update.changes_without_drafts

    @cached_property
    def _gone(self) -> set[str]:
        """The ids of a bilingual file's units that its source has lost."""
        if self.file.has_source_apart or not self._update.target:
            return set()
        live = {unit.message_id for unit in self._update.source.units}
        return {unit.id for unit in self.units if unit.message_id not in live}

    def live(self, units: Iterable[Unit]) -> list[Unit]:
        return [u for u in units if u.id not in self._gone and not u.is_verbatim]

    def peoples_units(self) -> Iterator[Unit]:
        """Yield what there is to learn from."""
        done = [u for u in self.units if u.state is State.REVIEWED and not u.is_verbatim]
        if self.file.has_source_apart:
            yield from self.record.moved(self.file)
        yield from self.file.to_learn(
            unit for unit in done if unit.source.strip() and unit.target.strip()
        )

    def peoples_texts(self) -> Iterator[str]:
        """Yield every translation that a person wrote, whatever has become of its source."""
        if self.file.has_source_apart:
            drafts = self.record.drafts_in(self.file)
            return (text for id, text in self.file.translations.items() if id not in drafts)
        return (unit.target for unit in self.units if unit.state in (State.REVIEWED, State.STALE))

    def lost_sources(self) -> Iterator[tuple[Unit, str | None]]:
        """Yield each translated unit whose source is gone, with any new source that resembles it.

        In PO and Qt a source is its own key, so that is how a changed one shows. A file that gains
        nothing has no new release, and yields nothing.
        """
        new = [unit.source for unit in self.wanted if unit.state is State.EMPTY]
        done = (u for u in reversed(self.units) if u.id in self._gone and u.state is State.REVIEWED)
        for unit in reversed({u.message_id: u for u in done}.values()) if new else ():
            scorer = Indel.normalized_similarity
            found = extractOne(unit.source, new, scorer=scorer, score_cutoff=_LEAST_LIKENESS)
            yield unit, found[0] if found else None

    def save(self, drafts: Mapping[str, Draft]) -> set[str]:
        return self._update.save(drafts)
