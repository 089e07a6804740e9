"""ICU messages that choose among branches: `plural`, `select` and `selectordinal`.

    You have {n, plural, one {# file} other {# files}}.

is taken apart into the texts `You have {#n}.`, `{#} file` and `{#} files`. In these, a *stand-in*
in braces takes the place of each piece of syntax, so a model reads it as a placeholder. No valid
message holds `{#`. Apostrophes follow ICU's default mode: two are one, and a lone one starts a
quotation only before a special character.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from chiasm.text.span import Span

_DEEPEST = 20
_NUMBER = "{#}"
_NAME = r"[^\s{}#,']+"
_CHOICE = re.compile(
    rf"\{{\s*(?P<name>{_NAME})\s*,\s*(?P<kind>plural|selectordinal|select)\s*,"
    r"(?:\s*offset\s*:\s*[\d.]+)?",
    re.IGNORECASE,
)
_SELECTOR = re.compile(r"\s*([^\s{}]+)\s*\{")
_END = re.compile(r"\s*\}")
_PLAIN = rf"\{{\s*{_NAME}\s*\}}"
_ARGUMENT = re.compile(
    rf"{_PLAIN}|\{{\s*(?P<name>{_NAME})\s*,(?:[^{{}}']|'[^']*'|\{{[^{{}}]*\}})*\}}"
)
_STAND_IN = re.compile(r"\{#[^\s{}]*\}")
_KEPT = re.compile(rf"({_STAND_IN.pattern}|{_PLAIN})")
#: By whether `#` is special, as it is inside a plural.
_PIECES = {
    False: re.compile(r"''|'(?P<quoted>[{}](?:[^']|'')*)'?|[{}]|[^{}']+|'"),
    True: re.compile(r"''|'(?P<quoted>[{}#](?:[^']|'')*)'?|[{}#]|[^{}#']+|'"),
}


@dataclass(frozen=True)
class Branch:
    selector: str
    #: The syntax between the branch before and this one's text.
    opening: str
    message: "Message"


@dataclass(frozen=True)
class Choice:
    #: In the whole message.
    span: Span
    branches: list[Branch]
    closing: str


@dataclass
class Message:
    """A whole message, or a branch of one."""

    is_in_plural: bool
    text: str = ""
    #: What each stand-in stands for: a choice, an argument with a type, or text in quotes.
    choices: dict[str, Choice] = field(default_factory=dict)
    arguments: dict[str, str] = field(default_factory=dict)
    literals: dict[str, str] = field(default_factory=dict)
    doubles_apostrophes: bool = False

    @property
    def spans(self) -> list[Span]:
        return [choice.span for choice in self.choices.values()]

    def texts(self) -> Iterator[str]:
        """Yield what there is to translate, without outer white space."""
        if self._has_words():
            yield self.text.strip()
        for choice in self.choices.values():
            for branch in choice.branches:
                yield from branch.message.texts()

    def written(self, translate: Callable[[str], str]) -> str:
        """Spell the message with each of its `texts` translated.

        A translation that has lost a piece of syntax is not used.
        """
        text = self.text
        if self._has_words() and self._fits(translation := translate(text.strip()).strip()):
            text = text.replace(text.strip(), translation, 1)
        parts, run = [], ""
        for place, piece in enumerate(_KEPT.split(text)):
            if place % 2 and piece not in self.literals:
                parts += [self._escaped(run), self._syntax(piece, translate)]
                run = ""
            else:
                run += self.literals.get(piece, piece)
        return "".join(parts) + self._escaped(run)

    def _has_words(self) -> bool:
        return any(map(str.isalpha, _KEPT.sub("", self.text)))

    def _fits(self, translation: str) -> bool:
        ours, theirs = (Counter(_STAND_IN.findall(text)) for text in (self.text, translation))
        if self.is_in_plural:  # one language may need the number where another does not
            del ours[_NUMBER], theirs[_NUMBER]
        return bool(translation) and ours == theirs

    def _syntax(self, piece: str, translate: Callable[[str], str]) -> str:
        if choice := self.choices.get(piece):
            branches = (b.opening + b.message.written(translate) for b in choice.branches)
            return "".join(branches) + choice.closing
        return "#" if piece == _NUMBER else self.arguments.get(piece, piece)

    def _escaped(self, text: str) -> str:
        special = "[{}#]" if self.is_in_plural else "[{}]"
        apostrophes = "'+" if self.doubles_apostrophes else rf"'+(?={special}|\Z)|'{{2,}}"

        def spelt(found: re.Match[str]) -> str:
            doubled = found[0].replace("'", "''")
            return f"'{doubled}'" if found[1] else doubled

        return re.sub(rf"({special}(?:\S*{special})?'*)|{apostrophes}", spelt, text)


def parse_message(text: str) -> Message | None:
    """Take a message apart. Return None if it has no choice, or is not well formed."""
    if "{" not in text or not _CHOICE.search(text):
        return None
    try:
        message, end = _message(text, 0, False, 0)
    except ValueError:
        return None
    return message if end == len(text) and message.choices else None


def paired_branches(source: str, target: str) -> Iterator[tuple[str, str]]:
    """Yield the texts of the branches that translate each other, if both sides are messages."""
    if (ours := parse_message(source)) and (theirs := parse_message(target)):
        yield from _paired(ours, theirs)


def _paired(source: Message, target: Message) -> Iterator[tuple[str, str]]:
    """A selector that only the target has, such as Polish `few`, translates `other`."""
    for name, choice in source.choices.items():
        sources = {branch.selector: branch.message for branch in choice.branches}
        for branch in target.choices[name].branches if name in target.choices else ():
            if own := sources.get(branch.selector) or sources.get("other"):
                if own.text.strip() and branch.message.text.strip():
                    yield own.text.strip(), branch.message.text.strip()
                yield from _paired(own, branch.message)


def _message(text: str, place: int, is_in_plural: bool, depth: int) -> tuple[Message, int]:
    """Read up to a closing brace or the end, and return that place too."""
    message = Message(is_in_plural, doubles_apostrophes="''" in text)
    parts, names = [], Counter[str]()

    def stand_in(name: str) -> str:
        names[name] += 1
        parts.append(f"{{#{name}}}" if name and names[name] == 1 else f"{{#{name},{names[name]}}}")
        return parts[-1]

    while (piece := _PIECES[is_in_plural].match(text, place)) and piece[0] != "}":
        end = piece.end()
        if piece["quoted"]:
            message.literals[stand_in("")] = piece["quoted"].replace("''", "'")
        elif piece[0] != "{":
            is_number = is_in_plural and piece[0] == "#"
            parts.append(_NUMBER if is_number else piece[0].replace("''", "'"))
        elif head := _CHOICE.match(text, place):
            choice = message.choices[stand_in(head["name"])] = _choice(head, is_in_plural, depth)
            end = choice.span[1]
        elif argument := _ARGUMENT.match(text, place):
            end = argument.end()
            if argument["name"]:
                message.arguments[stand_in(argument["name"])] = argument[0]
            else:
                parts.append(argument[0])
        else:
            raise ValueError("a brace that starts no argument")
        place = end
    message.text = "".join(parts)
    return message, place


def _choice(head: re.Match[str], is_in_plural: bool, depth: int) -> Choice:
    text, (done, place) = head.string, head.span()
    is_in_plural = is_in_plural or head["kind"].lower() != "select"
    branches = []
    while depth < _DEEPEST and (selector := _SELECTOR.match(text, place)):
        message, end = _message(text, selector.end(), is_in_plural, depth + 1)
        branches.append(Branch(selector[1], text[done : selector.end()], message))
        done, place = end, end + 1
    closing = _END.match(text, place)
    if closing is None or not branches:
        raise ValueError("a choice that is not closed, or has no branch")
    return Choice((head.start(), closing.end()), branches, text[done : closing.end()])
