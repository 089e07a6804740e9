"""The syntax of messages with branches: ICU's, Java's `choice`, and those with bars between."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rapidfuzz.distance import Indel

from chiasm.checks.branches import CHOICE, LIMIT
from chiasm.checks.fault import Fault, quoted
from chiasm.checks.knowledge import Knowledge
from chiasm.checks.reading import readings_of
from chiasm.formats.messages.plurals import CATEGORIES, plural_rule
from chiasm.formats.unit import Unit
from chiasm.text.markup.icu import Choice, Message, parse_message

#: An argument with a type and a style, whatever the words for them.
_TYPED = re.compile(r"\{\s*[^\s{}#,']+\s*,\s*(\w+)\s*,")
_TYPES = ("plural", "selectordinal", "select", "choice", "number", "date", "time")
_EXACT = re.compile(r"=-?[\d.]+")
_COUNT = re.compile(r"\W*(?:n|count|\d)\W*")
#: Two texts are forms of one message if they share this much of their letters.
_LEAST_LIKENESS = 0.6


def check_plurals(unit: Unit, knowledge: Knowledge) -> Iterator[Fault]:
    if "{" in unit.source and (head := CHOICE.search(unit.source)):
        if problem := _syntax_problem(unit, is_java=head[2].lower() == "choice"):
            yield Fault("error", problem)
        elif head[2].lower() != "choice":
            yield from _selector_faults(unit)
    elif "|" in unit.source and _has_forms(unit.source):
        yield from _bar_faults(unit, knowledge.target_language)


def _syntax_problem(unit: Unit, is_java: bool) -> str | None:
    """A target may do without the choice, as a language with one plural form does."""
    source, target = unit.source, unit.target
    if not is_java and parse_message(source) is None:
        return None
    for typed in _TYPED.finditer(target):
        if typed[1].lower() not in _TYPES and typed[1] not in source:
            return f"{quoted(typed[1])} is no keyword of a message. Copy the source's keyword."
    if is_java or not CHOICE.search(target):
        if _open_braces(target) not in (0, _open_braces(source)):
            return "The braces of the message do not pair. Set them as the source does."
        return _choice_problem(target) if is_java and not _choice_problem(source) else None
    if parse_message(target) is None:
        return (
            "The message is not valid ICU. Pair its braces, put a keyword before each branch, "
            "and double an apostrophe that stands before a brace."
        )
    return None


def _open_braces(text: str) -> int:
    return text.count("{") - text.count("}")


def _choice_problem(text: str) -> str | None:
    for head in CHOICE.finditer(text):
        limits = []
        for branch in _java_branches(text, head.end()):
            if not (limit := re.match(LIMIT, branch)):
                return f"The branch {quoted(branch)} has no limit. Start it with one, such as 1#."
            limits.append(float(limit[1].replace("∞", "inf")))
        if limits != sorted(limits):
            return "The limits of the choice do not rise. Put its branches in the source's order."
    return None


def _java_branches(text: str, start: int) -> Iterator[str]:
    depth = 0
    for mark in re.compile("[{}|]").finditer(text, start):
        if depth == 0 and mark[0] != "{":
            yield text[start : mark.start()]
            if mark[0] == "}":
                return
            start = mark.end()
        depth += _open_braces(mark[0])


def _choices(message: Message | None) -> Iterator[tuple[str, str, Choice]]:
    """Yield each choice at any depth, after its argument and its kind."""
    for choice in message.choices.values() if message else ():
        if head := CHOICE.match(choice.branches[0].opening):
            yield head[1], head[2].lower(), choice
        for branch in choice.branches:
            yield from _choices(branch.message)


def _selector_faults(unit: Unit) -> Iterator[Fault]:
    ours = {name: choice for name, _, choice in _choices(parse_message(unit.source))}
    for name, kind, choice in _choices(parse_message(unit.target)):
        selectors = [branch.selector for branch in choice.branches]
        own = [branch.selector for branch in ours[name].branches] if name in ours else selectors
        new = [s for s in selectors if s not in own]
        if kind == "select":  # a language may need more genders, but not other words for them
            wrong = new if set(own) - set(selectors) else []
        else:
            wrong = [s for s in new if s not in CATEGORIES and not _EXACT.fullmatch(s)]
        if wrong:
            message = f"The program never chooses {quoted(wrong[0])}. Copy the source's keyword."
            yield Fault("error", message, None, choice.span)
        elif "other" in own and "other" not in selectors:
            message = f"The choice by {quoted(name)} has no branch “other”. Add it."
            yield Fault("error", message, None, choice.span)
        elif kind == "plural" and _has_lost_number(ours.get(name), choice):
            message = "The branch “other” lacks the number, “#”. Copy it from the source."
            yield Fault("error", message, None, choice.span)


def _has_lost_number(source: Choice | None, target: Choice) -> bool:
    def other(choice: Choice) -> str:
        return "".join(b.message.text for b in choice.branches if b.selector == "other")

    return source is not None and "{#}" in other(source) and "{" not in other(target)


def _has_forms(source: str) -> bool:
    """Tell `one file | {n} files` from a usage line such as `start|stop`."""
    *_, one, other = forms = [form.strip() for form in source.split("|")]
    if len(forms) > 4 or not all(forms) or "\n" in source or one.startswith("-"):
        return False
    return Indel.normalized_similarity(one, other) >= _LEAST_LIKENESS and one != other


def _bar_faults(unit: Unit, language: str | None) -> Iterator[Fault]:
    """vue-i18n and Laravel let each language have its own number of forms."""
    ours, theirs = unit.source.split("|"), unit.target.split("|")
    rule = plural_rule(language)
    if not all(map(str.strip, theirs)):
        yield Fault("error", "A plural form beside “|” is empty. Write each form in full.")
    elif len(theirs) == 1 and not (rule and len(rule.numbers) == 1):
        message = f"The source has {len(ours)} forms with “|” between them. Translate each alone."
        yield Fault("warning", message)
    elif len(theirs) > 1:
        is_parallel = len(ours) == len(theirs)
        for own, form in (
            zip(ours, theirs, strict=True) if is_parallel else [(ours[-1], theirs[-1])]
        ):
            for piece in readings_of(replace(unit, source=own, target=form))[0].placeholders:
                is_spared = form is not theirs[-1] and _COUNT.fullmatch(piece.text)
                if piece.text in unit.target and piece.text not in form and not is_spared:
                    message = f"The form {quoted(form)} lacks {quoted(piece.text)}. Add it."
                    yield Fault("error", message)
