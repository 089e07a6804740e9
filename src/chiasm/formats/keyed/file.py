"""Files of strings under keys: one language's alone, or a translation beside its source."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from typing import ClassVar

from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.formats.edits import Edit, apply_edits
from chiasm.formats.file import File, ReadOptions, Targets
from chiasm.formats.keyed.editing import without
from chiasm.formats.keyed.matching import Matching, strings_by_id
from chiasm.formats.keyed.tree import Tree
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.messages.plurals import plural_rule
from chiasm.formats.unit import Unit
from chiasm.text.language_codes import codes_agree, standard_code


class KeyedFile(File):
    """Its units are those of a translation into the target language, and replace its strings."""

    tree_class: ClassVar[type[Tree]]

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        self.tree = self.tree_class(content, name, options)

    @property
    def language(self) -> str | None:
        """The language that the file itself names."""
        return standard_code(self.tree.locale.text) if self.tree.locale else None

    @property
    def languages(self) -> Sequence[LanguagePair]:
        return [LanguagePair(self.language)] if self.language else []

    @cached_property
    def translations(self) -> Mapping[str, str]:
        return {id: self.tree.identity(node) for id, node in strings_by_id(self.tree.root).items()}

    def accepts(self, id: str, target: str) -> bool:
        return self._matching.accepts(id, target)

    def updated_from(self, source: Self, drafts: Collection[str] = ()) -> "KeyedTranslation":
        lost = set(drafts) - source._matching.slots.keys() if drafts else set()
        target = self._without(lost) if lost else self
        code = standard_code(self.options.target_language)
        while (content := target.tree.ready_for(source.tree, code)) is not None:
            target = self._reread(content)
        return KeyedTranslation(source, target)

    def _without(self, ids: Collection[str]) -> Self:
        gone = {node for id, node in strings_by_id(self.tree.root).items() if id in ids}
        with suppress(ChiasmError):
            rest = self._reread(
                self.tree.encoded_with(without(self.tree.text, self.tree.root, gone))
            )
            if _kept(rest, self, ids) == _kept(self, self, ids):
                return rest
        raise self._broken()

    @cached_property
    def _matching(self) -> Matching:
        return Matching(self.tree, self.tree, (self.name, self.name), self.options.target_language)

    def _read_units(self) -> Iterable[Unit]:
        return self._matching.units()

    def _rewritten(self, targets: Targets) -> bytes:
        edits = self._matching.edits(targets, self._misfit)
        code = standard_code(self.options.target_language)
        if edits and self.language and code and plural_rule(code):
            edits += [] if codes_agree(self.language, code) else self.tree.locale_edits(code)
        return self.tree.encoded_with(edits)

    def _outline(self, written: Collection[str]) -> object:
        """Return the text without its strings.

        `other` stands for all the forms of a plural, and so white space and commas are left out.
        """
        tree, cuts, locale = self.tree, [], self.tree.locale
        for node in tree.root.leaves():
            if node.category and node.category != "other" and node.is_movable:
                cuts.append(Edit(*node.span, ""))
            elif node.text is not None and not node.is_locked and node is not locale:
                cuts.append(Edit(*node.value, tree.comment_in(node)))
        cuts += [Edit(*locale.value, "")] if locale else []
        names = [n.name for n in tree.root.leaves() if n.category in (None, "other")]
        return names, re.sub(r"[\s,]+", "", apply_edits(tree.text, cuts))


class KeyedTranslation(File):
    """A translation with the units of its source. Writing adds the members that it lacks."""

    has_source_apart = True

    def __init__(
        self, source: KeyedFile, target: KeyedFile, earlier: KeyedFile | None = None
    ) -> None:
        super().__init__(target.content, target.name, target.options)
        self._source, self._target, self._earlier = source, target, earlier

    @cached_property
    def translations(self) -> Mapping[str, str]:
        return self._target.translations

    @property
    def languages(self) -> Sequence[LanguagePair]:
        return [LanguagePair(self._source.language, self._target.language)]

    @property
    def orphans(self) -> list[Unit]:
        """The target's strings that have no source."""
        return list(self._matching.orphans())

    def doubts(self) -> Sequence[str]:
        return list(self._matching.doubts())

    def accepts(self, id: str, target: str) -> bool:
        return self._matching.accepts(id, target)

    def to_learn(self, units: Iterable[Unit]) -> Iterator[Unit]:
        """Put last the form that answers where none is asked for: `other`, if numbers use it."""
        rule = plural_rule(self.options.target_language)
        last = "many" if rule and not rule.numbers["other"] else "other"
        for group, forms in groupby(units, lambda unit: unit.group):
            yield from sorted(forms, key=lambda unit: bool(group) and unit.id.endswith(last))

    def with_targets(self, targets: Targets) -> Self:
        written = super().with_targets(targets)
        written._earlier = None
        return written

    @cached_property
    def _matching(self) -> Matching:
        source, target = self._source, self._target
        language = target.options.target_language or target.language
        return Matching(source.tree, target.tree, (source.name, target.name), language)

    def _read_units(self) -> Iterator[Unit]:
        return self._matching.units()

    def _rewritten(self, targets: Targets) -> bytes:
        return self._target.tree.encoded_with(self._matching.edits(targets, self._misfit))

    def _reread(self, content: bytes) -> Self:
        return type(self)(self._source, self._target._reread(content), self._target)

    def _outline(self, written: Collection[str]) -> object:
        """Return the strings that were there before, and whether the written ones are there now."""
        has_all = not self._earlier or all(id in self.translations for id in written)
        return _kept(self._target, self._earlier or self._target, written), has_all


def _kept(file: KeyedFile, earlier: KeyedFile, changed: Collection[str]) -> list[tuple[str, str]]:
    """List those of a file's strings that an earlier version had too, but for the changed ones."""
    strings = file.translations.items()
    return [
        (id, text) for id, text in strings if earlier.translations.get(id) and id not in changed
    ]
