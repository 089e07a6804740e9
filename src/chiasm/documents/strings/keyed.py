"""Replacing the values of a file of keys and values, whatever its syntax.

A format says how to draft a value and how to spell it. The forms of a plural are one unit.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from chiasm.documents.document import Document, UnitCounts
from chiasm.documents.draft import Draft, DraftOne, combined
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.keyed.entries import Key, Member, PlacedEntry, StringsFile
from chiasm.formats.messages.plurals import PluralRule, plural_rule
from chiasm.formats.messages.values import has_directive, is_language
from chiasm.formats.unit import Unit

#: Returns a draft of an entry, whose text is spelled as the file needs it.
DraftValue = Callable[[PlacedEntry, Unit, DraftOne], Draft]
#: The entries of a unit, by plural category.
_Unit = dict[str | None, PlacedEntry]


class _Form(NamedTuple):
    category: str | None
    source: PlacedEntry


@dataclass(frozen=True)
class KeyedRewriter:
    document: Document
    file: StringsFile
    draft_value: DraftValue
    #: Whether the syntax marks plurals. If not, keys that end in `one` may be no such thing.
    marks_plurals: bool = False

    def edits(self) -> tuple[list[Edit], UnitCounts]:
        units = _units(self.file.entries)
        wanted = [unit for unit in units if any(map(_wants_draft, unit.values()))]
        drafts = self.document.in_one_batch(lambda one: [self._drafts(u, one) for u in wanted])
        edits = [
            self._unit_edits(unit, own)
            for unit, own in zip(wanted, drafts, strict=True)
            if self.document.threshold.admits(combined(own.values()).confidence)
        ]
        counts = UnitCounts(len(edits), len(units) - len(edits))
        text = self.file.text
        return [e for own in edits for e in own if e.text != text[e.start : e.end]], counts

    @property
    def _rule(self) -> PluralRule | None:
        return plural_rule(self.document.target_language)

    def _forms(self, unit: _Unit) -> list[_Form]:
        """Return the forms that a unit is to have, each with the entry to translate for it."""
        rule, other = self._rule, unit.get("other")
        if not rule or not other or not all(entry.member for entry in unit.values()):
            return [_Form(*item) for item in unit.items()]
        is_sure = self.marks_plurals or has_directive(other.text)
        forms = [_Form(c, unit[c]) for c in unit if c not in rule.numbers]
        if is_sure:  # Rails and i18next use `zero` in any language
            forms = [f for f in forms if f.category == "zero" or f.source.span > other.span]
        for category, numbers in rule.numbers.items():
            own = unit.get(category)
            # Russian `one` also serves 21, and so cannot translate "One file".
            lacks_number = own and has_directive(other.text) and not has_directive(own.text)
            if own and own.is_translatable and lacks_number and len(numbers) > 1:
                own = other
            if own or is_sure or "one" in unit:
                forms.append(_Form(category, own or other))
        return forms

    def _drafts(self, unit: _Unit, one: DraftOne) -> dict[str | None, Draft]:
        drafts = {}
        for category, source in self._forms(unit):
            form = self._rule.form_of(category) if self._rule and category else None
            query = Unit(source.text, source.context, form)
            kept = Draft(self.file.text[slice(*source.span)])
            drafts[category] = (
                self.draft_value(source, query, one) if _wants_draft(source) else kept
            )
        return drafts

    def _unit_edits(self, unit: _Unit, drafts: dict[str | None, Draft]) -> list[Edit]:
        edits = [Edit(*unit[c].span, draft.text) for c, draft in drafts.items() if c in unit]
        other = unit.get("other")
        if other and other.member:
            new = (self._copy(other, other.member, c, drafts[c]) for c in drafts if c not in unit)
            edits.append(Edit(other.member.span[0], other.member.span[0], "".join(new)))
        for category, entry in unit.items():
            if category not in drafts and entry.member:
                edits += self._removal(entry.member)
        return edits

    def _copy(self, other: PlacedEntry, member: Member, category: str | None, draft: Draft) -> str:
        """Spell a new form like `other`, to go before it."""
        text, (start, end) = self.file.text, member.span
        changes = (member.category, category or ""), (other.span, draft.text)
        edits = [Edit(first - start, last - start, new) for (first, last), new in changes]
        return apply_edits(text[start:end], edits) + member.separator + _indent(text, start)

    def _removal(self, member: Member) -> list[Edit]:
        """Remove a form, which is never the last, and its separator. A comment after it stays."""
        between = rf"(?:\s|#.*|//.*|/\*(?s:.*?)\*/)*?({member.separator})[ \t\r\n]*"
        found = re.compile(between).match(self.file.text, member.span[1])
        return [Edit(*member.span, ""), Edit(found.start(1), found.end(), "")] if found else []


def _wants_draft(entry: PlacedEntry) -> bool:
    return entry.is_translatable and is_language(entry.text)


def _units(entries: Sequence[PlacedEntry]) -> list[_Unit]:
    units: list[_Unit] = []
    plurals: dict[Key, _Unit] = {}
    for entry in entries:
        unit = plurals.get(entry.key) if entry.category else None
        if unit is None or entry.category in unit:  # a key may be repeated
            units.append(unit := {})
        if entry.category:
            plurals[entry.key] = unit
        unit[entry.category] = entry
    return units


def _indent(text: str, place: int) -> str:
    """Return the white space before a place, from its last line break on."""
    start = place
    while start and text[start - 1] in " \t":
        start -= 1
    newline = next((end for end in ("\r\n", "\n", "\r") if text.endswith(end, 0, start)), "")
    return newline + text[start:place]


def outline_of(file: StringsFile) -> object:
    """Return the keys, the values that stay, and all the text around the values.

    `other` stands for all the forms of a plural, and so white space and commas are left out.
    """
    cuts = [Edit(*file.locale.span, "")] if file.locale else []
    keys = []
    for entry in file.entries:
        if entry.member and entry.category != "other":
            cuts.append(Edit(*entry.member.span, ""))
        else:
            keys.append(entry.key[bool(file.locale) :])
            cuts += [Edit(*entry.span, entry.comment)] if entry.is_translatable else []
    return keys, re.sub(r"[\s,]+", "", apply_edits(file.text, cuts))
