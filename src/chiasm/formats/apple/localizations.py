"""One key of a string catalogue: the strings that a language is to have, and their sources.

A localization has a `stringUnit`, or else `variations` by plural or by device, each of which is a
localization again. Its `substitutions` are plurals, which its strings name as in `%#@files@`.
Each language has a shape of its own, and a translator's outranks the source's.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from chiasm.formats.apple.directives import directives_in
from chiasm.formats.apple.json_text import Json
from chiasm.formats.messages.plurals import CATEGORIES, PluralRule

_SUBSTITUTION = re.compile(r"%(?:\d+\$)?#@([^@\s]+)@")


@dataclass(frozen=True)
class Leaf:
    #: The keys from the localization down to what holds its `stringUnit`.
    path: tuple[str, ...]
    source: str
    #: The source of its plural's `other`.
    general_source: str
    target: str
    state: str

    @property
    def category(self) -> str | None:
        return self.path[-1] if self.path[-2:-1] == ("plural",) else None


def leaves_of(source: Json, target: Json, rule: PluralRule | None) -> list[Leaf]:
    """Where two languages substitute different things, their strings are spelled out in full."""
    leaves, names = [], set[str]()
    for leaf in _leaves(source, source, target, (), rule):
        own = set(_SUBSTITUTION.findall(leaf.source))
        if leaf.target and own != set(_SUBSTITUTION.findall(leaf.target)):
            whole = _spelled_out(leaf.source, source)
            leaf = replace(leaf, source=whole, target=_spelled_out(leaf.target, target))
        else:
            names |= own
        leaves.append(leaf)
    for name, ours in source.get("substitutions", {}).items():
        if name in names:
            theirs = target.get("substitutions", {}).get(name, {})
            leaves += _leaves(ours, ours, theirs, ("substitutions", name), rule)
    return leaves


def put(target: Json, source: Json, leaf: Leaf, text: str, state: str) -> None:
    """Write a string into a localization. A new substitution takes the source's argument."""
    holder = target
    for key in leaf.path:
        if key == "variations" and not _value(holder):
            holder.pop("stringUnit", None)
        holder = holder.setdefault(key, {})
    holder.setdefault("stringUnit", {}).update(state=state, value=text)
    if leaf.path[:1] == ("substitutions",):
        ours, theirs = (side["substitutions"][leaf.path[1]] for side in (source, target))
        for key in ours.keys() - theirs.keys() - {"variations", "stringUnit"}:
            theirs[key] = ours[key]


def _leaves(
    source: Json, general: Json, target: Json, path: tuple[str, ...], rule: PluralRule | None
) -> Iterator[Leaf]:
    shape = target if _variations(target) or _value(target) else source
    if not _variations(shape):
        state = target.get("stringUnit", {}).get("state", "new")
        yield Leaf(path, _general_text(source), _general_text(general), _value(target), state)
    for kind in _variations(shape):
        ours, theirs = _variations(source).get(kind, {}), _variations(target).get(kind, {})
        other: Json = ours.get("other", source)
        for case in _cases(kind, ours, theirs, rule):
            own: Json = ours.get(case, other)
            needs_number = kind == "plural" and rule and rule.serves_several(case)
            if needs_number and _count_directives(own) < _count_directives(other):
                own = other
            below = (*path, "variations", kind, case)
            yield from _leaves(own, other, theirs.get(case, {}), below, rule)


def _cases(kind: str, ours: Json, theirs: Json, rule: PluralRule | None) -> list[str]:
    """Beside a translator's cases, add only those that the language cannot do without."""
    is_theirs = any(
        own.get("stringUnit", {}).get("state") == "translated" for own in theirs.values()
    )
    optional = set() if is_theirs else set(ours)
    if kind != "plural":
        return sorted(optional | set(theirs), key=lambda case: (case == "other", case))
    if rule:
        optional = (optional & {"zero"}) | {c for c, numbers in rule.numbers.items() if numbers}
    return [c for c in CATEGORIES if c in optional or c in theirs or c == "other"]


def _spelled_out(text: str, localization: Json) -> str:
    def general_form(found: re.Match[str]) -> str:
        if not (own := localization.get("substitutions", {}).get(found[1])):
            return found[0]
        place = f"{own['argNum']}$" if "argNum" in own else ""
        return _general_text(own).replace("%arg", f"%{place}{own.get('formatSpecifier', 'lld')}")

    return _SUBSTITUTION.sub(general_form, text)


def _count_directives(localization: Json) -> int:
    return len(directives_in(_general_text(localization)))


def _general_text(localization: Json) -> str:
    for cases in _variations(localization).values():
        return _general_text(cases.get("other") or next(iter(cases.values())))
    return _value(localization)


def _variations(localization: Json) -> dict[str, Json]:
    return {kind: cases for kind, cases in localization.get("variations", {}).items() if cases}


def _value(localization: Json) -> str:
    value: str = localization.get("stringUnit", {}).get("value", "")
    return value
