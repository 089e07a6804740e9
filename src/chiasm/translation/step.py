"""One step of a derivation: a rule applied to a span."""

from dataclasses import dataclass

from chiasm.model.rules import WrittenRule


@dataclass(frozen=True)
class Step:
    """A rule applied to the source words `start:end`. `children` fill its gaps X1 and X2.

    In raw text, a final mark is a step of its own.
    """

    rule: WrittenRule
    start: int
    end: int
    children: tuple["Step", ...]
    #: Its target word is the one that the step before it wrote. IBM Model 4 has such steps.
    joined: bool = False

    @property
    def source_places(self) -> list[int]:
        """Return where in the sentence each symbol of the rule's source side starts."""
        places = [self.start]
        for symbol in self.rule.source[:-1]:
            is_word = isinstance(symbol, str)
            places.append(places[-1] + 1 if is_word else self.children[int(symbol) - 1].end)
        return places
