"""Qt Linguist's `.ts` as units: one for each message that is in use, or each of its forms."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from html import escape

from typing_extensions import Self

from chiasm.formats.draft import Draft, combined
from chiasm.formats.edits import Edit
from chiasm.formats.file import File, ReadOptions, Targets, UniqueIds
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.messages.fitting import fitted, patterns_of
from chiasm.formats.messages.plurals import plural_rule, qt_form_count
from chiasm.formats.messages.values import is_language, qt_syntaxes
from chiasm.formats.qt.edits import comment_edits, comment_lines, note_edits, translation_edits
from chiasm.formats.qt.parsing import QtMessage, parse_ts, qt_messages, text_of
from chiasm.formats.qt.template import template_edits
from chiasm.formats.segments import split_outer_space
from chiasm.formats.unit import State, Unit
from chiasm.formats.xml.edits import XmlText, set_attributes
from chiasm.formats.xml.merging import Merge, UnitTree
from chiasm.formats.xml.parsing import Element
from chiasm.text.language_codes import standard_code


class QtFile(File):
    """Qt counts plural forms by the file's language, so one that names none gets the model's."""

    marks_drafts = True

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        self._root = parse_ts(content, name)
        self._language = self._root.get("language") or standard_code(options.target_language)
        self._count = qt_form_count(self._language)
        self._messages: dict[str, QtMessage] = {}
        self._obsolete: dict[str, QtMessage] = {}
        #: The name of each unit's message, and its form.
        self._slots: dict[str, tuple[str, int]] = {}
        self._fitted: dict[tuple[str, str], str | None] = {}
        unique = UniqueIds()
        for message in qt_messages(self._root):
            if message.is_obsolete:
                self._obsolete[message.name] = message
                continue
            self._messages[own := unique(message.name)] = message
            for form in range(self._count_of(message)):
                self._slots[unique(f"{own}[{form}]") if message.is_plural else own] = own, form

    @property
    def languages(self) -> Sequence[LanguagePair]:
        return [LanguagePair(self._root.get("sourcelanguage"), self._root.get("language"))]

    def accepts(self, id: str, target: str) -> bool:
        return self._text(id, target) is not None

    def updated_from(self, source: Self, drafts: Collection[str] = ()) -> File:
        """A message that was obsolete is in use again, with its translation unfinished."""
        ours, theirs = set[str](), set[str]()
        for id, (name, form) in self._slots.items():
            if self._messages[name].target_of(form):
                (ours if id in drafts else theirs).add(name)
        known, xml = self._obsolete | self._messages, self._xml
        merge = Merge(self._tree(known), source._tree(source._messages), _context_name)
        edits = list(merge.insertions())
        for name, old in known.items():
            new, comments = source._messages.get(name), comment_lines(old.element)
            if new is None:
                if name in ours and name not in theirs and not comments:
                    edits.append(xml.removal(old.element))
            elif old.is_obsolete:
                edits += translation_edits(old, {}, 0, False, xml)
            elif name not in theirs and (old.text, old.is_plural) != (new.text, new.is_plural):
                kept = comment_edits(new.element, comments, source._xml) if comments else ()
                text = merge.copied(new.element, self._root, kept)
                edits.append(xml.replacement(old.element, text))
        return self._reread(xml.encoded_with(edits)) if edits else self

    def as_template(self) -> Self:
        edits = template_edits(self._root, standard_code(self.options.target_language), self._xml)
        return self._reread(self._xml.encoded_with(edits))

    @cached_property
    def _xml(self) -> XmlText:
        return XmlText(self.content, self.name, self._root)

    def _tree(self, messages: Mapping[str, QtMessage]) -> UnitTree:
        return UnitTree(self._xml, self._root, {name: m.element for name, m in messages.items()})

    def _count_of(self, message: QtMessage) -> int:
        """Count a message's forms. Those that have text count, even beyond the language's."""
        if not message.is_plural:
            return 1
        filled = (form + 1 for form in range(len(message.targets)) if message.target_of(form))
        return max([self._count or len(message.targets) or 1, *filled])

    def _read_units(self) -> Iterator[Unit]:
        for id, (name, form) in self._slots.items():
            message = self._messages[name]
            if target := message.target_of(form):
                state = State.REVIEWED if message.state == "finished" else State.UNREVIEWED
            else:
                state = State.EMPTY if message.state == "unfinished" else State.LOCKED
            is_open = state in (State.EMPTY, State.UNREVIEWED)
            yield Unit(
                message.text,
                target,
                message.context,
                form if message.is_plural else None,
                patterns_of(message.text, qt_syntaxes(message.is_plural)),
                State.LOCKED if is_open and not is_language(message.text) else state,
                id,
                name if message.is_plural else "",
                self.name,
                message.line,
            )

    def _text(self, id: str, target: str | Draft) -> str | None:
        """Return what to store for a target, or None if it lacks some arguments."""
        (name, form), text = self._slots[id], str(target)
        message = self._messages[name]
        if not text or text == message.target_of(form):
            return text
        if (id, text) not in self._fitted:
            found = fitted(text, message.text, qt_syntaxes(message.is_plural))
            if found is None and message.is_plural and self._serves_one_number(form):
                found = fitted(text, message.text, qt_syntaxes(False))
            self._fitted[id, text] = found
        found = self._fitted[id, text]
        if found and isinstance(target, str):  # a person's spaces stay
            before, _, after = split_outer_space(text)
            return before + found.strip() + after
        return found

    def _serves_one_number(self, form: int) -> bool:
        """Tell whether Linguist lets a form do without `%n`."""
        rule = plural_rule(self._language)
        forms = [numbers for numbers in rule.numbers.values() if numbers] if rule else []
        return len(forms) == self._count and form < len(forms) and len(forms[form]) == 1

    def _rewritten(self, targets: Targets) -> bytes:
        by_name: dict[str, dict[str, str | Draft]] = defaultdict(dict)
        for id, target in targets.items():
            by_name[self._slots[id][0]][id] = target
        edits = [e for name, own in by_name.items() for e in self._edits(self._messages[name], own)]
        root, xml = self._root, self._xml
        if all(xml.text[start:end] == new for start, end, new in edits):
            return self.content
        if self._language and self._count and not root.get("language"):
            code = escape(self._language.replace("-", "_"))
            edits.append(set_attributes(xml.places[root], {"language": code}))
        return xml.encoded_with(edits)

    def _edits(self, message: QtMessage, targets: Targets) -> Iterator[Edit]:
        """A message is finished once a person has written all its forms that have text."""
        texts, count = {}, self._count_of(message)
        for id, target in targets.items():
            if (text := self._text(id, target)) is None:
                raise self._misfit(id)
            texts[self._slots[id][1]] = text
        changed = {form: text for form, text in texts.items() if text != message.target_of(form)}
        if not changed and not any(texts.values()):
            return
        drafts = [target for target in targets.values() if isinstance(target, Draft)]
        is_all = all(form in texts or not message.target_of(form) for form in range(count))
        if drafts or is_all:
            yield from note_edits(message, combined(drafts) if drafts else None, self._xml)
        is_finished = not drafts and (is_all or message.state == "finished") and all(texts.values())
        yield from translation_edits(message, changed, count, is_finished, self._xml)

    def _outline(self, written: Collection[str]) -> object:
        """Return the texts that were not written, people's comments, and all else in the file."""
        slots = {self._slots[id] for id in written if id in self._slots}
        messages = [
            (
                name,
                comment_lines(message.element),
                {
                    n: t
                    for n, t in enumerate(message.targets)
                    if t.strip() and (name, n) not in slots
                },
            )
            for name, message in (self._obsolete | self._messages).items()
        ]
        return messages, list(_nodes(self._root))


def _context_name(element: Element) -> str | None:
    return text_of(element.find("name")) if element.tag == "context" else None


def _nodes(parent: Element) -> Iterator[object]:
    for node in parent:
        if node.tag not in ("translation", "translatorcomment"):
            yield node.tag, node.items(), (node.text or "").strip()
            if len(node):
                yield list(_nodes(node))
