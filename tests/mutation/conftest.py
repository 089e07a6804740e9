"""Seeded damage to sound files. `CHIASM_MUTATIONS=100` tries a hundred times as many."""

import os
import random
import re
from pathlib import Path

import pytest

from chiasm import ChiasmError

SAMPLES = Path(__file__).with_name("samples")
FACTOR = float(os.environ.get("CHIASM_MUTATIONS", "1"))

NUMBERS = ["0", "1", "2", "-1", "63", "40000", "2147483648", "9" * 18, "9" * 5000, "²", "٣"]
NUMBERS += ["nan", "inf", "-inf", "1e15", "-1e15", "1e38", "-3e38", "1e39", "1e-320", "1_0"]
WORDS = ["", "x" * 300, "狗", "İ", "\u0301", "⓿", "utf-16", "idna", "unicode_escape", "undefined"]
WORDS += ["<s>", "</s>", "<unk>", "|||", "[X]", "[X][X]", "[X,2]", "[1]", "0-9", "-LRB-"]
WORDS += ["<g1>", "</g1>", "<x1/>", "<![", "<!", "&#0;", "&#xD800;", "&e;", "\\ud800", "%s", "{}"]
MARKS = [*"\n\r\t\f\0 \u00a0\u0085\u2028\ufeff\uffff\"'\\#=-.,;:()[]{}<>&%|*_`/"]

_PIECE = re.compile(r"-?\d+(?:\.\d+)?|\w+|.", re.DOTALL)
_UNITS = [_PIECE, re.compile(r"\S+|\s+"), re.compile(r"<[^<>]*>|[^<]+|<"), re.compile(r".*\n|.+")]


def _change_a_number(text, rng):
    found = rng.choice([*re.finditer(r"-?\d+(?:\.\d+)?|\Z", text)])
    return text[: found.start()] + rng.choice(NUMBERS) + text[found.end() :]


def _change_a_unit(text, rng):
    """A unit is a word, a field, a tag or a line."""
    units = rng.choice(_UNITS).findall(text) or [""]
    here, there = rng.randrange(len(units)), rng.randrange(len(units))
    odd = rng.choice(rng.choice([NUMBERS, WORDS, MARKS]))
    match rng.randrange(8):
        case 0:
            units[here] = ""
        case 1:
            units[here] = units[there]
        case 2:
            units[here] += units[there]
        case 3:
            units[here], units[there] = units[there], units[here]
        case 4:
            units[here] *= rng.choice([2, 3, 1 + 1200 // len(units[here] or " ")])
        case 5:
            units[here] += odd
        case _:
            units[here] = odd
    return "".join(units)


def mutated(text, rng):
    for _ in range(rng.choice([1, 1, 2, 4])):
        text = rng.choice([_change_a_number, *[_change_a_unit] * 4])(text, rng)
    content = text.encode()
    place = rng.randrange(len(content) + 1)
    flipped = content[:place] + rng.randbytes(1) + content[place + 1 :]
    return rng.choices([content, flipped, content[:place]], [18, 1, 1])[0]


@pytest.fixture
def sample():
    return lambda name: (SAMPLES / name).read_bytes().decode()


@pytest.fixture
def seeds(request):
    """A generator of random numbers for each trial of this test."""
    name = request.node.name
    return lambda count: (random.Random(f"{name} {n}") for n in range(round(count * FACTOR)))


@pytest.fixture
def survives(seeds):
    """Gives `read` the text and then mutants of it, and `use` whatever `read` returns.

    Only `read` may refuse, and its message must name one of `names`.
    """

    def check(text, read, use, names, count):
        use(read(text.encode()))
        accepted = 0
        for seed, rng in enumerate(seeds(count)):
            content = mutated(text, rng)
            try:
                try:
                    result = read(content)
                except ChiasmError as error:
                    assert any(name in str(error) for name in names), error
                    assert len(str(error)) < 1000, "too long to read"
                    continue
                use(result)
            except Exception as error:
                raise AssertionError(f"seed {seed} gives {content!r}") from error
            accepted += 1
        assert accepted, "every mutant was refused"

    return check
