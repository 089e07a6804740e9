"""What is wrong with a pair that is taught: faults that refuse it, and doubts that warn."""

import re
from collections import Counter

from chiasm.errors import ChiasmError
from chiasm.text.markup.icu import parse_message
from chiasm.translation.decoding.segment import Segment
from chiasm.translation.decoding.source import LONGEST_SENTENCE

#: A translation may number the arguments of printf, to reorder them.
_POSITION = re.compile(r"(?<=^%)\d+\$")
_ARGUMENT = re.compile(r"\{\s*(\w+)\s*,")


def check_side(name: str, text: str) -> None:
    if not isinstance(text, str):
        raise ChiasmError(f"The {name} is a {type(text).__name__}. Give text as a string.")
    if not text.strip():
        raise ChiasmError(f"The {name} is empty. Give a sentence and its translation.")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ChiasmError(f"The {name} is not valid Unicode. Check its encoding.") from None


def check_pair(source: Segment, target: Segment) -> None:
    if (length := max(len(source.tokens), len(target.tokens))) > LONGEST_SENTENCE:
        raise ChiasmError(
            f"The pair has a side of {length:,} words, and the limit is {LONGEST_SENTENCE:,}. "
            "Teach one sentence at a time."
        )
    ours, theirs = _markup_of(source), _markup_of(target)
    for text in theirs - ours:
        if text in ours and not text.startswith(("&", "%%")):  # those only spell a character
            raise ChiasmError(
                f"The target has {text} {theirs[text]} times, and the source has {ours[text]}. "
                "Give each placeholder and tag no more often than the source does."
            )


def _markup_of(segment: Segment) -> Counter[str]:
    markup = segment.markup
    tags = (element.opening for element in markup.elements if element.closing)
    return Counter([*(p.text for p in markup.placeholders), *(tag.text.strip() for tag in tags)])


def markup_doubt(source: Segment, target: Segment) -> str | None:
    """Return a warning that names each placeholder or tag which only one side has."""
    ours, theirs = _comparable(source), _comparable(target)
    faults = [
        f"{verb} {', '.join(texts)}"
        for verb, texts in (("lacks", ours - theirs), ("adds", theirs - ours))
        if texts
    ]
    if not faults:
        return None
    return (
        f"The target {' and '.join(faults)}, unlike the source. It is learned as it is: if that "
        "is a slip, undo it and teach it again."
    )


def _comparable(segment: Segment) -> Counter[str]:
    """Count the markup that a translation should keep. Of an ICU message, that is its argument."""
    found = Counter[str]()
    for text, count in _markup_of(segment).items():
        if (argument := _ARGUMENT.match(text)) and parse_message(text):
            found[f"{{{argument[1]}}}"] += count
        elif text.strip() and not text.startswith(("&", "%%")):
            found[_POSITION.sub("", text)] += count
    return found
