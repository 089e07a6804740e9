"""The outcome of filling a file that holds both sources and targets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Filled:
    content: bytes
    filled_count: int
    left_alone_count: int
    #: Each source and target language that the file names.
    languages: list[tuple[str | None, str | None]]
