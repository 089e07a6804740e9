"""Giving the plurals of an ICU message the branches that the target language needs."""

import re

from chiasm.formats.messages.plurals import PluralRule
from chiasm.text.markup.icu import Branch, Choice, Message, parse_message

_PLURAL = re.compile(r"\{[^,]*,\s*plural\s*,", re.IGNORECASE)


def with_all_branches(text: str, rule: PluralRule | None) -> str:
    """Add each missing category as a copy of `other`, for the translator to inflect."""
    message = parse_message(text)
    return message.written(str) if rule and message and _complete(message, rule, 0) else text


def _complete(message: Message, rule: PluralRule, depth: int) -> bool:
    """Return whether anything was added. Copies multiply, so only two levels of plurals get any."""
    has_grown = False
    for choice in message.choices.values() if depth < 2 else ():
        is_plural = bool(_PLURAL.match(choice.branches[0].opening))
        for branch in choice.branches:
            has_grown |= _complete(branch.message, rule, depth + is_plural)
        has_grown |= is_plural and _add_branches(choice, rule)
    return has_grown


def _add_branches(choice: Choice, rule: PluralRule) -> bool:
    selectors = [branch.selector for branch in choice.branches]
    missing = [
        category
        for category, numbers in rule.numbers.items()
        if category not in selectors
        and not (numbers and all(f"={number}" in selectors for number in numbers))
    ]
    if not missing or "other" not in selectors:
        return False
    place = selectors.index("other")
    other = choice.branches[place]
    before, _, after = other.opening.rpartition("other")
    choice.branches[place : place + 1] = [
        Branch(name, ("} " if index else before) + name + after, other.message)
        for index, name in enumerate([*missing, "other"])
    ]
    return True
