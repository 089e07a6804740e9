"""A translation that is put together from those of its pieces."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from chiasm.formats.draft import Origin, mean_confidence
from chiasm.model.model import Model
from chiasm.text.markup.branching import Branching
from chiasm.translation.fuzzy.match import Match
from chiasm.translation.result import Translation
from chiasm.translation.step import Step

#: A whole has the first of these that any of its pieces has.
_ORIGINS: tuple[Origin, ...] = ("engine", "decoder", "learned", "memory")


def message_translations(
    model: Model, source: str, message: Branching, lists: Sequence[Sequence[Translation]]
) -> list[Translation]:
    def written(texts: Sequence[str]) -> str:
        return message.written(dict(zip(message.texts(), texts, strict=True)).__getitem__)

    return joined_translations(model, source, written, lists)


def joined_translations(
    model: Model,
    source: str,
    join: Callable[[Sequence[str]], str],
    lists: Sequence[Sequence[Translation]],
) -> list[Translation]:
    """Join the n-best lists of a text's pieces. Its n-th result has the n-th of each."""
    found: dict[str, Translation] = {}
    for rank in range(max(map(len, lists), default=1)):
        pieces = [own[min(rank, len(own) - 1)] for own in lists]
        text, score = join(list(map(str, pieces))), sum((p.score for p in pieces), 0.0)
        origin = min((p.origin for p in pieces), key=_ORIGINS.index, default=_ORIGINS[1])
        is_whole = len(pieces) == 1 and pieces[0].text == text.strip()
        trace = _JoinedTrace(
            " ".join(source.split()), pieces, pieces[0].match if is_whole else None
        )
        errors = [error for piece in pieces for error in piece.errors]
        found.setdefault(text, Translation(model, text, score, origin, trace, errors))
    return list(found.values())


@dataclass
class _JoinedTrace:
    """The words and steps of the pieces, one piece after the other."""

    source_text: str
    pieces: Sequence[Translation]
    #: A piece's match is no match of the whole.
    match: Match | None = None

    @property
    def source_words(self) -> list[str]:
        return [word for piece in self.pieces for word in piece.source_words]

    @property
    def target_words(self) -> list[str]:
        return [word for piece in self.pieces for word in piece.target_words]

    @property
    def unknown_words(self) -> list[str]:
        unknown = {word for piece in self.pieces for word in piece.unknown_words}
        return [word for word in self.source_words if word in unknown]

    @property
    def left_out_count(self) -> int:
        return sum(piece.left_out_count for piece in self.pieces)

    @property
    def confidence(self) -> float:
        return mean_confidence((piece.text, piece.confidence) for piece in self.pieces)

    @property
    def has_omission(self) -> bool:
        return any(piece.has_omission for piece in self.pieces)

    @cached_property
    def features(self) -> dict[str, float]:
        names = dict.fromkeys(name for piece in self.pieces for name in piece.features)
        return {name: sum(p.features.get(name, 0.0) for p in self.pieces) for name in names}

    @cached_property
    def derivation(self) -> tuple[Step, ...]:
        return tuple(_moved(s, by) for piece, by, _ in self._placed() for s in piece.derivation)

    @cached_property
    def alignment(self) -> list[tuple[int, int]]:
        return [(i + a, j + b) for piece, a, b in self._placed() for i, j in piece.alignment]

    def _placed(self) -> Iterator[tuple[Translation, int, int]]:
        """Yield each piece with the places of its first source and target word."""
        source = target = 0
        for piece in self.pieces:
            yield piece, source, target
            source, target = source + len(piece.source_words), target + len(piece.target_words)


def _moved(step: Step, by: int) -> Step:
    children = tuple(_moved(child, by) for child in step.children)
    return replace(step, start=step.start + by, end=step.end + by, children=children)
