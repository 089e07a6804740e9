"""The `choice` of Java's `MessageFormat`, as in `{0,choice,0#no layers|1#one layer|1<{0} layers}`.

`ChoiceFormat` reads a branch first, and takes two apostrophes for one. If the branch has a brace,
`MessageFormat` then reads it again, and so an apostrophe is written four times there.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from chiasm.text.markup.placeholders import has_words
from chiasm.text.span import Span

_ARGUMENT = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_CHOICE = re.compile(rf"(\{{\s*\w+\s*,\s*choice\s*,)((?:[^{{}}]|{_ARGUMENT})+)\}}", re.IGNORECASE)
_BRANCH = re.compile(rf"(\s*[-+]?(?:[\d.]+|∞)\s*[#<≤])((?:'[^']*'|{_ARGUMENT}|[^'|{{}}])*)(\||\Z)")
_IN_BRANCH = re.compile(rf"({_ARGUMENT})|'|[|#<≤]+")
_STAND_IN = re.compile(r"\{#(\d+)\}")


@dataclass(frozen=True)
class ChoiceMessage:
    #: With a stand-in such as `{#0}` for each choice.
    frame: str
    choices: list[re.Match[str]]

    @property
    def spans(self) -> list[Span]:
        return [choice.span() for choice in self.choices]

    def texts(self) -> Iterator[str]:
        branches = (branch for choice in self.choices for branch in _BRANCH.finditer(choice[2]))
        texts = [self.frame.replace("''", "'"), *(_read(branch[2]) for branch in branches)]
        return (text.strip() for text in texts if has_words(text))

    def written(self, translate: Callable[[str], str]) -> str:
        def translated(text: str) -> str:
            own = text.strip()
            return text.replace(own, translate(own).strip() or own, 1) if has_words(own) else text

        def branch(found: re.Match[str]) -> str:
            text = _read(found[2])
            return found[1] + _spelt(translated(text)) + found[3] if text else found[0]

        def choice(stand_in: re.Match[str]) -> str:
            own = self.choices[int(stand_in[1])]
            return own[1] + _BRANCH.sub(branch, own[2]) + "}"

        frame = translated(self.frame.replace("''", "'"))
        if sorted(_STAND_IN.findall(frame)) != sorted(_STAND_IN.findall(self.frame)):
            frame = self.frame
        elif "''" in self.frame or "'" not in self.frame:  # or a file has undone the doubling
            frame = frame.replace("'", "''")
        return _STAND_IN.sub(choice, frame)


def parse_choices(text: str) -> ChoiceMessage | None:
    """Return None if a message has no choice, or one that is not well formed."""
    choices = list(_CHOICE.finditer(text)) if "{" in text and "{#" not in text else []
    if not choices or not all(_is_well_formed(choice[2]) for choice in choices):
        return None
    stand_ins = (f"{{#{number}}}" for number in range(len(choices)))
    return ChoiceMessage(_CHOICE.sub(lambda _: next(stand_ins), text), choices)


def _is_well_formed(branches: str) -> bool:
    place = 0
    while branch := _BRANCH.match(branches, place):
        place = branch.end()
    return place == len(branches)


def _apostrophe(text: str) -> str:
    return "''''" if "{" in text else "''"


def _read(branch: str) -> str:
    """Return a branch's text, or nothing if it has quoted text and so must stay as it is."""
    pieces = branch.split(_apostrophe(branch))
    return "" if any("'" in piece for piece in pieces) else "'".join(pieces)


def _spelt(text: str) -> str:
    apostrophe = _apostrophe(text)
    return _IN_BRANCH.sub(lambda m: m[1] or (apostrophe if m[0] == "'" else f"'{m[0]}'"), text)
