"""XLIFF 1.2, XLIFF 2 and SDLXLIFF as units: one for each segment.

A wrapped source is one text, unless `xml:space="preserve"` applies or the file is SDLXLIFF. A `seg-
source` is translated segment by segment. An XLIFF 2 file without `trgLang` gets the model's target
language, as the standard allows no target without one.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from html import escape
from itertools import groupby

from typing_extensions import Self

from chiasm.formats.draft import Draft, combined
from chiasm.formats.edits import Edit
from chiasm.formats.file import File, ReadOptions, Targets, UniqueIds
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.segments import split_outer_space
from chiasm.formats.unit import State, Unit
from chiasm.formats.xliff.notes import note_edits
from chiasm.formats.xliff.outline import nodes_of
from chiasm.formats.xliff.reading import context_of, languages_of, plural_form_of, texts_of
from chiasm.formats.xliff.review.reading import is_for_review, sentences_of
from chiasm.formats.xliff.segments import XliffSegment, segments_of
from chiasm.formats.xliff.states import Stage, is_from_trados
from chiasm.formats.xliff.targets import target_edits
from chiasm.formats.xliff.template import template_edits
from chiasm.formats.xliff.texts import SegmentTexts
from chiasm.formats.xliff.trados import obstacle, state_edits
from chiasm.formats.xliff.updating import check_compatible, name_of, updating_edits
from chiasm.formats.xml.edits import XmlText, set_attributes
from chiasm.formats.xml.merging import UnitTree
from chiasm.formats.xml.parsing import Element, line_of, local_name, parse_xml
from chiasm.text.language_codes import standard_code

_UNFINISHED = Stage.NEW, Stage.DRAFT


class XliffFile(File):
    """XLIFF 1.2 has one state for all of a target, so a draft marks its other segments too."""

    marks_drafts = True

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        self._root = parse_xml(content, name, "xliff")
        #: Each `trans-unit` or `unit` by its name, and the ids of its segments.
        self._elements: dict[str, Element] = {}
        self._ids: dict[Element, list[str]] = {}
        self._texts: dict[str, SegmentTexts] = {}
        self._contents: dict[tuple[str, str], str | None] = {}
        unique, is_trados = UniqueIds(), is_from_trados(self._root)
        for element in self._root.iter("{*}trans-unit", "{*}unit"):
            own = [SegmentTexts(segment) for segment in segments_of(element, is_trados)]
            name = unique(_name(element, own))
            suffixes = [_suffix(texts.segment, number) for number, texts in enumerate(own, 1)]
            self._elements[name] = element
            self._ids[element] = [unique(name + end) if end else name for end in suffixes]
            self._texts.update(zip(self._ids[element], own, strict=True))

    @property
    def root(self) -> Element:
        return self._root

    @property
    def languages(self) -> Sequence[LanguagePair]:
        return list(dict.fromkeys(self._languages.values()))

    def languages_of(self, id: str) -> LanguagePair:
        """Return a unit's own languages. Each `file` element may have others."""
        files = self._texts[id].segment.unit.iterancestors("{*}file")
        return next((self._languages[file] for file in files), LanguagePair())

    def doubts(self) -> Sequence[str]:
        lines = defaultdict(list)
        for texts in self._texts.values():
            is_open = texts.has_words and texts.segment.stage in _UNFINISHED
            if is_open and (cause := obstacle(texts.segment)):
                lines[cause].append(line_of(texts.segment.source))
        return [
            f"{self.name}, line {own[0]}: some segments are left alone ({len(own):,}), "
            f"because {cause}."
            for cause, own in lines.items()
        ]

    def accepts(self, id: str, target: str) -> bool:
        texts = self._texts[id]
        if target == texts.target and _state(texts) is not State.LOCKED:
            return True
        return self._content(id, _spaced(target, texts)) is not None

    def updated_from(self, source: Self, drafts: Collection[str] = ()) -> File:
        ours = set(drafts)
        open_ids = {u.id for u in self.units if u.state is State.EMPTY or not u.target} | ours
        free = {element for element, ids in self._ids.items() if ids and open_ids.issuperset(ids)}
        drafted = {element for element in free if not ours.isdisjoint(self._ids[element])}
        if not (edits := list(updating_edits(self._tree, source._tree, free, drafted))):
            return self
        check_compatible(self._root, source._root, (self.name, source.name))
        return self._reread(self._xml.encoded_with(edits))

    def as_template(self) -> Self:
        """Only Trados can give one of its files another language."""
        if is_from_trados(self._root):
            return self
        segments = (texts.segment for texts in self._texts.values() if texts.has_words)
        code = standard_code(self.options.target_language)
        edits = template_edits(self._root, segments, code, self._xml)
        return self._reread(self._xml.encoded_with(edits))

    def to_learn(self, units: Iterable[Unit]) -> Iterator[Unit]:
        """Return this file's units as a memory needs them.

        Protected text is spelled out, and so is the character of a `cp`. Only a lock in Trados
        counts as one, and a segment that is not to be translated is left out.
        """
        if is_for_review(self._root):
            yield from self._reviewed(units)
            return
        for unit in units:
            segment = self._texts[unit.id].segment
            if not segment.is_to_translate:
                continue
            if unit.state is not State.OUR_DRAFT and segment.stage is not Stage.LOCKED:
                state = State.UNREVIEWED if segment.stage in _UNFINISHED else State.REVIEWED
                unit = unit if unit.state is state else replace(unit, state=state)
            if len(segment.source) or (segment.target is not None and len(segment.target)):
                source, target = texts_of(segment)
                unit = replace(unit, source=source, target=target)
            yield unit

    def _reviewed(self, units: Iterable[Unit]) -> Iterator[Unit]:
        """Yield the whole sentences of an XLIFF for review, spelled as their file has them."""
        states = {self._texts[unit.id].segment.unit: unit.state for unit in units}
        for sentence in sorted(sentences_of(self._root, self.name), key=lambda s: not s.is_locked):
            if sentence.element is None or sentence.element not in states:
                continue
            if states[sentence.element] is State.OUR_DRAFT:
                yield replace(sentence.unit, state=State.OUR_DRAFT)
            elif sentence.is_incomplete:
                yield replace(sentence.unit, state=State.UNREVIEWED)
            else:
                yield sentence.unit

    @cached_property
    def _languages(self) -> dict[Element, LanguagePair]:
        return {file: LanguagePair(*languages_of(file)) for file in self._root.iter("{*}file")}

    @cached_property
    def _xml(self) -> XmlText:
        return XmlText(self.content, self.name, self._root)

    @property
    def _tree(self) -> UnitTree:
        return UnitTree(self._xml, self._root, self._elements)

    def _read_units(self) -> Iterator[Unit]:
        for id, texts in self._texts.items():
            segment = texts.segment
            yield Unit(
                texts.source,
                texts.target,
                context_of(segment.unit),
                plural_form_of(segment.unit),
                state=_state(texts),
                id=id,
                file=self.name,
                line=line_of(segment.source),
            )

    def _content(self, id: str, target: str) -> str | None:
        """Return a target as XML, or None if it cannot be written."""
        if (id, target) not in self._contents:
            texts = self._texts[id]
            is_closed = _state(texts) is State.LOCKED or obstacle(texts.segment)
            self._contents[id, target] = None if is_closed else target and texts.as_xml(target)
        return self._contents[id, target]

    def _rewritten(self, targets: Targets) -> bytes:
        """XLIFF 2 allows targets only if it names their language, so a file may be given that."""
        if unknown := targets.keys() - self._texts.keys():
            raise KeyError(min(unknown))
        edits = [
            edit
            for element, ids in self._ids.items()
            if any(id in targets for id in ids)
            for edit in self._unit_edits(element, targets)
        ]
        root, xml = self._root, self._xml
        if all(xml.text[start:end] == new for start, end, new in edits):
            return self.content
        lacks_language = root.get("version", "").startswith("2") and not root.get("trgLang")
        if lacks_language and (code := standard_code(self.options.target_language)):
            edits.append(set_attributes(xml.places[root], {"trgLang": escape(code)}))
        return xml.encoded_with(edits)

    def _unit_edits(self, element: Element, targets: Targets) -> Iterator[Edit]:
        """Yield the edits of targets, states and notes. Trados has its own states, and no notes.

        A state that serves several segments stays until a person has written all that have text.
        """
        notes: dict[Element, Draft | None] = {}
        for holder, found in groupby(self._ids[element], lambda id: self._texts[id].segment.unit):
            own = {id: self._texts[id].segment for id in found}
            written = {id: targets[id] for id in own if id in targets}
            if not (written := {id: t for id, t in written.items() if not self._is_idle(id, t)}):
                continue
            segments, is_draft = list(own.values()), None
            drafts = [target for target in written.values() if isinstance(target, Draft)]
            is_all = all(id in written or segment.is_empty for id, segment in own.items())
            if not segments[0].is_trados and (drafts or is_all):
                notes[holder], is_draft = combined(drafts) if drafts else None, bool(drafts)
            yield from target_edits(segments, self._new_contents(written), is_draft, self._xml)
            if segments[0].is_trados:
                kinds = {own[id]: isinstance(t, Draft) for id, t in written.items() if str(t)}
                yield from state_edits(kinds, self._xml)
        if notes:
            yield from note_edits(element, notes, self._xml)

    def _is_idle(self, id: str, target: str | Draft) -> bool:
        """Tell whether a target is the present one, and has no state that it could change."""
        texts = self._texts[id]
        return target == texts.target and (not target or _state(texts) is State.LOCKED)

    def _new_contents(self, targets: Mapping[str, str | Draft]) -> dict[XliffSegment, str]:
        contents = {}
        for id, target in targets.items():
            texts = self._texts[id]
            text = target if isinstance(target, str) else _spaced(target.text, texts)
            if texts.target in (text, str(target)) and _state(texts) is not State.LOCKED:
                continue
            if (content := self._content(id, text)) is None:
                raise self._misfit(id)
            contents[texts.segment] = content
        return contents

    def _outline(self, written: Collection[str]) -> object:
        targets = {id: texts.target for id, texts in self._texts.items() if id not in written}
        return list(nodes_of(self._root)), targets


