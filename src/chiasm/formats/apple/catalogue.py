"""Xcode's string catalogue, `.xcstrings`. It holds every language, and is read for one of them.

A key is its own source, unless the source language has a value for it.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy
from functools import cached_property

from typing_extensions import Self

from chiasm.errors import ChiasmError
from chiasm.formats.apple.directives import apple_syntaxes, directives_in, has_words
from chiasm.formats.apple.json_text import Json, starts_at, with_data
from chiasm.formats.apple.localizations import Leaf, leaves_of, put
from chiasm.formats.decoding import decode
from chiasm.formats.draft import Draft
from chiasm.formats.file import File, ReadOptions, Targets
from chiasm.formats.keyed.layout import line_finder
from chiasm.formats.keyed.nodes import MAX_DEPTH, id_in, too_deep
from chiasm.formats.language_pair import LanguagePair
from chiasm.formats.messages.fitting import fitted, patterns_of
from chiasm.formats.messages.plurals import plural_rule
from chiasm.formats.unit import WHOLE, State, Unit
from chiasm.text.language_codes import likely_code, standard_code

#: The keys under which a catalogue has objects, with how many levels of free names come first.
_LEVELS = {"strings": 1, "localizations": 1, "substitutions": 1, "variations": 2, "stringUnit": 0}


class CatalogueFile(File):
    """An id starts with its language, as in `de/Open`, so one record serves them all."""

    marks_drafts = has_source_apart = True

    def __init__(self, content: bytes, name: str, options: ReadOptions) -> None:
        super().__init__(content, name, options)
        self._decoded = decode(content, name, "utf-8")
        self._data = _parsed(self._decoded.text, name)
        self._entries: dict[str, Json] = self._data["strings"]
        self._source_language: str = self._data["sourceLanguage"]
        codes = {code for entry in self._entries.values() for code in _localizations(entry)}
        self._codes = sorted(codes - {self._source_language})
        self._language = self._chosen(standard_code(options.target_language))
        self._rule = plural_rule(self._language)
        self.id_prefix = f"{self._language}/" if self._language else ""

    @property
    def languages(self) -> Sequence[LanguagePair]:
        """All that it has, unless one was asked for."""
        codes = [self._language] if self._language or not self._codes else self._codes
        return [LanguagePair(self._source_language, code) for code in codes]

    def accepts(self, id: str, target: str) -> bool:
        return self._text(id, target) is not None

    def updated_from(self, source: Self, drafts: Collection[str] = ()) -> File:
        """A key that the source has lost is marked stale, if it holds more than our drafts."""
        ours = set(drafts)
        theirs = {key for id, (key, leaf) in self._leaves.items() if leaf.target and id not in ours}
        drafted = {key for id, (key, _) in self._leaves.items() if id in ours}
        given = {key for key, leaf in source._leaves.values() if leaf.state == "translated"}
        entries = source._entries.copy()
        for key, old in self._entries.items():
            kept = _localizations(old).copy()
            kept.pop(self._source_language, None)
            is_outdated = key in drafted and (key not in entries or self._is_reshaped(key, source))
            if key not in theirs and (is_outdated or key in given):
                kept.pop(self._language or "", None)
            if key in entries:
                new = _localizations(entries[key]).copy()
                if key in drafted and key not in given:
                    new.pop(self._language or "", None)
                entries[key] = _with_localizations(entries[key], new | kept)
            elif kept:
                entries[key] = old | {"extractionState": "stale"}
        return self if entries == self._entries else self._reread(self._with_entries(entries))

    def _is_reshaped(self, key: str, source: Self) -> bool:
        """Tell whether a new translation would have other strings, as when it is now a plural."""
        original = source._source_of(key)
        old, new = (leaves_of(original, side, self._rule) for side in (self._target_of(key), {}))
        return [leaf.path for leaf in old] != [leaf.path for leaf in new]

    def _chosen(self, asked: str | None) -> str | None:
        """Find the file's own spelling of a language, such as `zh-Hans` for `zh-CN`."""
        if asked is None:
            return self._codes[0] if len(self._codes) == 1 else None
        same = [code for code in self._codes if standard_code(code) == asked]
        same = same or [code for code in self._codes if likely_code(code) == likely_code(asked)]
        if not same and asked == standard_code(self._source_language):
            return None
        return same[0] if same else asked

    def _source_of(self, key: str) -> Json:
        """A key is its own source, unless the source language has a value for it."""
        own = _localizations(self._entries[key]).get(self._source_language)
        return own or {"stringUnit": {"value": key}}

    def _target_of(self, key: str) -> Json:
        return _localizations(self._entries[key]).get(self._language or "", {})

    @cached_property
    def _leaves(self) -> dict[str, tuple[str, Leaf]]:
        return {
            "/".join([self.id_prefix + id_in("", key), *_short(leaf.path)]): (key, leaf)
            for key in self._entries
            for leaf in leaves_of(self._source_of(key), self._target_of(key), self._rule)
        }

    def _read_units(self) -> Iterator[Unit]:
        text, rule = self._decoded.text, self._rule
        starts = starts_at(text, starts_at(text, text.index("{"))["strings"])
        line_of = line_finder(text)
        for id, (key, leaf) in self._leaves.items():
            entry, source, state = self._entries[key], leaf.source, self._state(key, leaf)
            is_one_of_several = leaf.path or "substitutions" in self._source_of(key)
            start = starts[key]
            if self._language in _localizations(entry):
                start = starts_at(text, starts_at(text, start)["localizations"])[self._language]
            yield Unit(
                source,
                "" if state is State.EMPTY else leaf.target,
                "" if key == source else key,
                rule.form_of(leaf.category) if rule and leaf.category else None,
                patterns_of(source, apple_syntaxes(source)) if has_words(source) else (WHOLE,),
                state,
                id,
                self.id_prefix + id_in("", key) if is_one_of_several else "",
                self.name,
                line_of(start),
            )

    def _state(self, key: str, leaf: Leaf) -> State:
        """A stale key is one that the code no longer uses. What people made of it still teaches."""
        entry = self._entries[key]
        if entry.get("shouldTranslate") is False or not leaf.source:
            return State.LOCKED
        if leaf.state == "translated":
            return State.REVIEWED if leaf.target else State.LOCKED
        if entry.get("extractionState") == "stale" or (leaf.source == key and not has_words(key)):
            return State.LOCKED
        is_copy = leaf.state == "new" and leaf.target == leaf.source
        return State.UNREVIEWED if leaf.target and not is_copy else State.EMPTY

    def _text(self, id: str, target: str) -> str | None:
        """Return what to store. A plural form may have its count, or leave it out."""
        _, leaf = self._leaves[id]
        if target in (leaf.target, ""):
            return target
        sources = [leaf.source]
        if leaf.category:
            sources.append(leaf.general_source)
            if len(found := directives_in(leaf.source)) == 1 and not directives_in(target):
                sources.append(leaf.source.replace(found[0], "").strip())
        sources.sort(key=lambda own: len(directives_in(own)) != len(directives_in(target)))
        return next(filter(None, (fitted(target, s, apple_syntaxes(s)) for s in sources)), None)

    def _rewritten(self, targets: Targets) -> bytes:
        if self._language is None:
            raise ChiasmError(
                f"{self.name} holds all languages, and the model does not say which to fill. "
                f"Train it with a --target-lang other than {self._source_language}."
            )
        written: dict[str, Json] = {}
        for id, target in targets.items():
            key, leaf = self._leaves[id]
            if (text := self._text(id, str(target))) is None:
                raise self._misfit(id)
            state = "needs_review" if isinstance(target, Draft) else "translated"
            if text or leaf.target:
                own = written.setdefault(key, deepcopy(self._target_of(key)))
                put(own, self._source_of(key), leaf, text, state if text else "new")
        entries = self._entries.copy()
        for key, own in written.items():
            localizations = _localizations(entries[key]) | {self._language: own}
            entries[key] = _with_localizations(entries[key], localizations)
        return self._with_entries(entries)

    def _with_entries(self, entries: Json) -> bytes:
        data = self._data | {"strings": entries}
        return self._decoded.encoded(with_data(self._decoded.text, data))

    def _outline(self, written: Collection[str]) -> object:
        """Return all but this language, and those of its strings that were not written."""
        kept = defaultdict(list)
        for id, (key, leaf) in self._leaves.items():
            if leaf.target and id not in written:
                kept[key].append((leaf.path, leaf.target, leaf.state))
        return [
            (key, entry | {"localizations": _localizations(entry) | {self._language: kept[key]}})
            for key, entry in self._entries.items()
        ]


