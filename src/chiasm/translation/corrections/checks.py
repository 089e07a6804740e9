"""What is wrong with a pair that is taught: faults that refuse it, and doubts that warn."""

from chiasm.checks.knowledge import Knowledge
from chiasm.checks.table import faults_of
from chiasm.errors import ChiasmError
from chiasm.formats.unit import Unit
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.source import LONGEST_SENTENCE


def check_side(name: str, text: str) -> None:
    if not isinstance(text, str):
        raise ChiasmError(f"The {name} is a {type(text).__name__}. Give text as a string.")
    if not text.strip():
        raise ChiasmError(f"The {name} is empty. Give a sentence and its translation.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ChiasmError(f"The {name} is not valid Unicode. Check its encoding.") from None


def check_lengths(source: Segment, target: Segment) -> None:
    if (length := max(len(source.tokens), len(target.tokens))) > LONGEST_SENTENCE:
        raise ChiasmError(
            f"The pair has a side of {length:,} words, and the limit is {LONGEST_SENTENCE:,}. "
            "Teach one sentence at a time."
        )


def doubt_of(source: str, target: str, knowledge: Knowledge) -> str | None:
    """Return a warning that names a pair's errors. Refuse one that repeats a placeholder or tag."""
    errors = [f for f in faults_of(Unit(source.strip(), target.strip()), knowledge) if f.is_error]
    for error in errors:
        if error.is_repeat:
            raise ChiasmError(error.message)
    if not errors:
        return None
    outcome = "The pair is learned as it is: if that is a slip, undo it and teach it again."
    return " ".join([*(error.message for error in errors), outcome])
