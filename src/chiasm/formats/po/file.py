"""A gettext PO file as units: one for each entry, or for each of its plural forms."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from typing_extensions import Self

from chiasm.formats.draft import Draft, combined
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.file import File, ReadOptions, Targets, UniqueIds
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.messages.fitting import patterns_of
from chiasm.formats.po.edits import (
    CONTENT_TYPE,
    NOTE,
    approval_edits,
    encoded_with,
    fuzzy_edits,
    note_edit,
    target_edits,
)
from chiasm.formats.po.parsing import MANY, ONE, PoEntry, parse_po
from chiasm.formats.po.template import template_edits
from chiasm.formats.po.updating import updating_edits
from chiasm.formats.segments import split_outer_space
from chiasm.formats.unit import WHOLE, State, Unit


class _Slot(NamedTuple):
    """The place of one translation."""

    entry: PoEntry
    form: int
    source: str
    group: str = ""


class PoFile(File):
    """The fuzzy flag is the whole entry's, so a draft in one form marks a person's other forms."""

    marks_drafts = True

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        self._catalogue = parse_po(content, name, options.encoding)

    @property
    def languages(self) -> Sequence[LanguagePair]:
        return [LanguagePair(*self._catalogue.languages)]

    def doubts(self) -> Sequence[str]:
        if self._has_plurals and self._catalogue.plural_forms() is None:
            return [
                f"{self.name}: the header states no Plural-Forms, so plurals keep the forms that "
                "they have. msginit writes the line for a language."
            ]
        return []

    def accepts(self, id: str, target: str) -> bool:
        return self._message(id, target) is not None

    def updated_from(self, source: Self, drafts: Collection[str] = ()) -> File:
        ours, theirs = set[int](), set[int]()
        for id, (entry, form, *_) in self._slots.items():
            if entry.target_of(form):
                (ours if id in drafts else theirs).add(entry.end)
        edits = list(updating_edits(self._catalogue, source._catalogue, ours - theirs))
        return self._reread(encoded_with(self._catalogue, edits)) if edits else self

    def as_template(self) -> Self:
        edits = list(template_edits(self._catalogue, self.options.target_language))
        return self._reread(apply_edits(self._catalogue.text, edits).encode())

    def to_learn(self, units: Iterable[Unit]) -> Iterator[Unit]:
        """Arrange this file's units as a memory needs them, in which the last of a source wins.

        The form for 1 is also given as the translation of `msgid`. The form for 5 comes last, so
        that it answers where no form is asked for.
        """
        for group, found in groupby(units, lambda unit: unit.group):
            if not group:
                yield from found
                continue
            own = list(found)
            entry = self._slots[own[0].id].entry
            form_of, singular = self._catalogue.forms_of(entry).form_of, entry.read(entry.singular)
            ones = [replace(u, source=singular) for u in own if u.plural_form == form_of(ONE)]
            own.sort(key=lambda unit: unit.plural_form == form_of(MANY))
            yield from {(unit.source, unit.id): unit for unit in [*ones, *own]}.values()

    @property
    def _has_plurals(self) -> bool:
        return any(entry.plural for entry in self._catalogue.entries)

    @cached_property
    def _slots(self) -> dict[str, _Slot]:
        slots, unique = {}, UniqueIds()
        for entry in self._catalogue.entries:
            prefix = "" if entry.context is None else f"{entry.context}|"
            name = unique(prefix + entry.singular)
            if entry.plural is None:
                slots[name] = _Slot(entry, 0, entry.singular)
                continue
            forms = self._catalogue.forms_of(entry)
            for form in range(max(forms.count, len(entry.targets))):
                if form < forms.count or (entry.target_of(form) and not entry.is_fuzzy):
                    source = entry.source_of(form, forms)
                    # A template has English forms, and one id must not name two sources.
                    is_as_english = source == (entry.plural if form else entry.singular)
                    odd = "" if is_as_english else ", singular" if form else ", plural"
                    slots[unique(f"{name}[{form}{odd}]")] = _Slot(entry, form, source, name)
        return slots

    def _read_units(self) -> Iterator[Unit]:
        for id, (entry, form, source, group) in self._slots.items():
            if target := entry.target_of(form):
                state = State.UNREVIEWED if entry.is_fuzzy else State.REVIEWED
            else:
                state = State.EMPTY if source else State.LOCKED
            yield Unit(
                entry.read(source),
                entry.read(target),
                entry.context or "",
                form if group else None,
                patterns_of(source, entry.syntaxes) if source.strip() else (WHOLE,),
                state,
                id,
                group,
                self.name,
                entry.line,
                target,
            )

    def _message(self, id: str, target: str | Draft) -> str | None:
        """Return what to store for a target, or None if msgfmt would refuse it."""
        (entry, form, *_), text = self._slots[id], str(target)
        if text == entry.read(entry.target_of(form)):
            return entry.target_of(form)
        message = text and entry.fitted(text, form, self._catalogue.forms_of(entry))
        if message and isinstance(target, str):  # a person's spaces stay, if gettext allows them
            before, _, after = split_outer_space(text)
            own = before + message.strip() + after
            if all((own[end] == "\n") == (message[end] == "\n") for end in (0, -1)):
                return own
        return message

    def _rewritten(self, targets: Targets) -> bytes:
        if self._has_plurals:
            self._catalogue.plural_forms()  # refuses a faulty rule
        by_entry: dict[int, dict[str, str | Draft]] = defaultdict(dict)
        for id, target in targets.items():
            by_entry[self._slots[id].entry.end][id] = target
        edits = [edit for own in by_entry.values() for edit in self._entry_edits(own)]
        text = self._catalogue.text
        if all(text[start:end] == new for start, end, new in edits):
            return self.content
        return encoded_with(self._catalogue, edits)

    def _entry_edits(self, targets: Mapping[str, str | Draft]) -> Iterator[Edit]:
        """An entry stays fuzzy until a person has written all its forms that have text."""
        entry, newline = self._slots[next(iter(targets))].entry, self._catalogue.newline
        texts = {}
        for id, target in targets.items():
            if (message := self._message(id, target)) is None:
                raise self._misfit(id)
            texts[self._slots[id].form] = message
        count = self._catalogue.forms_of(entry).count
        if drafts := [target for target in targets.values() if isinstance(target, Draft)]:
            yield note_edit(entry, combined(drafts), newline)
            yield from fuzzy_edits(entry, newline)
        elif all(form in texts or not entry.target_of(form) for form in range(count)):
            yield from approval_edits(entry)
        if any(text != entry.target_of(form) for form, text in texts.items()):
            yield from target_edits(entry, texts, count, newline)

    def _outline(self, written: Collection[str]) -> object:
        """List the header but for its charset, the obsolete entries, and what stays of others."""
        catalogue = self._catalogue
        fields = [line for line in CONTENT_TYPE.sub("", catalogue.header).split("\n") if line]
        open_forms = defaultdict(set)
        for slot in filter(None, map(self._slots.get, written)):
            open_forms[slot.entry.end].add(slot.form)
        entries = [_entry_outline(entry, open_forms[entry.end]) for entry in catalogue.entries]
        return fields, re.findall(r"(?m)^#~.*", catalogue.text), entries


def _entry_outline(entry: PoEntry, written: Collection[int]) -> object:
    comments = re.findall(r"#[^\r\n]*", NOTE.sub("", entry.comments))
    return (
        (entry.key, entry.plural),
        [comment for comment in comments if not comment.startswith("#,")],
        [flag for flag in entry.flags if flag != "fuzzy" or not written],
        {n: own.text for n, own in enumerate(entry.targets) if own.text and n not in written},
    )