def _localizations(entry: Json) -> dict[str, Json]:
    localizations: dict[str, Json] = entry.get("localizations", {})
    return localizations


def _with_localizations(entry: Json, localizations: Json) -> Json:
    has_some = localizations or "localizations" in entry
    return entry | {"localizations": localizations} if has_some else entry


def _short(path: Sequence[str]) -> Iterator[str]:
    return (name for name in path if name != "variations")


def _parsed(text: str, name: str) -> Json:
    try:
        data = json.loads(text.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        raise ChiasmError(
            f"{name}, line {error.lineno}: this is not valid JSON ({error.msg}: column "
            f"{error.colno}). Mend that line. A merge may have left its marks there."
        ) from None
    except (RecursionError, ValueError):
        raise too_deep(name, 1) from None
    has_head = isinstance(data, dict) and isinstance(data.get("sourceLanguage"), str)
    if not (has_head and "strings" in data and _is_sound(data, 0, MAX_DEPTH)):
        raise ChiasmError(
            f"{name}, line 1: this is not a string catalogue, with `sourceLanguage` and `strings` "
            "as Xcode writes them. Save it in Xcode, or give --format json."
        )
    return dict(data)


def _is_sound(value: object, levels: int, room: int) -> bool:
    """Tell whether there are objects and strings wherever a catalogue has them."""
    if not isinstance(value, dict) or not room:
        return False
    if levels:
        return all(_is_sound(own, levels - 1, room - 1) for own in value.values())
    return isinstance(value.get("value", ""), str) and all(
        _is_sound(own, _LEVELS[key], room - 1) for key, own in value.items() if key in _LEVELS
    )
