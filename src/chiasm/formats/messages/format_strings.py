"""Keeping a draft of a format string usable with the arguments of its source."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass


class FormatSyntax(ABC):
    """How one programming language spells the directives in a message."""

    def read(self, message: str) -> str:
        """Return the text to translate, or to learn from."""
        return message

    @abstractmethod
    def pattern(self, source: str) -> re.Pattern[str]:
        """Return what must come through unchanged in `read(source)`."""

    @abstractmethod
    def arguments(self, message: str) -> Counter[str]:
        """Count the directives that a translation must have too, in a spelling that compares."""

    @abstractmethod
    def fit(self, draft: str, source: str) -> str | None:
        """Make `draft` take the arguments of `source`. Return None if it cannot."""

    def may_stand_for(self, message: str, plural: str) -> bool:
        """Tell whether gettext accepts a message's arguments in a form that serves few numbers."""
        ours, theirs = self.arguments(message), self.arguments(plural)
        return ours <= theirs and (theirs - ours).total() <= 1


@dataclass(frozen=True)
class Directives(FormatSyntax):
    """A syntax in which one expression finds each directive and each stray special character.

    The expression may have three groups. `free` is what takes no argument, such as `%%`. `name`
    says which argument is taken. `place` does too, but a translator may add it, as in `%2$s`.
    A directive with neither takes the next argument.
    """

    expression: str
    #: Spells as plain text a match that the source lacks, or gives None if nothing can.
    escape: Callable[[str], str | None]
    #: Finds a directive that even the form for 1 must have, if `msgid_plural` does.
    needed: str | None = None
    #: Finds the directives that a translation may do without.
    optional: str | None = None

    def pattern(self, source: str = "") -> re.Pattern[str]:
        return re.compile(self.expression, re.DOTALL)

    def arguments(self, message: str) -> Counter[str]:
        return _counted(self._directives(message))

    def fit(self, draft: str, source: str) -> str | None:
        """Escape what is no directive of the source, and put those that go by turn in order."""
        if self.optional and not re.search(self.optional, draft):
            source = re.sub(self.optional, "", source)
        wanted = self.arguments(source)
        pieces: list[str] = []
        ours: dict[int, re.Match[str]] = {}
        done = 0
        while found := self.pattern().search(draft, done):
            pieces.append(draft[done : found.start()])
            piece: str | None = found[0]
            if _unnumbered(found) in wanted:
                ours[len(pieces)] = found
            elif not _group(found, "free"):
                piece = self.escape(found[0])
            if piece is None:
                return None
            pieces.append(piece)
            done = found.end()
        if _counted(ours.values()) != wanted:
            return None
        for place, directive in _in_turn(ours, self._directives(source)):
            pieces[place] = directive
        return "".join(pieces) + draft[done:]

    def may_stand_for(self, message: str, plural: str) -> bool:
        ours, theirs = (
            [d[0] for d in sorted(self._directives(text), key=_argument_order)]
            for text in (message, plural)
        )
        lacking = self.arguments(plural) - self.arguments(message)
        if self.needed and any(re.match(self.needed, directive) for directive in lacking):
            return False
        is_named = all(_group(found, "name") for found in self._directives(plural))
        keeps_turns = not lacking or is_named or ours == theirs[: len(ours)]
        return keeps_turns and super().may_stand_for(message, plural)

    def _directives(self, message: str) -> list[re.Match[str]]:
        return [found for found in self.pattern().finditer(message) if not _group(found, "free")]


def _group(found: re.Match[str], name: str) -> str:
    return found.groupdict().get(name) or ""


def _argument_order(found: re.Match[str]) -> str:
    """Return a key that puts numbered directives in order, and leaves the others in their turns."""
    return _group(found, "place") or (found[0] if _group(found, "name") else "")


def _unnumbered(found: re.Match[str]) -> str:
    return found[0].replace(_group(found, "place"), "", 1)


def _counted(directives: Iterable[re.Match[str]]) -> Counter[str]:
    """Count directives. One with a name may be repeated at will, and so counts once."""
    counts: Counter[str] = Counter()
    for found in directives:
        counts[_unnumbered(found)] = 1 if _group(found, "name") else counts[_unnumbered(found)] + 1
    return counts


def _in_turn(
    ours: dict[int, re.Match[str]], theirs: list[re.Match[str]]
) -> Iterable[tuple[int, str]]:
    """Return what to write at the places of the draft's directives that go by turn."""
    turns = [place for place, d in ours.items() if not _group(d, "name") + _group(d, "place")]
    if not turns:
        return ()
    wanted = [d[0] for d in theirs if not _group(d, "name") + _group(d, "place")]
    if sorted(ours[place][0] for place in turns) != sorted(wanted):
        turns = [place for place, d in ours.items() if not _group(d, "name")]
        wanted = [d[0] for d in theirs if not _group(d, "name")]
    return zip(turns, wanted, strict=False)


_ELEMENT = r"\{\d(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_JAVA_PIECE = re.compile(rf"''|'(?:[^']|'')*(?:'|\Z)|{_ELEMENT}")
_JAVA_ARGUMENT = re.compile(r"\{\d+(?:,\w+)?")


class MessageFormat(FormatSyntax):
    """Java's `MessageFormat`, in which `''` is an apostrophe, and a lone one quotes braces."""

    def read(self, message: str) -> str:
        return _JAVA_PIECE.sub(
            lambda found: found[0] if _has_braces(found[0]) else found[0].replace("''", "'"),
            message,
        )

    def pattern(self, source: str) -> re.Pattern[str]:
        return re.compile(f"(?P<free>{_literals(source)})|(?P<element>{_ELEMENT})")

    def arguments(self, message: str) -> Counter[str]:
        found = map(_JAVA_ARGUMENT.match, _JAVA_PIECE.findall(message))
        return Counter({argument[0] for argument in found if argument})

    def fit(self, draft: str, source: str) -> str | None:
        def escaped(found: re.Match[str]) -> str:
            return found["kept"] or (f"'{found['braces']}'" if found["braces"] else "''")

        kept = f"{_literals(source)}|{_ELEMENT}"
        draft = re.sub(rf"(?P<kept>{kept})|(?P<braces>(?:(?!{kept})[{{}}])+)|''?", escaped, draft)
        return draft if self.arguments(draft) == self.arguments(source) else None


def is_message_format(pattern: re.Pattern[str]) -> bool:
    return "element" in pattern.groupindex


def quotations_in(message: str) -> list[str]:
    """Return what `MessageFormat` takes as quoted: all from a lone apostrophe to the next."""
    return [piece for piece in _JAVA_PIECE.findall(message) if piece[0] == "'" and piece != "''"]


def _literals(source: str) -> str:
    """Return an expression for the source's quoted braces.

    Once read, `''{0}''` looks like the literal `'{0}'`: only the source tells which it is.
    """
    literals = sorted(set(filter(_has_braces, quotations_in(source))), reverse=True)
    return "|".join(map(re.escape, literals)) or "(?!)"


def _has_braces(text: str) -> bool:
    return "{" in text or "}" in text
