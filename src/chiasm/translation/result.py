"""A translation, with the derivation that explains it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal

from chiasm.checks.fault import Fault
from chiasm.formats.draft import MACHINES, Origin, capped
from chiasm.model.model import Model, Side
from chiasm.search.features import Components
from chiasm.text.language import Language
from chiasm.text.vocabulary import Vocabulary
from chiasm.translation.fuzzy.match import Match
from chiasm.translation.picture.explanation import explain
from chiasm.translation.picture.fragment import fragment
from chiasm.translation.step import Step
from chiasm.translation.trace import Trace

#: Why an engine's reply was not used.
Refusal = Literal["chatter", "cut short", "empty", "faulty", "looping", "untranslated"]

#: What is left of the confidence after each check that warns.
_SHARE_AFTER_WARNING = 0.85


@dataclass(frozen=True)
class _SettledTrace:
    """A trace that is all worked out, and so no longer refers to the model."""

    source_text: str
    source_words: list[str]
    target_words: list[str]
    unknown_words: list[str]
    left_out_count: int
    features: dict[str, float]
    derivation: tuple[Step, ...]
    alignment: list[tuple[int, int]]
    confidence: float
    has_omission: bool
    match: Match | None


def _weights_alone(model: Model) -> Model:
    """Return what a translation's picture needs of its model."""
    side = Side(Language(None), Vocabulary.from_words([]))
    return Model(
        model.system,
        side,
        side,
        Components(()),
        model.weights,
        model.beam,
        score_offset=model.score_offset,
    )


class Translation:
    """A translation, with its score and derivation. In a notebook it shows as a picture."""

    def __init__(
        self,
        model: Model,
        text: str,
        score: float,
        origin: Origin,
        trace: Trace,
        faults: Sequence[Fault] = (),
    ) -> None:
        self._model, self._trace = model, trace
        #: The translation, as `str` gives it too.
        self.text = text
        #: The model's score: higher is better. An exact match has 0.
        self.score = score
        #: `decoder` or `engine`; or, for an exact match, `memory` or `learned`.
        self.origin = origin
        #: What the checks found. With an error of the decoder's, `text` is the source.
        self.faults = list(faults)
        #: The grammar's own draft, if this one is from the engine.
        self.second_opinion: Translation | None = None
        #: Why the engine's reply was not used, if it was refused.
        self.refusal: Refusal | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle leaves the model behind."""
        trace = _SettledTrace(*(getattr(self._trace, own.name) for own in fields(_SettledTrace)))
        model = _weights_alone(self._model)
        state = {"second_opinion": self.second_opinion, "refusal": self.refusal}
        return type(self), (model, self.text, self.score, self.origin, trace, self.faults), state

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Translation({self.text!r}, score={self.score:.4f})"

    def _repr_html_(self) -> str:
        return fragment(explain(self._model, self))

    @property
    def source_text(self) -> str:
        """The sentence as typed, with single spaces."""
        return self._trace.source_text

    @property
    def source_words(self) -> list[str]:
        """The tokens of the source."""
        return self._trace.source_words

    @property
    def target_words(self) -> list[str]:
        """The tokens of the translation."""
        return self._trace.target_words

    @property
    def unknown_words(self) -> list[str]:
        """The source words that were copied or left out for want of a rule, in source order."""
        return list(self._trace.unknown_words)

    @property
    def left_out_count(self) -> int:
        """How many of `unknown_words` are not in the text."""
        return self._trace.left_out_count

    @property
    def features(self) -> dict[str, float]:
        """The unweighted features, by name."""
        return self._trace.features

    @property
    def derivation(self) -> tuple[Step, ...]:
        """The steps that stand side by side at the top, in target order."""
        return self._trace.derivation

    @property
    def alignment(self) -> list[tuple[int, int]]:
        """Links from places in `source_words` to places in `target_words`."""
        return self._trace.alignment

    @property
    def confidence(self) -> float:
        """The share of the text that is expected to need no edit, from 0 to 1."""
        doubts = {fault.check for fault in self.faults if self.origin in MACHINES}
        confidence = capped(self._trace.confidence, self.has_omission)
        return confidence * _SHARE_AFTER_WARNING ** len(doubts)

    @property
    def has_omission(self) -> bool:
        """Whether an ordinary word of the source was left untranslated, or dropped."""
        return self._trace.has_omission

    @property
    def errors(self) -> list[Fault]:
        """Why the source was left untranslated, if it was."""
        return [fault for fault in self.faults if fault.is_error and self.origin == "decoder"]

    @property
    def match(self) -> Match | None:
        """The closest unit of the memory or the corrections, if any is close."""
        return self._trace.match
