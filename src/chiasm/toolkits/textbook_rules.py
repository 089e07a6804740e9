"""Rules as the papers and textbooks print them: `X -> <the X1, der X1>`, or `X → ⟨ a , b ⟩`."""

import re

from chiasm.toolkits.rule_reader import RuleError

_START = re.compile(r"\s*\[?(?P<left>\w+)\]?\s*(?:-{1,2}>|→)\s*[<⟨\u2329\u3008]")
_END = re.compile(r"(?P<sides>.*)[>⟩\u232a\u3009](?P<features>.*)")
#: What may divide the sides, the plainest first. A comma may also be a word, or part of one.
_DIVIDERS = tuple(map(re.compile, (r"(?<=\S),(?= )", r"(?<!\S),(?!\S)", r"(?<!\[[XS]),")))
_GAP = re.compile(r"(?<!\S)([XS])(?:_?([1-9])|([₁-₉]))(?!\S)")


def is_textbook_rule(line: str) -> bool:
    return _START.match(line) is not None


def as_fields(fields: list[str]) -> list[str]:
    """Rewrite a textbook's rule as the fields of `[X] ||| source ||| target ||| features`."""
    if not (start := _START.match(fields[0])):
        return fields
    if not (end := _END.fullmatch(fields[0], start.end())):
        raise RuleError("the rule has no closing `>`. Write it as `X -> <the X1, der X1>`.")
    left, features = start["left"], end["features"].strip()
    sides = [_with_brackets(side, left) for side in _sides(end["sides"])]
    return [f"[{left}]", *sides, *([features] if features else []), *fields[1:]]


def _sides(text: str) -> list[str]:
    sides = next((parts for comma in _DIVIDERS if len(parts := comma.split(text)) > 1), [])
    if len(sides) != 2:
        raise RuleError(
            "one comma must divide source from target. Put a space on both sides of a comma that "
            "is a word, and none before the one that divides: `X -> <yes , sir, ja , Herr>`."
        )
    return [side.strip() for side in sides]


def _with_brackets(side: str, left: str) -> str:
    """Write X1 as [X,1]. Outside the glue, S1 is a word."""

    def written(gap: re.Match[str]) -> str:
        number = gap[2] or ord(gap[3]) - ord("₀")
        return f"[{gap[1]},{number}]" if gap[1] in ("X", left) else gap[0]

    return _GAP.sub(written, side)
