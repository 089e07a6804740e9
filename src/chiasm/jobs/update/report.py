"""What an update did, and what it leaves for people."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from chiasm.checks.knowledge import Knowledge
from chiasm.checks.table import faults_of
from chiasm.formats.unit import State, Unit
from chiasm.text.display import visible

_LONGEST_QUOTE = 200
_COLUMNS = {
    "Translated": "translated",
    "Drafted": "drafted",
    "Missing": "missing",
    "To review": "unreviewed",
    "Stale": "stale",
    "Errors": "errors",
}


@dataclass
class LanguageReport:
    """Counts of messages, with a plural's forms as one."""

    language: str
    #: By people.
    translated: int = 0
    #: In this run.
    drafted: int = 0
    missing: int = 0
    #: Our drafts, old and new, and what else is marked for review.
    unreviewed: int = 0
    stale: int = 0
    errors: int = 0
    #: Those of `unreviewed` that are not ours, and so are kept.
    fuzzy: int = 0
    #: Whether the update changes a file, or with `check` would.
    has_work: bool = False
    #: Why the language could not be updated.
    failure: str | None = None
    #: A line for each changed source and each error, with its place.
    notes: list[str] = field(default_factory=list)

    def add(self, units: Sequence[Unit], knowledge: Knowledge) -> None:
        """Count the units of one file."""

        def of(*states: State) -> list[Unit]:
            return [unit for unit in units if unit.state in states]

        open_messages = _messages(of(State.EMPTY, State.OUR_DRAFT, State.UNREVIEWED, State.STALE))
        self.translated += len(_messages(of(State.REVIEWED)).keys() - open_messages.keys())
        self.missing += len(_messages(of(State.EMPTY)))
        self.unreviewed += len(_messages(of(State.OUR_DRAFT, State.UNREVIEWED)))
        self.fuzzy += len(_messages(of(State.UNREVIEWED)))
        stale = _messages(of(State.STALE))
        self.stale += len(stale)
        for name, unit in stale.items():
            self.note(unit, f"stale: the source of {name} is now {_quoted(unit.source)}")
        faulty = {}
        for unit in of(State.REVIEWED, State.STALE, State.OUR_DRAFT):
            if error := next((f for f in faults_of(unit, knowledge) if f.is_error), None):
                faulty[unit.message_id] = unit, error.message
        self.errors += len(faulty)
        for unit, message in faulty.values():
            self.note(unit, f"error: {message}")

    def note_lost(self, unit: Unit, successor: str | None) -> None:
        if successor:
            self.note(unit, f"changed: {_quoted(unit.source)} is now {_quoted(successor)}")
        else:
            self.note(unit, f"gone: {_quoted(unit.source)} is no longer a source")

    def note(self, unit: Unit, text: str) -> None:
        self.notes.append(visible(f"{unit.file}:{unit.line}: {text}"))


@dataclass(frozen=True)
class UpdateReport:
    """What `chiasm update` prints, with a row of counts for each language."""

    languages: list[LanguageReport]

    @property
    def has_work(self) -> bool:
        return any(own.has_work for own in self.languages)

    def __str__(self) -> str:
        notes = [note for own in self.languages for note in own.notes]
        return "\n".join([*notes, *[""] * bool(notes), *self._table(), *self._advice()])

    def _table(self) -> Iterable[str]:
        width = max(len("Language"), *(len(own.language) for own in self.languages))
        yield "  ".join([f"{'Language':{width}}", *_COLUMNS])
        for own in self.languages:
            cells = [f"{getattr(own, name):{len(title)},}" for title, name in _COLUMNS.items()]
            yield "  ".join([f"{own.language:{width}}", *(["failed"] if own.failure else cells)])

    def _advice(self) -> Iterable[str]:
        if any(own.stale or own.fuzzy for own in self.languages):
            yield "Stale and fuzzy translations are kept. --redraft replaces them."


def _quoted(text: str) -> str:
    return f"“{text[:_LONGEST_QUOTE]}{'…' * (len(text) > _LONGEST_QUOTE)}”"


def _messages(units: Iterable[Unit]) -> dict[str, Unit]:
    return {unit.message_id: unit for unit in units}
