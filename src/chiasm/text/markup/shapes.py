"""The shapes of token and of whole value that a memory's translators always copy.

A shape is written as an example of itself. `A` is one capital, `AA` several, `a` any small letters
and `9` any digits, so `H264` has the shape `A9`. After a symbol, a whole name is `name`, or `NAME`
if it has only capitals: `@name`, `[[NAME]]`. All other characters stand for themselves.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from typing_extensions import Self

from chiasm.text.form.accelerators import MARKS
from chiasm.text.markup.placeholders import MarkupKind, blanked, find_markup

_LEAST_SHARE = 0.95
#: Examples with different letters. A symbol is evidence by itself, so such a shape needs fewer.
_FEWEST_EXAMPLES, _FEWEST_WITH_SYMBOL = 5, 3
#: Where more words than this are copied, as between two kinds of English, copying tells nothing.
_MOST_COPIED_WORDS = 0.5
_LONGEST_VALUE, _SAMPLED_WORDS = 60, 2000

_IN_WORD = "0-9A-Za-zÀ-ÖØ-öø-ɏ"
_SYMBOL = r"[!#$%&*+:<=>?@\[\\\]^_{|}~§¤£€]"
_TOKEN = re.compile(
    rf"(?<![{_IN_WORD}])(?P<before>\(\(|{_SYMBOL}{{0,4}})"
    r"(?P<core>[0-9A-Za-z]{1,40}(?:[-_./:=][0-9A-Za-z]{1,40}){0,8})"
    rf"(?![{_IN_WORD}])(?P<after>\)\)|{_SYMBOL}{{0,4}})"
)
_MIRRORED = str.maketrans("([{<", ")]}>")
_RUNS = {"AA": "[A-Z]{2,40}", "A": "[A-Z]", "a": "[a-z]{1,40}", "9": "[0-9]{1,40}"}
_RUN = re.compile("|".join(f"({run})" for run in _RUNS.values()))
_PLAIN_WORD = re.compile("AA|A|a|Aa")
_NAMED = re.compile(r"(\W+|_+)(name|NAME|9)(\W*|_*)")
_PART = "[-_./:](?:AA|Aa|A|a|9)"
_REPEATED_PART = re.compile(rf"({_PART})\1+(?![Aa9])")


@dataclass(frozen=True)
class CopiedShapes:
    """Plain JSON, so that a model folder shows them."""

    tokens: Sequence[str] = ()
    values: Sequence[str] = ()
    #: The few tokens and values of these shapes that a translator did change. They stay free.
    exceptions: Sequence[str] = ()

    @classmethod
    def learn(cls, pairs: Sequence[tuple[str, str]]) -> Self:
        if _copies_words(pairs):
            return cls()
        tokens = [(*token, token[1] in t) for s, t in pairs for token in _unprotected_tokens(s)]
        values = [(_value_shape(s), s.strip(), s.strip() == t.strip()) for s, t in pairs]
        of_tokens = [shape for shape in _always_copied(tokens) if _is_alike(_pattern(shape), pairs)]
        of_values = _always_copied(row for row in values if row[0])
        exceptions = {
            example
            for rows, shapes in ((tokens, of_tokens), (values, of_values))
            for shape, example, is_copied in rows
            if not is_copied and shape in shapes
        }
        return cls(of_tokens, of_values, sorted(exceptions))

    @property
    def patterns(self) -> tuple[re.Pattern[str], ...]:
        """What finds the tokens."""
        return tuple(_pattern(shape, *self.exceptions) for shape in self.tokens)

    @property
    def value_patterns(self) -> tuple[re.Pattern[str], ...]:
        """What finds a whole source that is to be copied. A target may look so by chance."""
        return tuple(_value_pattern(shape, *self.exceptions) for shape in self.values)

    def has_value(self, text: str) -> bool:
        return any(pattern.match(text.strip()) for pattern in self.value_patterns)


def _copies_words(pairs: Sequence[tuple[str, str]]) -> bool:
    sample = pairs[:: 1 + len(pairs) // _SAMPLED_WORDS]
    copied = [w in t for s, t in sample for w in s.split() if w.isalpha() and len(w) > 3]
    return sum(copied) > _MOST_COPIED_WORDS * len(copied)


def _runs(text: str) -> str:
    return _RUN.sub(lambda run: [*_RUNS][(run.lastindex or 1) - 1], text)


def _value_shape(text: str) -> str:
    """Return nothing for what may be prose. `a-a` also stands for `a-a-a`."""
    text = text.strip()
    if len(text) > _LONGEST_VALUE or " " in text or not text.isascii() or text[:1] in MARKS:
        return ""
    shape = _REPEATED_PART.sub(r"\1", _runs(text))
    return shape if re.search("[Aa]", shape) and shape.rstrip(".:!?") != "Aa" else ""


def _unprotected_tokens(text: str) -> Iterator[tuple[str, str]]:
    """Yield the shape and the text of each token that is neither a plain word nor markup."""
    found = find_markup(text)
    words = [item for item in found if item.kind in (MarkupKind.VARIABLE, MarkupKind.NAME)]
    held = {place for item in words for place in range(item.start, item.end)}
    rest = blanked(text, set(found).difference(words))
    for token in _TOKEN.finditer(rest):
        before, core, after = token.groups()
        if before:
            mirrored = before[::-1].translate(_MIRRORED)
            after = after[: len(after) - len(after.lstrip(mirrored))]
            name = "9" if core.isdigit() else "NAME" if core.isupper() else "name"
            shape = "" if before in MARKS and not after else before + name + after
        elif core.isalpha() and (core.islower() or core.istitle() or core.isupper()):
            continue
        else:
            after, shape = "", _runs(core)
            shape = shape if re.search("[Aa]", shape) and "_" not in shape else ""
        start, end = token.start(), token.end("core") + len(after)
        if shape and not _PLAIN_WORD.fullmatch(shape) and not held.issuperset(range(start, end)):
            yield shape, text[start:end]


def _always_copied(rows: Iterable[tuple[str, str, bool]]) -> list[str]:
    """Choose from rows of a shape, an example and whether it was copied."""
    counts, examples = Counter[tuple[str, bool]](), defaultdict[str, set[str]](set)
    for shape, example, is_copied in rows:
        counts[shape, is_copied] += 1
        if is_copied:
            has_letters = any(map(str.isalpha, example))
            examples[shape].add(re.sub(r"\d", "", example) if has_letters else example)
    return sorted(
        shape
        for shape, own in examples.items()
        if len(own) >= (_FEWEST_WITH_SYMBOL if _NAMED.fullmatch(shape) else _FEWEST_EXAMPLES)
        and counts[shape, True] >= _LEAST_SHARE * (counts[shape, True] + counts[shape, False])
    )


def _is_alike(pattern: re.Pattern[str], pairs: Sequence[tuple[str, str]]) -> bool:
    """Say whether a pattern finds the same on both sides, as it must to mask them."""
    found = ((set(pattern.findall(s)), set(pattern.findall(t))) for s, t in pairs)
    agreed = [ours == theirs for ours, theirs in found if ours or theirs]
    return bool(agreed) and sum(agreed) >= _LEAST_SHARE * len(agreed)


@lru_cache(1 << 10)
def _pattern(shape: str, *exceptions: str) -> re.Pattern[str]:
    if named := _NAMED.fullmatch(shape):
        before, name, after = named.groups()
        letters = {"name": "0-9A-Za-z", "NAME": "0-9A-Z", "9": "0-9"}[name]
        # A hyphen that follows an open name may be the target's, as in `@name-Datei`.
        core = rf"[{letters}]{{1,40}}(?:[{'-' * bool(after)}_.][{letters}]{{1,40}}){{0,8}}"
        first = {"name": "(?=[-\\w.]{0,80}[a-z])", "NAME": "(?=[-\\w.]{0,80}[A-Z])", "9": ""}[name]
        body = re.escape(before) + first + core + re.escape(after)
    else:
        after, body = "", _expression(shape)
    end = "" if after else rf"(?![{_IN_WORD}]|[-.:/]\d)"
    return re.compile(rf"(?<![{_IN_WORD}]){_none_of(exceptions, end)}{body}{end}")


@lru_cache(1 << 10)
def _value_pattern(shape: str, *exceptions: str) -> re.Pattern[str]:
    parts = enumerate(re.split(f"({_PART})", shape))
    body = "".join(f"(?:{_expression(p)})+" if place % 2 else _expression(p) for place, p in parts)
    return re.compile(r"\A" + _none_of(exceptions, r"\Z") + body + r"\Z")


def _expression(shape: str) -> str:
    return "".join(_RUNS.get(run, re.escape(run)) for run in re.findall("AA|.", shape))


def _none_of(texts: Sequence[str], end: str) -> str:
    return f"(?!(?:{'|'.join(map(re.escape, texts))}){end})" if texts else ""