def _name(unit: Element, segments: Sequence[SegmentTexts]) -> str:
    file = next(unit.iterancestors("{*}file"), None)
    own = unit.get("id") or unit.get("resname") or "".join(texts.source for texts in segments)
    return f"{'' if file is None else name_of(file)}/{own}"


def _suffix(segment: XliffSegment, number: int) -> str:
    """Return what tells a segment's id from its unit's name."""
    if local_name(segment.source) == "mrk":
        return f"/{segment.source.get('mid', number)}"
    own = segment.unit.get("id") if local_name(segment.unit) == "segment" else None
    return f"/{own or number}" if own or number > 1 else ""


def _spaced(target: str, texts: SegmentTexts) -> str:
    before, _, after = split_outer_space(texts.source)
    return target and before + target.strip() + after


def _state(texts: SegmentTexts) -> State:
    segment, stage = texts.segment, texts.segment.stage
    if stage in (Stage.TRANSLATED, Stage.APPROVED) and texts.target:
        return State.REVIEWED if texts.has_words else State.LOCKED
    if not texts.has_words or stage in (Stage.APPROVED, Stage.LOCKED) or obstacle(segment):
        return State.LOCKED
    if segment.is_trados and stage is not Stage.NEW:
        return State.UNREVIEWED if stage is Stage.DRAFT else State.LOCKED
    is_a_copy = stage is Stage.NEW and texts.source.split() == texts.target.split()
    return State.EMPTY if is_a_copy or not texts.target else State.UNREVIEWED
